import { type Params, Random, type Space, SpaceRules, valueAt } from "@sweeplab/core";

/** Shares of the variance from this many configurations are right to about a point. */
const SIZE = 4096;
/** Each round draws that many, of which `forbid` may reject most. */
const MAX_ROUNDS = 10;

/** Configurations spread evenly over a space, in a random order: what a random search would try, as a Latin hypercube. */
export function evenSample(space: Space): Params[] {
  const rules = new SpaceRules(space);
  const random = Random.of("even sample");
  const slices = Array.from({ length: SIZE }, (_, slice) => (slice + 0.5) / SIZE);
  const sample: Params[] = [];
  for (let round = 0; round < MAX_ROUNDS && sample.length < SIZE / 2; round++) {
    const positions = space.dimensions.map(() => random.shuffle([...slices]));
    for (let draw = 0; draw < SIZE; draw++) {
      const params = rules.assemble((dimension, axis) => valueAt(dimension, positions[axis]![draw]!));
      if (params) sample.push(params);
    }
  }
  return sample;
}
