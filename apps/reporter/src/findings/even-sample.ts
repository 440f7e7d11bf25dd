import { type Params, Random, type Space, SpaceRules, valueAt } from "@sweeplab/core";

/** Shares of the variance from this many configurations are right to about a point. */
const FULL_SIZE = 4096;
/** Enough to place each value in its range. */
const SMALL_SIZE = 256;
/** Each round draws that many, of which `forbid` may reject most. */
const MAX_ROUNDS = 10;

/** Configurations spread evenly over a space, in a random order: what a random search would try, as a Latin hypercube. */
export function evenSample(space: Space, isSmall = false): Params[] {
  const size = isSmall ? SMALL_SIZE : FULL_SIZE;
  const rules = new SpaceRules(space);
  const random = Random.of("even sample");
  const slices = Array.from({ length: size }, (_, slice) => (slice + 0.5) / size);
  const sample: Params[] = [];
  for (let round = 0; round < MAX_ROUNDS && sample.length < size / 2; round++) {
    const positions = space.dimensions.map(() => random.shuffle([...slices]));
    for (let draw = 0; draw < size; draw++) {
      const params = rules.assemble((dimension, axis) => valueAt(dimension, positions[axis]![draw]!));
      if (params) sample.push(params);
    }
  }
  return sample;
}
