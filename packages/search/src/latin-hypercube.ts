import type { Random } from "@sweeplab/core";
import type { Candidate, Candidates } from "./candidates.ts";

/**
 * `count` configurations, one in each equal slice of every dimension (McKay et al. 1979). A point that is forbidden or
 * a repeat gives way to a uniform draw.
 */
export function* latinHypercube(candidates: Candidates, count: number, random: Random): Generator<Candidate, void> {
  const slices = candidates.space.dimensions.map(() =>
    random.shuffle(Uint32Array.from({ length: count }, (_, slice) => slice)),
  );
  for (let index = 0; index < count; index++) {
    const point = slices.map((order) => (order[index]! + random.float()) / count);
    const candidate = candidates.takeAt(point) ?? candidates.takeAny(random);
    if (!candidate) return;
    yield candidate;
  }
}
