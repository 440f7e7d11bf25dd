import { clamp, type Random } from "@sweeplab/core";
import { GpSampler } from "../auto/gp-sampler.ts";
import { overallCosts } from "../averages.ts";
import { bestFirst } from "../best-first.ts";
import type { Candidate } from "../candidates.ts";
import { FullRuns } from "../full-runs.ts";
import { categoriesOf, spreadAlong, variedAxes } from "../model/axes.ts";
import { Kernel } from "../model/kernel.ts";
import { Parzen } from "../model/parzen.ts";
import { Surrogate } from "../model/surrogate.ts";
import { opening } from "../opening.ts";
import type { Method, SearchContext } from "../search.ts";
import { pickDraw } from "./draw.ts";
import { bestOfAlike, MAX_BAD, MAX_GOOD, Memory } from "./memory.ts";

const OPENING = 6;
/** The densities need this many finished configurations. */
const MIN_FINISHED = 10;
/** How many of its first configurations `tpe` leaves to the Gaussian process, which learns from fewer. */
const GP_SPAN = 40;
const GOOD_SHARE = 0.2;
const DRAWS = 24;
/** A kernel's width relative to the good configurations' spread; its floor, and the rate at which that sinks. */
const WIDTH = 0.5;
const FIRST_WIDTH = 0.15;
const NARROWING = 2;
/** The surrogate follows fine detail, as full runs are precise. It is fitted again once this share of it is stale. */
const SURROGATE = { detail: 1, noise: 0.01, staleShare: 1 / 16 };
/** What the logarithm of the density ratio counts for, against a predicted rank between -1 and 1. */
const RATIO_WEIGHT = 0.02;
/** In configurations; this many take under a second to recompute. */
const PERIOD = 1000;
/** The progress at which a continued search takes up its best adopted configurations again. */
const RECALL_AT = 0.7;

export function tpeMethod(context: SearchContext, gpSpan: number = GP_SPAN): Method {
  const { history } = context;
  const memory = new Memory(history.finished, context.scope);
  return {
    period: PERIOD * history.blocks,
    planner(random, isFirst) {
      // An ended search's best are all alike, and a continuation that drew near them would explore nothing.
      const remembered = isFirst ? bestOfAlike(history.finished, context.scope) : memory.recall();
      const setAside = isFirst ? memory.recall().filter((candidate) => !remembered.includes(candidate)) : [];
      const gp = new GpSampler(context, gpSpan, random);
      const proposeByGp = (): Candidate | undefined => (gp.takesTurn() ? gp.propose(memory.recall()) : undefined);
      return new FullRuns(context, new TpeSampler(context, remembered, setAside, random).sample(isFirst, proposeByGp));
    },
  };
}

/**
 * The tree-structured Parzen estimator (Bergstra et al. 2011), with kernels over all parameters at once. It draws
 * near the best configurations, and scores each draw by how likely it is among them relative to the others, and by the
 * rank that the surrogate predicts for it.
 */
class TpeSampler {
  /** How many configurations the search can afford. */
  private readonly count: number;
  /** Best first. */
  private good: Candidate[];
  private readonly running: Set<Candidate>;
  /** How many of the finished configurations it has learnt from. */
  private finished: number;
  private fit: { surrogate: Surrogate; finished: number } | undefined;

  /** `remembered` are finished configurations, in the order in which they may be forgotten. */
  constructor(
    private readonly context: SearchContext,
    private readonly remembered: Candidate[],
    private readonly setAside: Candidate[],
    private readonly random: Random,
  ) {
    const { trials, blocks, finished, untold } = context.history;
    this.count = Math.floor(trials / blocks);
    this.running = new Set([...untold].map(({ candidate }) => candidate));
    this.finished = finished.length;
    this.good = this.bestRemembered();
  }

  *sample(isFirst: boolean, proposeByGp: () => Candidate | undefined): Generator<Candidate, void> {
    const { context, random } = this;
    const { candidates, history } = context;
    const size = clamp(Math.ceil(this.count / 3), 1, OPENING);
    const openers = opening(context, { size, trialsEach: history.blocks, isFirst }, random);
    for (;;) {
      while (this.finished < history.finished.length) this.learn(history.finished[this.finished++]!);
      if (this.setAside.length > 0 && history.progress > RECALL_AT) this.recallSetAside();
      const candidate = openers.next().value ?? proposeByGp() ?? this.propose() ?? candidates.takeAny(random);
      if (!candidate) return;
      this.running.add(candidate);
      yield candidate;
    }
  }

  private recallSetAside(): void {
    this.remembered.unshift(...bestFirst(this.setAside.splice(0), this.context.scope).slice(0, MAX_GOOD));
    this.good = this.bestRemembered();
    this.fit = undefined;
  }

  private bestRemembered(): Candidate[] {
    return bestFirst(this.remembered, this.context.scope).slice(
      0,
      Math.min(MAX_GOOD, Math.ceil(GOOD_SHARE * this.finished)),
    );
  }

  private learn(candidate: Candidate): void {
    this.running.delete(candidate);
    this.remembered.push(candidate);
    this.good = this.bestRemembered();
    if (this.remembered.length > this.good.length + MAX_BAD) {
      const oldestBad = this.remembered.findIndex((other) => !this.good.includes(other));
      this.remembered.splice(oldestBad, 1);
    }
  }

  private propose(): Candidate | undefined {
    const { good, progress } = this;
    const { candidates } = this.context;
    const { dimensions } = candidates.space;
    if (this.finished < Math.min(MIN_FINISHED, this.count / 3)) return undefined;
    // Counting running configurations as bad keeps parallel proposals apart.
    const bad = [...this.remembered.filter((other) => !good.includes(other)), ...[...this.running].slice(-MAX_BAD)];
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
      surrogate.predict(point) + RATIO_WEIGHT * (unlikely.logDensity(point) - likely.logDensity(point));
    const draw = pickDraw({ dimensions, likely, best: centres[0]!, progress }, this.random);
    return candidates.takeBest(DRAWS, draw, score);
  }

  private surrogate(): Surrogate {
    const { fit, finished, remembered } = this;
    if (fit && finished - fit.finished <= SURROGATE.staleShare * remembered.length) return fit.surrogate;
    const points = remembered.map(({ point }) => point);
    const kernel = new Kernel(this.context.scope.space.dimensions, points, points, SURROGATE.detail);
    const { scope, history } = this.context;
    const columns = scope.aggregate
      ? [overallCosts(remembered, scope)]
      : Array.from({ length: history.blocks }, (_, block) => remembered.map(({ costs }) => costs.get(block)!));
    const blocks = columns.map((costs) => costs.map((cost, point) => ({ point, cost })));
    this.fit = { surrogate: new Surrogate(kernel, points, blocks, SURROGATE.noise), finished };
    return this.fit.surrogate;
  }

  /** The share of the configurations that has been proposed. */
  private get progress(): number {
    const { spent, blocks, adopted, progress } = this.context.history;
    return adopted > 0 ? progress : spent / blocks / this.count;
  }

  /** Kernels follow the spread of the good configurations, above a floor that sinks as the trials are spent. */
  private widthsAround(centres: readonly Float64Array[]): number[] {
    const { dimensions } = this.context.scope.space;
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
