import { clamp, levelCount, type Random } from "@sweeplab/core";
import { bestFirst } from "./best-first.ts";
import type { Candidate, Candidates } from "./candidates.ts";
import type { Entrant, Sampler } from "./full-runs.ts";
import { LatinHypercube } from "./latin-hypercube.ts";
import { categoriesOf, Parzen, spreadAlong } from "./parzen.ts";

const OPENING = 10;
const GOOD_SHARE = 0.1;
const MAX_GOOD = 25;
/** Only the latest of the other configurations are remembered, so a proposal's cost does not grow with the search. */
const MAX_BAD = 100;
const DRAWS = 24;
/** A kernel's width relative to the good configurations' spread; its floor, and the rate at which that sinks. */
const WIDTH = 0.5;
const FIRST_WIDTH = 0.15;
const NARROWING = 2;

/**
 * The tree-structured Parzen estimator (Bergstra et al. 2011), with kernels over all parameters at once. It draws
 * near the best configurations, and proposes the draw that is likeliest among them relative to the others.
 */
export class TpeSampler implements Sampler {
  private readonly opening: LatinHypercube;
  /** Best first. */
  private good: Entrant[] = [];
  /** In the order that they finished. */
  private remembered: Entrant[] = [];
  private readonly running: Candidate[] = [];
  private finished = 0;

  /** `count` is how many configurations the search can afford. */
  constructor(
    private readonly candidates: Candidates,
    private readonly count: number,
    private readonly random: Random,
  ) {
    this.opening = new LatinHypercube(candidates, clamp(Math.ceil(count / 3), 1, OPENING), random);
  }

  next(): Candidate | undefined {
    const candidate = this.opening.next() ?? this.propose() ?? this.candidates.takeAny(this.random);
    if (candidate) this.running.push(candidate);
    return candidate;
  }

  learn(entrant: Entrant): void {
    this.running.shift();
    this.remembered.push(entrant);
    const size = Math.min(MAX_GOOD, Math.ceil(GOOD_SHARE * ++this.finished));
    this.good = bestFirst(this.remembered, ({ costs }) => costs).slice(0, size);
    if (this.remembered.length > size + MAX_BAD) {
      const oldestBad = this.remembered.findIndex((other) => !this.good.includes(other));
      this.remembered.splice(oldestBad, 1);
    }
  }

  private propose(): Candidate | undefined {
    const { candidates, good, random } = this;
    if (this.finished < Math.min(OPENING, this.count / 3)) return undefined;
    // Counting running configurations as bad keeps parallel proposals apart.
    const bad = [...this.remembered.filter((entrant) => !good.includes(entrant)), ...this.running.slice(-MAX_BAD)];
    const centres = good.map(({ point }) => point);
    const widths = this.widthsAround(centres);
    const likely = new Parzen(candidates.space.dimensions, centres, widths);
    const unlikely = new Parzen(
      candidates.space.dimensions,
      bad.map(({ point }) => point),
      widths,
    );
    // Mixing two draws combines what different configurations got right.
    const draw = (): Float64Array => {
      const other = likely.sample(random);
      return likely.sample(random).map((position, axis) => (random.float() < 0.5 ? position : other[axis]!));
    };
    return candidates.takeBest(DRAWS, draw, (point) => unlikely.density(point) / likely.density(point));
  }

  /** Kernels follow the spread of the good configurations, above a floor that sinks as the trials are spent. */
  private widthsAround(centres: readonly Float64Array[]): number[] {
    const { dimensions } = this.candidates.space;
    const progress = (this.finished + this.running.length) / this.count;
    const floor = FIRST_WIDTH * Math.exp(-NARROWING * progress);
    const varied = dimensions.filter((dimension) => levelCount(dimension) > 1).length;
    return dimensions.map((dimension, axis) =>
      categoriesOf(dimension)
        ? Math.min(0.5, 2 / varied) * (1 - 0.7 * progress)
        : Math.max(floor, WIDTH * spreadAlong(centres, axis)),
    );
  }
}
