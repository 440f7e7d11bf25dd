import { Cholesky, dot, type Evaluation, rowStart } from "@sweeplab/linear-algebra";
import type { Candidate } from "../candidates.ts";
import { type Covariance, NOISE } from "./covariance.ts";

/** A value that was measured at a point, on the scale that `warpOf` gives. */
export interface Sample {
  point: Float64Array;
  value: number;
  /** A variance on top of the fitted noise, for a value that is only an estimate. */
  extraVariance?: number;
  /** How many measurements it averages, which divides its noise. Default: 1. */
  repeats?: number;
}

/** Of a value without its noise. */
export interface Prediction {
  mean: number;
  deviation: number;
}

/** Keeps the matrix invertible when samples almost coincide. */
const MIN_NOISE = 1e-8;

/** A model is told of only this many running configurations, which bounds a proposal's time on any number of slots. */
const MAX_RUNNING = 64;

export const latestPoints = (running: readonly Candidate[]): Float64Array[] =>
  running.slice(-MAX_RUNNING).map(({ point }) => point);

/** A Gaussian process that has seen some samples (Rasmussen and Williams 2006, algorithm 2.1). */
export class Posterior {
  private readonly factor: Cholesky;
  /** A row for each sample and running point, and a last one for the point that is being asked about. */
  private readonly features: Float64Array;
  private readonly entries: Float64Array;
  private readonly values: Float64Array;
  private readonly weights: Float64Array;

  /**
   * `running` points are taken to turn out as predicted, which leaves the mean alone and removes the uncertainty there.
   */
  constructor(
    private readonly covariance: Covariance,
    private readonly samples: readonly Sample[],
    running: readonly Float64Array[] = [],
  ) {
    const rows = samples.length + running.length;
    this.factor = new Cholesky(rows);
    this.features = new Float64Array((rows + 1) * covariance.width);
    this.entries = new Float64Array(rows + 1);
    for (const sample of samples) this.append(sample.point, this.noiseOf(sample));
    this.values = Float64Array.from(samples, ({ value }) => value);
    this.weights = this.factor.solve(this.values);
    for (const point of running) this.append(point, this.noise);
  }

  /** The fitted variance of a measurement. */
  get noise(): number {
    return this.covariance.noise + MIN_NOISE;
  }

  /** Takes time in proportion to the samples, where `predict` takes their square. */
  mean(point: Float64Array): number {
    this.compare(point);
    return dot(this.weights, this.entries);
  }

  predict(point: Float64Array): Prediction {
    const mean = this.mean(point);
    const variance = this.covariance.variance - this.factor.whiten(this.entries);
    return { mean, deviation: Math.sqrt(Math.max(MIN_NOISE / 100, variance)) };
  }

  /** The mean at each sample's point. */
  fitted(): number[] {
    return this.samples.map((sample, row) => sample.value - this.noiseOf(sample) * this.weights[row]!);
  }

  /** Minus the log likelihood of the samples, up to a constant, as a function of the hyperparameters. */
  misfit(): Evaluation {
    const { factor, weights } = this;
    return {
      value: (dot(weights, this.values) + factor.logDeterminant()) / 2,
      gradient: () => {
        const slopes = factor.inverse();
        let alongNoise = 0;
        for (let row = 0; row < weights.length; row++) {
          const start = rowStart(row);
          for (let column = 0; column <= row; column++) slopes[start + column]! -= weights[row]! * weights[column]!;
          slopes[start + row]! /= 2;
          alongNoise += slopes[start + row]! / (this.samples[row]!.repeats ?? 1);
        }
        return this.covariance
          .gradient(this.features, weights.length, slopes)
          .with(NOISE, alongNoise * this.covariance.noise);
      },
    };
  }

  private compare(point: Float64Array): void {
    this.covariance.place(point, this.features, this.factor.size);
    this.covariance.fillRow(this.features, this.factor.size, this.entries);
  }

  private noiseOf({ repeats = 1, extraVariance = 0 }: Sample): number {
    return this.covariance.noise / repeats + extraVariance + MIN_NOISE;
  }

  private append(point: Float64Array, noise: number): void {
    this.compare(point);
    this.entries[this.factor.size] = this.covariance.variance + noise;
    this.factor.append(this.entries);
  }
}
