import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import { sum } from "./descriptive.ts";

/** How a whole-numbered statistic falls when there is no difference: each value's chance, or its normal limit. */
export type NullDistribution = { chances: Float64Array } | { mean: number; variance: number };

export interface TestResult {
  /** Two-sided. */
  p: number;
  /** False when the sample was large enough for the normal limit to stand in. */
  exact: boolean;
}

/** Twice the smaller tail. `step` is the distance between neighbouring values, for the continuity correction. */
export function testAgainst(distribution: NullDistribution, observed: number, step: number): TestResult {
  if ("chances" in distribution) {
    const { chances } = distribution;
    const tail = Math.min(sum(chances.subarray(0, observed + 1)), sum(chances.subarray(observed)));
    return { p: Math.min(1, 2 * tail), exact: true };
  }
  const distance = Math.abs(observed - distribution.mean) - step / 2;
  return { p: distance <= 0 ? 1 : 2 * normalCdf(-distance / Math.sqrt(distribution.variance), 0, 1), exact: false };
}

/** The highest value that a two-sided test rejects as too low; negative when it rejects none. */
export function criticalValue(distribution: NullDistribution, level: number): number {
  const allowed = (1 - level) / 2;
  if (!("chances" in distribution)) {
    return Math.floor(normalQuantile(allowed, distribution.mean, Math.sqrt(distribution.variance)) - 0.5);
  }
  let tail = 0;
  for (const [value, chance] of distribution.chances.entries()) {
    tail += chance;
    if (tail > allowed + 1e-12) return value - 1;
  }
  return -1;
}
