import type { Dimension } from "@sweeplab/core";
import { descend, type Evaluation } from "@sweeplab/linear-algebra";
import { square } from "@sweeplab/stats";
import { MANY_AXES } from "../model/axes.ts";
import { type Axes, axesOf, Covariance, NOISE } from "./covariance.ts";
import { Posterior, type Sample } from "./posterior.ts";

/** A normal belief about the logarithm of a hyperparameter. */
interface Prior {
  centre: number;
  spread: number;
}

const around = (value: number, spread: number): Prior => ({ centre: Math.log(value), spread });

/**
 * Hyperparameters are fitted again once this share of the samples is new. In a wide space, fits are costlier and rarer.
 */
const STALE_SHARE = 0.08;
const MAX_STALE_SHARE = 0.5;
/** A fit also starts afresh whenever the results have grown by this factor. */
const RESTART_GROWTH = 1.5;
const EVALUATIONS = { fresh: 30, carriedOn: 10 };
/** A fresh fit starts from this much noise. From little, it would explain noise as fine detail, and never find out. */
const FIRST_NOISE = 0.1;

/**
 * In the order of the hyperparameters. Length scales grow with the root of the number of parameters (Hvarfner et al.
 * 2024). A few samples say little about them, so the belief is firm. Noise is taken to be slight until it shows.
 */
function priorsOf({ all, scales }: Axes): Prior[] {
  const weights = Array.from(all, (_, axis) => around((axis < scales ? 6 : 1) / all.length, 0.7));
  return [around(2.5, 1), around(4, 1), around(0.0001, 4), ...weights];
}

/** A Gaussian process over a space, whose hyperparameters follow the samples that it is given. */
export class Model {
  private readonly axes: Axes;
  private readonly priors: Prior[];
  private hyperparameters: Float64Array;
  /** How many results there were at the last fit, and at the last fresh one. */
  private fittedAt = 0;
  private startedAt = 0;

  constructor(dimensions: readonly Dimension[]) {
    this.axes = axesOf(dimensions);
    this.priors = priorsOf(this.axes);
    this.hyperparameters = Float64Array.from(this.priors, ({ centre }) => centre);
  }

  /** Finds the likeliest hyperparameters, if enough is new. `results` counts all so far, sampled here or not. */
  learn(samples: readonly Sample[], results: number = samples.length): this {
    const staleShare = Math.min(MAX_STALE_SHARE, STALE_SHARE * Math.max(1, this.axes.all.length / MANY_AXES));
    if (results - this.fittedAt <= staleShare * samples.length) return this;
    const evaluate = (at: Float64Array): Evaluation => this.misfit(at, samples);
    const fit = (start: Float64Array, maxEvaluations: number): Float64Array =>
      descend({ evaluate, maxEvaluations, tolerance: 0.01 }, start);
    const fits = this.fittedAt > 0 ? [fit(this.hyperparameters, EVALUATIONS.carriedOn)] : [];
    // What the first few samples suggested may be only a local optimum for many more.
    if (results >= RESTART_GROWTH * this.startedAt) {
      const centres = Float64Array.from(this.priors, ({ centre }) => centre);
      fits.push(fit(centres.with(NOISE, Math.log(FIRST_NOISE)), EVALUATIONS.fresh));
      this.startedAt = results;
    }
    this.hyperparameters = fits.sort((a, b) => evaluate(a).value - evaluate(b).value)[0]!;
    this.fittedAt = results;
    return this;
  }

  /** With the present hyperparameters. It does not change the model. */
  given(samples: readonly Sample[], running: readonly Float64Array[] = []): Posterior {
    return new Posterior(new Covariance(this.axes, this.hyperparameters), samples, running);
  }

  private misfit(at: Float64Array, samples: readonly Sample[]): Evaluation {
    const { priors } = this;
    const { value, gradient } = new Posterior(new Covariance(this.axes, at), samples).misfit();
    const offsets = priors.map(({ centre, spread }, index) => (at[index]! - centre) / spread);
    return {
      value: offsets.reduce((total, offset) => total + square(offset) / 2, value),
      gradient: () => gradient().map((slope, index) => slope + offsets[index]! / priors[index]!.spread),
    };
  }
}
