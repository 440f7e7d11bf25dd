import { sorted, square, sum } from "./descriptive.ts";
import { criticalValue, type NullDistribution, remembered, type TestResult, testAgainst } from "./null-distribution.ts";
import { midranks } from "./ranks.ts";
import { PairSums, type Shift } from "./shift.ts";

/** The exact distribution takes time cubic in the number of differences: about 5 ms here. */
const MAX_EXACT_DIFFERENCES = 300;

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

/** The sum of the weights that a fair coin picks. */
function distributionOfSigns(weights: readonly number[]): NullDistribution {
  if (weights.length > MAX_EXACT_DIFFERENCES) return { mean: sum(weights) / 2, variance: sum(weights.map(square)) / 4 };
  const ascending = Int32Array.from(weights).sort();
  return remembered(`signs ${ascending}`, () => chancesOfSigns(ascending));
}

function chancesOfSigns(ascending: Int32Array): Float64Array {
  const highest = sum(ascending);
  // Only the lower half is counted, since the upper one mirrors it.
  const middle = highest >> 1;
  const ways = new Float64Array(highest + 1);
  ways[0] = 1;
  let [reach, outcomes] = [0, 1];
  for (const weight of ascending) {
    reach = Math.min(middle, reach + weight);
    for (let total = reach; total >= weight; total--) ways[total]! += ways[total - weight]!;
    outcomes *= 2;
  }
  for (let total = 0; total <= middle; total++) ways[total] = ways[highest - total] = ways[total]! / outcomes;
  return ways;
}
