import { clamp, type Random } from "@sweeplab/core";
import { bestFirst } from "../best-first.ts";
import type { Candidate, Candidates } from "../candidates.ts";
import type { Entrant, Sampler } from "../full-runs.ts";
import { LatinHypercube } from "../latin-hypercube.ts";
import { categoriesOf, spreadAlong, variedAxes } from "../model/axes.ts";
import { Kernel } from "../model/kernel.ts";
import { Parzen } from "../model/parzen.ts";
import { Surrogate } from "../model/surrogate.ts";
import { pickDraw } from "./draw.ts";

const OPENING = 10;
const GOOD_SHARE = 0.2;
const MAX_GOOD = 25;
/** Only the latest of the other configurations are remembered, so a proposal's cost does not grow with the search. */
const MAX_BAD = 100;
const DRAWS = 24;
/** A kernel's width relative to the good configurations' spread; its floor, and the rate at which that sinks. */
const WIDTH = 0.5;
const FIRST_WIDTH = 0.15;
const NARROWING = 2;
/** The surrogate follows fine detail, as full runs are precise. It is fitted again once this share of it is stale. */
const SURROGATE = { detail: 1, noise: 0.01, staleShare: 1 / 16 };
/** What the logarithm of the density ratio counts for, against a predicted rank between -1 and 1. */
const RATIO_WEIGHT = 0.02;

/**
 * The tree-structured Parzen estimator (Bergstra et al. 2011), with kernels over all parameters at once. It draws
 * near the best configurations, and scores each draw by how likely it is among them relative to the others, and by the
 * rank that the surrogate predicts for it.
 */
export class TpeSampler implements Sampler {
  private readonly opening: LatinHypercube;
  /** Best first. */
  private good: Entrant[] = [];
  /** In the order that they finished. */
  private remembered: Entrant[] = [];
  private readonly running: Candidate[] = [];
  private finished = 0;
  private fit: { surrogate: Surrogate; finished: number } | undefined;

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
    const { candidates, good, progress } = this;
    const { dimensions } = candidates.space;
    if (this.finished < Math.min(OPENING, this.count / 3)) return undefined;
    // Counting running configurations as bad keeps parallel proposals apart.
    const bad = [...this.remembered.filter((entrant) => !good.includes(entrant)), ...this.running.slice(-MAX_BAD)];
    const centres = good.map(({ point }) => point);
    const widths = this.widthsAround(centres);
    const likely = new Parzen(dimensions, centres, widths);
    const unlikely = new Parzen(
      dimensions,
      bad.map(({ point }) => point),
      widths,
    );
    const surrogate = this.surrogate();
    const score = (point: Float64Array): number =>
      surrogate.predict(point) + RATIO_WEIGHT * Math.log(unlikely.density(point) / likely.density(point));
    const draw = pickDraw({ dimensions, likely, best: centres[0]!, progress }, this.random);
    return candidates.takeBest(DRAWS, draw, score);
  }

  private surrogate(): Surrogate {
    const { fit, finished, remembered } = this;
    if (fit && finished - fit.finished <= SURROGATE.staleShare * remembered.length) return fit.surrogate;
    const points = remembered.map(({ point }) => point);
    const kernel = new Kernel(this.candidates.space.dimensions, points, points, SURROGATE.detail);
    const blocks = remembered[0]!.costs.map((_, block) =>
      remembered.map(({ costs }, point) => ({ point, cost: costs[block]! })),
    );
    this.fit = { surrogate: new Surrogate(kernel, points, blocks, SURROGATE.noise), finished };
    return this.fit.surrogate;
  }

  /** The share of the configurations that has been proposed. */
  private get progress(): number {
    return (this.finished + this.running.length) / this.count;
  }

  /** Kernels follow the spread of the good configurations, above a floor that sinks as the trials are spent. */
  private widthsAround(centres: readonly Float64Array[]): number[] {
    const { dimensions } = this.candidates.space;
    const { progress } = this;
    const floor = FIRST_WIDTH * Math.exp(-NARROWING * progress);
    const { scale, choice } = variedAxes(dimensions);
    return dimensions.map((dimension, axis) =>
      categoriesOf(dimension)
        ? Math.min(0.5, 2 / (scale.length + choice.length)) * (1 - 0.7 * progress)
        : Math.max(floor, WIDTH * spreadAlong(centres, axis)),
    );
  }
}
