import tQuantile from "@stdlib/stats-base-dists-t-quantile";

export interface Interval {
  low: number;
  high: number;
}

/** A source of uniform draws in [0, 1). Resampling takes one, so that its caller decides the seed. */
export type Uniform = () => number;

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index]!;
  return total;
}

export const square = (value: number): number => value * value;

export const mean = (values: ArrayLike<number>): number => sum(values) / values.length;

export const sorted = (values: ArrayLike<number>): Float64Array => new Float64Array(values).sort();

/** The sample standard deviation; NaN for one value. */
export function standardDeviation(values: ArrayLike<number>): number {
  const centre = mean(values);
  let squares = 0;
  for (let index = 0; index < values.length; index++) squares += square(values[index]! - centre);
  return Math.sqrt(squares / (values.length - 1));
}

/** Linear interpolation between order statistics, as in NumPy and R. Infinite values stay infinite. */
export function quantiles(values: ArrayLike<number>, shares: readonly number[]): number[] {
  const ordered = sorted(values);
  return shares.map((share) => {
    const position = share * (ordered.length - 1);
    const below = ordered[Math.floor(position)]!;
    const above = ordered[Math.ceil(position)]!;
    const weight = position - Math.floor(position);
    return below === above ? below : below * (1 - weight) + above * weight;
  });
}

export const median = (values: ArrayLike<number>): number => quantiles(values, [0.5])[0]!;

/** The mean without the lowest and highest quarter (Agarwal et al. 2021). */
export function interquartileMean(values: ArrayLike<number>): number {
  const cut = Math.floor(values.length / 4);
  return mean(sorted(values).subarray(cut, values.length - cut));
}

/** Student's interval for a mean; null for fewer than two values. */
export function meanInterval(values: ArrayLike<number>, level = 0.95): Interval | null {
  if (values.length < 2) return null;
  const reach = (tQuantile((1 + level) / 2, values.length - 1) * standardDeviation(values)) / Math.sqrt(values.length);
  return { low: mean(values) - reach, high: mean(values) + reach };
}
