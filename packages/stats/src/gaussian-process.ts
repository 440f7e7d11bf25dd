import { type AnovaKernel, dot, type Point, revised } from "./anova-kernel.ts";
import { square, sum } from "./descriptive.ts";
import { invert } from "./inverse.ts";

export interface Observation {
  point: Point;
  /** Each block, counted from 0, adds an unknown constant of its own. */
  block: number;
  /** Of a size near 1. */
  value: number;
  /** How many values it is the mean of. */
  count: number;
}

/** What a process has learnt about its data's variances. */
export interface Covariance {
  kernel: AnovaKernel;
  /** The variance of a point's own departure from the trend, which says nothing about its neighbours. */
  nugget: number;
  /** The variance of one value about the mean at its point. */
  noise: number;
}

/** So large that a block's constant is fitted freely. */
const BLOCK_VARIANCE = 10;
/** Keeps the covariance invertible. */
const MIN_NOISE = 1e-5;

function isSame(a: Point, b: Point): boolean {
  for (let factor = 0; factor < a.length; factor++) if (a[factor] !== b[factor]) return false;
  return true;
}

/** A function fitted to noisy observations (Rasmussen and Williams 2006). Fitting takes time cubic in their number. */
export class GaussianProcess {
  private readonly inverse: Float64Array[];
  private readonly weights: Float64Array;

  constructor(
    private readonly observations: readonly Observation[],
    private readonly covariance: Covariance,
  ) {
    this.inverse = observations.map(({ point, block, count }, row) => {
      const entries = new Float64Array(observations.length);
      for (let column = 0; column <= row; column++) {
        const other = observations[column]!;
        entries[column] = this.between(point, other.point) + (other.block === block ? BLOCK_VARIANCE : 0);
      }
      entries[row]! += covariance.noise / count;
      return entries;
    });
    invert(this.inverse);
    const values = Float64Array.from(observations, ({ value }) => value);
    this.weights = Float64Array.from(this.inverse, (row) => dot(row, values));
  }

  /** Moves the covariance a step towards the likeliest one. That outdates this fit. */
  learn(): void {
    const { observations, inverse, weights, covariance } = this;
    const points = observations.map(({ point }) => point);
    let [shown, expected] = [0, 0];
    for (const [row, point] of points.entries()) {
      for (let column = 0; column < points.length; column++) {
        if (!isSame(point, points[column]!)) continue;
        shown += weights[row]! * weights[column]!;
        expected += inverse[row]![column]!;
      }
    }
    covariance.nugget = revised(covariance.nugget, shown, expected, MIN_NOISE);
    covariance.noise = revised(
      covariance.noise,
      sum(observations.map(({ count }, row) => square(weights[row]!) / count)),
      sum(observations.map(({ count }, row) => inverse[row]![row]! / count)),
      MIN_NOISE,
    );
    covariance.kernel.learn(points, inverse, weights);
  }

  /** Without any block's constant. */
  predict(point: Point): number {
    const { observations, weights } = this;
    let total = 0;
    for (let row = 0; row < weights.length; row++)
      total += weights[row]! * this.between(point, observations[row]!.point);
    return total;
  }

  /** The same without the point's own departure; see `nugget`. */
  trend(point: Point): number {
    const { observations, weights, covariance } = this;
    let total = 0;
    for (let row = 0; row < weights.length; row++)
      total += weights[row]! * covariance.kernel.between(point, observations[row]!.point);
    return total;
  }

  /** What `predict` would give at the observation `row`, had that been left out. */
  predictHeldOut(row: number): number {
    const { observations, weights, inverse } = this;
    const covariances = Float64Array.from(observations, ({ point }) => this.between(observations[row]!.point, point));
    return dot(covariances, weights) - (dot(covariances, inverse[row]!) * weights[row]!) / inverse[row]![row]!;
  }

  /** The variance of the error in the trend at `point`, or in its difference from that at `other`. */
  errorVariance(point: Point, other?: Point): number {
    const { kernel } = this.covariance;
    const against = (at: Point): number => kernel.between(point, at) - (other ? kernel.between(other, at) : 0);
    const covariances = Float64Array.from(this.observations, (one) => against(one.point));
    const explained = sum(this.inverse.map((row, index) => covariances[index]! * dot(row, covariances)));
    return Math.max(0, against(point) - (other ? against(other) : 0) - explained);
  }

  private between(a: Point, b: Point): number {
    return this.covariance.kernel.between(a, b) + (isSame(a, b) ? this.covariance.nugget : 0);
  }
}
