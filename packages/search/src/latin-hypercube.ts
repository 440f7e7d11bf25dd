import type { Random } from "@sweeplab/core";
import type { Candidate, Candidates } from "./candidates.ts";
import type { Sampler } from "./full-runs.ts";

/**
 * The default configuration, then others up to `count` in all, one in each equal slice of every dimension
 * (McKay et al. 1979). A point that is forbidden or a repeat gives way to a uniform draw.
 */
export class LatinHypercube implements Sampler {
  private readonly slices: Uint32Array[];
  private drawn = 0;

  constructor(
    private readonly candidates: Candidates,
    private readonly count: number,
    private readonly random: Random,
  ) {
    this.slices = candidates.space.dimensions.map(() =>
      random.shuffle(Uint32Array.from({ length: count - 1 }, (_, slice) => slice)),
    );
  }

  next(): Candidate | undefined {
    const { candidates, count, random } = this;
    if (this.drawn >= count) return undefined;
    const index = this.drawn++;
    if (index === 0) return candidates.takeDefault();
    const point = this.slices.map((order) => (order[index - 1]! + random.float()) / (count - 1));
    return candidates.takeAt(point) ?? candidates.takeAny(random);
  }
}
