import type { Dimension } from "@sweeplab/core";
import { MANY_AXES, variedAxes } from "../model/axes.ts";

/** Places in a vector of hyperparameters, which are logarithms. One weight per axis follows. */
const JOINT = 0;
const SEPARATE = 1;
export const NOISE = 2;
const WEIGHTS = 3;

/** The variance of the level that all values share. */
const LEVEL = 1;
/** How much faster one parameter's own similarity falls than the joint one. */
const DETAIL = 8;

/** Updating a sum over the axes beats adding it up afresh while at most this share of them has changed. */
const MAX_MOVED_SHARE = 0.25;

/** A row of features, with its two sums over the axes for each earlier row. */
interface Compared {
  row: number;
  features: Float64Array;
  distances: Float64Array;
  alike: Float64Array;
}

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
  /** The row that `fillRow` was last given. */
  private readonly last: Compared;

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
    this.last = {
      row: -1,
      features: new Float64Array(this.width),
      distances: new Float64Array(),
      alike: new Float64Array(),
    };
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

  /** Writes the covariances of a row of `features` with each earlier one. Those must not change afterwards. */
  fillRow(features: Float64Array, row: number, entries: Float64Array): void {
    const { joint, separate } = this;
    if (!this.updateSums(features, row)) this.addUp(features, row);
    const { distances, alike } = this.last;
    for (let column = 0; column < row; column++) {
      const root = Math.sqrt(5 * distances[column]!);
      entries[column] = LEVEL + joint * (1 + root + (root * root) / 3) * Math.exp(-root) + separate * alike[column]!;
    }
  }

  /**
   * The gradient of a function of the covariance matrix, given its `slopes` along the entries of the lower triangle.
   * It leaves the noise to the caller.
   */
  gradient(features: Float64Array, rows: number, slopes: Float64Array): Float64Array {
    const { width, weights, joint, separate } = this;
    const { scales } = this.axes;
    const gradient = new Float64Array(this.hyperparameters.length);
    const parts = new Float64Array(width);
    for (let row = 0, entry = 0; row < rows; row++) {
      const own = row * width;
      for (let other = 0; other <= own; other += width) {
        const slope = slopes[entry++]!;
        let distance = 0;
        for (let axis = 0; axis < width; axis++) {
          const part = weights[axis]! * squared(features[own + axis]! - features[other + axis]!, axis < scales);
          parts[axis] = part;
          distance += part;
        }
        const root = Math.sqrt(5 * distance);
        const decay = slope * joint * Math.exp(-root);
        const alongDistance = (-5 / 6) * (1 + root) * decay;
        let alike = 0;
        for (let axis = 0; axis < width; axis++) {
          const part = parts[axis]!;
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

  private addUp(features: Float64Array, row: number): void {
    const { width, weights, last } = this;
    const { scales } = this.axes;
    const own = row * width;
    if (last.distances.length < row) {
      last.distances = new Float64Array(2 * row);
      last.alike = new Float64Array(2 * row);
    }
    last.row = row;
    for (let axis = 0; axis < width; axis++) last.features[axis] = features[own + axis]!;
    for (let column = 0, other = 0; column < row; column++, other += width) {
      let distance = 0;
      let alike = 0;
      for (let axis = 0; axis < width; axis++) {
        const part = weights[axis]! * squared(features[own + axis]! - features[other + axis]!, axis < scales);
        distance += part;
        alike += 1 / (1 + DETAIL * part);
      }
      last.distances[column] = distance;
      last.alike[column] = alike;
    }
  }

  /**
   * The search for a proposal mostly moves a point along an axis or two. In a wide space, only those axes' terms of
   * the last point's sums are replaced. False when that would not pay.
   */
  private updateSums(features: Float64Array, row: number): boolean {
    const { width, weights, last } = this;
    if (width <= MANY_AXES || last.row !== row) return false;
    const moved: number[] = [];
    for (let axis = 0; axis < width; axis++) if (features[row * width + axis] !== last.features[axis]) moved.push(axis);
    if (moved.length > MAX_MOVED_SHARE * width) return false;
    for (const axis of moved) {
      const [from, to, isScale] = [last.features[axis]!, features[row * width + axis]!, axis < this.axes.scales];
      for (let column = 0; column < row; column++) {
        const other = features[column * width + axis]!;
        const before = weights[axis]! * squared(from - other, isScale);
        const after = weights[axis]! * squared(to - other, isScale);
        // Rounding could take a distance of 0 below it.
        last.distances[column] = Math.max(0, last.distances[column]! + after - before);
        last.alike[column]! += 1 / (1 + DETAIL * after) - 1 / (1 + DETAIL * before);
      }
      last.features[axis] = to;
    }
    return true;
  }
}

/** The squared distance along one axis. Any two unordered choices are 1 apart. */
function squared(gap: number, isScale: boolean): number {
  return isScale ? gap * gap : gap === 0 ? 0 : 1;
}
