import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { type Interval, mean, square } from "./descriptive.ts";

/** A sample whose mean, times `weight`, is one term of an estimate. */
export interface WeightedSample {
  values: readonly number[];
  weight: number;
}

/** How an estimate varies from sample to sample. */
export interface Spread {
  standardError: number;
  /** Of the estimate, which for the mean of n values is theirs over √n. */
  skewness: number;
  /** By Welch and Satterthwaite. */
  degreesOfFreedom: number;
}

/** A sample that missed a long tail shows too little of its skewness. This factor was set by simulation. */
const SKEWNESS_ALLOWANCE = 1.5;

const cube = (value: number): number => value * value * value;

/** Undefined when no sample varies. */
export function spreadOf(samples: readonly WeightedSample[]): Spread | undefined {
  let [variance, third, uncertainty] = [0, 0, 0];
  for (const { values, weight } of samples) {
    const { length } = values;
    if (values.every((value) => value === values[0])) continue;
    const centre = mean(values);
    const deviations = values.map((value) => weight * (value - centre));
    const own = mean(deviations.map(square)) / (length - 1);
    variance += own;
    uncertainty += square(own) / (length - 1);
    if (length > 2) third += mean(deviations.map(cube)) / ((length - 1) * (length - 2));
  }
  if (!(uncertainty > 0)) return undefined;
  const standardError = Math.sqrt(variance);
  const skewness = (SKEWNESS_ALLOWANCE * third) / cube(standardError);
  return { standardError, skewness, degreesOfFreedom: square(variance) / uncertainty };
}

/** Takes the skew out of a t statistic: Hall (1992), "On the removal of skewness by transformation". */
const unskewed = (t: number, k: number): number => t + (k * square(t)) / 3 + (square(k) * cube(t)) / 27 + k / 6;

const reskewed = (g: number, k: number): number =>
  Math.abs(k) < 1e-6 ? g : (3 / k) * (Math.cbrt(1 + k * (g - k / 6)) - 1);

/** Student's two-sided p, or Hall's where that is larger. */
export function studentP(estimate: number, { standardError, skewness, degreesOfFreedom }: Spread): number {
  const t = estimate / standardError;
  const least = Math.min(Math.abs(t), Math.sign(t) * unskewed(t, skewness));
  return least > 0 ? 2 * tCdf(-least, degreesOfFreedom) : 1;
}

/** The values that `studentP` accepts: Student's interval, stretched towards the long tail. */
export function studentInterval(estimate: number, spread: Spread, level: number): Interval {
  const { standardError, skewness, degreesOfFreedom } = spread;
  const limit = tQuantile((1 + level) / 2, degreesOfFreedom);
  return {
    low: estimate - standardError * Math.max(limit, reskewed(limit, skewness)),
    high: estimate - standardError * Math.min(-limit, reskewed(-limit, skewness)),
  };
}
