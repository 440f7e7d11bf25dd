import tQuantile from "@stdlib/stats-base-dists-t-quantile";

export interface Interval {
  low: number;
  high: number;
}

/** A source of uniform draws in [0, 1). Resampling takes one, so that its caller decides the seed. */
export type Uniform = () => number;

type Values = ArrayLike<number> & Iterable<number>;

export function sum(values: Values): number {
  let total = 0;
  // Indexing arrays of several kinds here would make V8 box their numbers, at three times the memory.
  for (const value of values) total += value;
  return total;
}

export const square = (value: number): number => value * value;

export const mean = (values: Values): number => sum(values) / values.length;

export const sorted = (values: ArrayLike<number>): Float64Array => new Float64Array(values).sort();

/** The sample standard deviation; NaN for one value. */
export function standardDeviation(values: Values): number {
  const centre = mean(values);
  let squares = 0;
  for (const value of values) squares += square(value - centre);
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
export function interquartileMean(values: Values): number {
  const cut = Math.floor(values.length / 4);
  return mean(sorted(values).subarray(cut, values.length - cut));
}

/** Student's interval for a mean; null for fewer than two values. */
export function meanInterval(values: Values, level = 0.95): Interval | null {
  if (values.length < 2) return null;
  const reach = (tQuantile((1 + level) / 2, values.length - 1) * standardDeviation(values)) / Math.sqrt(values.length);
  return { low: mean(values) - reach, high: mean(values) + reach };
}
