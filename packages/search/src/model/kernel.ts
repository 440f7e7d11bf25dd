import { type Dimension, gapAt } from "@sweeplab/core";
import { mean, square } from "@sweeplab/stats";
import { MANY_AXES, positionsAlong, spreadAlong, variedAxes } from "./axes.ts";

/** In standard deviations of the leaders, squared: what another choice counts for, and where similarity halves. */
const CHOICE_DISTANCE = 4;
const REACH = 4;
/** Keeps the leaders' covariance invertible. */
const MIN_VARIANCE = 0.0001;
/** The share of similarity that parameters earn one by one, which carries a lesson about one of them anywhere. */
const SEPARATE_SHARE = 0.5;
const INACTIVE = -1000;

/**
 * How alike two configurations are expected to perform, from 0 to 1. Distance is measured by the leaders' covariance
 * (Mahalanobis), so it is short along a ridge of good settings and long across one.
 */
export class Kernel {
  private readonly scaleAxes: number[];
  private readonly choiceAxes: number[];
  private readonly means: number[];
  /** The covariance's Cholesky factor. Rows end at the diagonal, and in a wide space hold nothing else. */
  private readonly factor: number[][];
  private readonly reaches: number[];

  /** `detail` is the distance at which one parameter's own similarity halves, in standard deviations of the points. */
  constructor(
    dimensions: readonly Dimension[],
    points: readonly Float64Array[],
    leaders: readonly Float64Array[],
    detail: number,
  ) {
    ({ scale: this.scaleAxes, choice: this.choiceAxes } = variedAxes(dimensions));
    this.means = this.scaleAxes.map((axis) => {
      const active = positionsAlong(leaders, axis);
      return active.length === 0 ? 0.5 : mean(active);
    });
    const variances = this.scaleAxes.map((axis, index) => this.varianceAlong(index, dimensions[axis]!, leaders));
    // So many correlations cannot be estimated from so few leaders, and factorising them takes cubic time.
    this.factor =
      variances.length > MANY_AXES
        ? variances.map((variance) => [Math.sqrt(variance)])
        : cholesky(variances.map((variance, row) => [...this.covariancesBefore(row, leaders), variance]));
    this.reaches = this.scaleAxes.map((axis) => detail * spreadAlong(points, axis) + 0.03);
  }

  get featureCount(): number {
    return 2 * this.scaleAxes.length + this.choiceAxes.length;
  }

  /** What `similarity` reads: whitened positions, then each position on its own scale, then the choices. */
  features(point: Float64Array, features = new Float64Array(this.featureCount)): Float64Array {
    const count = this.scaleAxes.length;
    for (let row = 0; row < count; row++) {
      const factors = this.factor[row]!;
      let rest = this.offset(point, row);
      const diagonal = factors.length - 1;
      for (let column = 0; column < diagonal; column++) rest -= factors[column]! * features[column]!;
      features[row] = rest / factors[diagonal]!;
      const position = point[this.scaleAxes[row]!]!;
      features[count + row] = Number.isNaN(position) ? INACTIVE : position / this.reaches[row]!;
    }
    for (const [index, axis] of this.choiceAxes.entries()) features[2 * count + index] = point[axis] || INACTIVE;
    return features;
  }

  similarity(a: Float64Array, b: Float64Array): number {
    const count = this.scaleAxes.length;
    let joint = 0;
    let separate = 0;
    for (let index = 0; index < count; index++) {
      const whitened = a[index]! - b[index]!;
      const plain = a[count + index]! - b[count + index]!;
      joint += whitened * whitened;
      separate += 1 / (1 + plain * plain);
    }
    for (let index = 2 * count; index < a.length; index++) {
      if (a[index] === b[index]) separate++;
      else joint += CHOICE_DISTANCE;
    }
    const axes = a.length - count;
    return (1 - SEPARATE_SHARE) / (1 + joint / (REACH * axes)) + (SEPARATE_SHARE * separate * separate) / (axes * axes);
  }

  /** An inactive parameter counts as lying at the mean. */
  private offset(point: Float64Array, index: number): number {
    return point[this.scaleAxes[index]!]! - this.means[index]! || 0;
  }

  private sumOfProducts(row: number, column: number, points: readonly Float64Array[]): number {
    return points.reduce((total, point) => total + this.offset(point, row) * this.offset(point, column), 0);
  }

  private varianceAlong(index: number, dimension: Dimension, points: readonly Float64Array[]): number {
    // Leaders that agree on a whole number must not put its neighbours out of reach.
    const least = gapAt(dimension, this.means[index]!) / 2;
    const spread = spreadAlong(points, this.scaleAxes[index]!);
    return (
      Math.max(square(least), square(spread), this.sumOfProducts(index, index, points) / points.length) + MIN_VARIANCE
    );
  }

  /** With each earlier axis. They are trusted less when there are few points for the number of parameters. */
  private covariancesBefore(row: number, points: readonly Float64Array[]): number[] {
    const divisor = points.length + this.scaleAxes.length;
    return Array.from({ length: row }, (_, column) => this.sumOfProducts(row, column, points) / divisor);
  }
}

/**
 * The lower triangle L with L Lᵀ = A, given that of A. The `Cholesky` class adds in another order, and its last bits
 * would change the pinned proposals.
 */
function cholesky(matrix: readonly (readonly number[])[]): number[][] {
  const lower: number[][] = [];
  for (const [index, entries] of matrix.entries()) {
    const row: number[] = [];
    lower.push(row);
    for (let column = 0; column <= index; column++) {
      const other = lower[column]!;
      const rest = row.reduce((left, value, earlier) => left - value * other[earlier]!, entries[column]!);
      row.push(column === index ? Math.sqrt(rest) : rest / other[column]!);
    }
  }
  return lower;
}
