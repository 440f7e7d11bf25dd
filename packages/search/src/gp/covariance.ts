import type { Dimension } from "@sweeplab/core";
import { variedAxes } from "../model/axes.ts";

/** Places in a vector of hyperparameters, which are logarithms. One weight per axis follows. */
const JOINT = 0;
const SEPARATE = 1;
export const NOISE = 2;
const WEIGHTS = 3;

/** The variance of the level that all values share. */
const LEVEL = 1;
/** How much faster one parameter's own similarity falls than the joint one. */
const DETAIL = 8;

/** The axes that a model reads: those on a scale first, then the unordered choices. */
export interface Axes {
  all: Int32Array;
  scales: number;
}

export function axesOf(dimensions: readonly Dimension[]): Axes {
  const { scale, choice } = variedAxes(dimensions);
  return { all: Int32Array.from([...scale, ...choice]), scales: scale.length };
}

/**
 * How the values of two configurations vary together. It is the sum of a Matérn 5/2 kernel over all parameters and of
 * one kernel for each, which carries a lesson about one parameter to any setting of the others.
 */
export class Covariance {
  readonly width: number;
  readonly noise: number;
  /** Of a value, without its noise. */
  readonly variance: number;
  private readonly joint: number;
  private readonly separate: number;
  /** By axis, one over the squared length scale. */
  private readonly weights: Float64Array;

  constructor(
    private readonly axes: Axes,
    private readonly hyperparameters: Float64Array,
  ) {
    const values = hyperparameters.map(Math.exp);
    this.width = axes.all.length;
    this.joint = values[JOINT]!;
    this.separate = values[SEPARATE]! / Math.max(1, this.width);
    this.noise = values[NOISE]!;
    this.variance = LEVEL + this.joint + this.separate * this.width;
    this.weights = values.slice(WEIGHTS);
  }

  /** Writes what the kernels read of `point` into a row of `features`. An inactive scale counts as at its middle. */
  place(point: Float64Array, features: Float64Array, row: number): void {
    const { width } = this;
    const { all, scales } = this.axes;
    for (let axis = 0; axis < width; axis++) {
      const position = point[all[axis]!]!;
      features[row * width + axis] = Number.isNaN(position) ? (axis < scales ? 0.5 : -1) : position;
    }
  }

  /** Writes the covariances of a row of `features` with each earlier one. */
  fillRow(features: Float64Array, row: number, entries: Float64Array): void {
    const { width, weights, joint, separate } = this;
    const { scales } = this.axes;
    const own = row * width;
    for (let column = 0, other = 0; column < row; column++, other += width) {
      let distance = 0;
      let alike = 0;
      for (let axis = 0; axis < width; axis++) {
        const gap = features[own + axis]! - features[other + axis]!;
        const part = weights[axis]! * (axis < scales ? gap * gap : gap === 0 ? 0 : 1);
        distance += part;
        alike += 1 / (1 + DETAIL * part);
      }
      const root = Math.sqrt(5 * distance);
      entries[column] = LEVEL + joint * (1 + root + (root * root) / 3) * Math.exp(-root) + separate * alike;
    }
  }

  /** The gradient of a function of the covariance matrix, given its `slopes` along the entries of the lower triangle. It leaves the noise to the caller. */
  gradient(features: Float64Array, rows: number, slopes: Float64Array): Float64Array {
    const { width, weights, joint, separate } = this;
    const { scales } = this.axes;
    const gradient = new Float64Array(this.hyperparameters.length);
    for (let row = 0, entry = 0; row < rows; row++) {
      const own = row * width;
      for (let other = 0; other <= own; other += width) {
        const slope = slopes[entry++]!;
        let distance = 0;
        for (let axis = 0; axis < width; axis++) {
          const gap = features[own + axis]! - features[other + axis]!;
          distance += weights[axis]! * (axis < scales ? gap * gap : gap === 0 ? 0 : 1);
        }
        const root = Math.sqrt(5 * distance);
        const decay = slope * joint * Math.exp(-root);
        const alongDistance = (-5 / 6) * (1 + root) * decay;
        let alike = 0;
        for (let axis = 0; axis < width; axis++) {
          const gap = features[own + axis]! - features[other + axis]!;
          const part = weights[axis]! * (axis < scales ? gap * gap : gap === 0 ? 0 : 1);
          const single = 1 / (1 + DETAIL * part);
          const alongLog = part * (alongDistance - slope * separate * DETAIL * single * single);
          alike += single;
          gradient[WEIGHTS + axis]! += alongLog;
        }
        gradient[JOINT]! += (1 + root + (root * root) / 3) * decay;
        gradient[SEPARATE]! += slope * separate * alike;
      }
    }
    return gradient;
  }
}
