import { median, sorted, sum } from "./descriptive.ts";
import { criticalValue, type TestResult, testAgainst } from "./null-distribution.ts";
import { midranks } from "./ranks.ts";
import { PairSums, type Shift } from "./shift.ts";
import { distributionOfSigns } from "./signs.ts";

export interface SignedRankResult extends TestResult {
  /** The rank sums of the positive and of the negative differences. */
  positive: number;
  negative: number;
}

/**
 * Wilcoxon's signed-rank test, exact given the midranks.
 * Zeros take part in the ranking and are then left out (Pratt 1959).
 */
export function signedRankTest(differences: readonly number[]): SignedRankResult {
  const ranks = midranks(differences.map(Math.abs));
  const positive = sum(ranks.filter((_, index) => differences[index]! > 0));
  const signed = ranks.filter((_, index) => differences[index] !== 0);
  // Doubling makes midranks whole numbers.
  const distribution = distributionOfSigns(signed.map((rank) => 2 * rank));
  return { ...testAgainst(distribution, 2 * positive, 2), positive, negative: sum(signed) - positive };
}

/** The median of the Walsh averages, with the interval from inverting the signed-rank test. */
export function signedRankShift(differences: readonly number[], level = 0.95): Shift {
  const halves = sorted(differences.map((difference) => difference / 2));
  const untied = distributionOfSigns(differences.map((_, index) => index + 1));
  return new PairSums(halves, halves, true).shift(criticalValue(untied, level));
}

/** The median, with the interval from inverting the sign test. */
export function medianShift(differences: readonly number[], level = 0.95): Shift {
  const ordered = sorted(differences);
  const cut = criticalValue(distributionOfSigns(differences.map(() => 1)), level);
  return { estimate: median(ordered), interval: cut < 0 ? null : { low: ordered[cut]!, high: ordered.at(-1 - cut)! } };
}
