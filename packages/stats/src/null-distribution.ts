import normalCdf from "@stdlib/stats-base-dists-normal-cdf";
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";

/** How a whole-numbered statistic falls when there is no difference: each value's chance, or its normal limit. */
export type NullDistribution = { chances: Float64Array } | { mean: number; variance: number };

export interface TestResult {
  /** Two-sided. */
  p: number;
  /** False when the sample was large enough for the normal limit to stand in. */
  exact: boolean;
}

const MAX_REMEMBERED = 8;
const known = new Map<string, Float64Array>();

/** Exact chances take milliseconds, and are the same for each of a comparison's hundreds of pairs that has no ties. */
export function remembered(key: string, count: () => Float64Array): NullDistribution {
  const chances = known.get(key) ?? count();
  known.delete(key);
  known.set(key, chances);
  if (known.size > MAX_REMEMBERED) known.delete(known.keys().next().value!);
  return { chances };
}

/** Twice the smaller tail. `step` is the distance between neighbouring values, for the continuity correction. */
export function testAgainst(distribution: NullDistribution, observed: number, step: number): TestResult {
  if ("chances" in distribution) {
    const { chances } = distribution;
    let [lower, upper] = [0, 0];
    for (let value = 0; value <= observed; value++) lower += chances[value]!;
    for (let value = observed; value < chances.length; value++) upper += chances[value]!;
    return { p: Math.min(1, 2 * lower, 2 * upper), exact: true };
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
