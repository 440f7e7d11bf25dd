// Tests of means. A sample that happens to miss its rare large values looks both lower and steadier than it is, which
// fools the usual tests in one direction. Both tests here allow for the skewness that the sample shows.
import { type Interval, mean, sorted, sum, type Uniform } from "./descriptive.ts";
import { type TestResult, testAgainst } from "./null-distribution.ts";
import { logChoose } from "./proportions.ts";
import type { Stratum } from "./rank-sum.ts";
import type { Shift } from "./shift.ts";
import { distributionOfSigns, MAX_EXACT_DIFFERENCES } from "./signs.ts";
import { spreadOf, studentInterval, studentP } from "./studentized.ts";

/** Sizes are rounded to whole shares of this total, so that all their sums can be counted. The test stays exact. */
const TOTAL_SHARES = 30_000;

/** With up to this many differences, every subset is used for an interval; beyond, as many drawn at random. */
const MAX_LISTED = 11;

/**
 * Fisher's sign-flip test of the mean difference. If the sample's long tail points the other way than its mean, p is
 * at least that of `studentP`, which allows for skewness.
 */
export function signFlipTest(differences: readonly number[]): TestResult {
  const nonzero = differences.filter((difference) => difference !== 0);
  const total = sum(nonzero.map(Math.abs));
  const shares = nonzero.map((difference) => Math.max(1, Math.round((TOTAL_SHARES * Math.abs(difference)) / total)));
  const positive = sum(shares.filter((_, index) => nonzero[index]! > 0));
  const { p, exact } = testAgainst(distributionOfSigns(shares), positive, 1);
  const [estimate, spread] = [mean(differences), spreadOf([{ values: differences, weight: 1 }])];
  return { p: spread && spread.skewness * estimate < 0 ? Math.max(p, studentP(estimate, spread)) : p, exact };
}

/** The mean, with the interval from inverting `signFlipTest`. */
export function meanShift(differences: readonly number[], uniform: Uniform, level = 0.95): Shift {
  const [estimate, spread] = [mean(differences), spreadOf([{ values: differences, weight: 1 }])];
  const student = spread ? studentInterval(estimate, spread, level) : { low: estimate, high: estimate };
  const flipped = differences.length > MAX_EXACT_DIFFERENCES ? student : subsetInterval(differences, uniform, level);
  if (!flipped || !spread) return { estimate, interval: flipped };
  const low = spread.skewness < 0 ? Math.min(flipped.low, student.low) : flipped.low;
  const high = spread.skewness > 0 ? Math.max(flipped.high, student.high) : flipped.high;
  return { estimate, interval: { low, high } };
}

/** The shifts that flipping signs accepts lie between two quantiles of the subsets' means (Hartigan 1969). */
function subsetInterval(values: readonly number[], uniform: Uniform, level: number): Interval | null {
  const isListed = values.length <= MAX_LISTED;
  const subsets = new Float64Array((1 << Math.min(values.length, MAX_LISTED)) - 1).map((_, subset) => {
    let [total, count] = [0, 0];
    for (let index = 0; index < values.length; index++) {
      if (isListed ? (((subset + 1) >> index) & 1) === 0 : uniform() >= 0.5) continue;
      total += values[index]!;
      count++;
    }
    return total / count;
  });
  const means = sorted(subsets.filter(Number.isFinite));
  const cut = Math.floor(((means.length + 1) * (1 - level)) / 2 + 1e-9) - 1;
  return cut < 0 ? null : { low: means[cut]!, high: means.at(-1 - cut)! };
}

/** What a mean is turned into before it is subtracted, and how steeply that rises with the mean. */
export interface Transform {
  of(mean: number): number;
  slope(mean: number): number;
}

/**
 * Welch's test of the difference between two samples' means, averaged over strata. A sample of one is a fixed value.
 * Its p is never below that of the most extreme permutation, which bounds what so few values can show.
 */
export function welchTest(
  strata: readonly Stratum[],
  transform: Transform,
): { p: number; shift(level: number): Shift } {
  const means = strata.map(([a, b]) => [mean(a), mean(b)] as const);
  const differences = means.map(([a, b]) => transform.of(a) - transform.of(b));
  const estimate = mean(differences);
  const spread = spreadOf(
    strata.flatMap(([first, second], index) => {
      const [a, b] = means[index]!;
      // One slope for both samples: with its own, an outlier would shrink the very error that it causes.
      const weight = (differences[index] === 0 ? transform.slope(a) : differences[index]! / (a - b)) / strata.length;
      return [
        { values: first, weight },
        { values: second, weight: -weight },
      ];
    }),
  );
  const logOrders = strata.map(([{ length: a }, { length: b }], index) =>
    differences[index] === 0 ? 0 : Math.min(a, b) === 1 ? Math.max(a, b) * Math.LN2 : logChoose(a + b, a),
  );
  const floor = Math.min(1, 2 * Math.exp(-sum(logOrders)));
  return {
    p: estimate === 0 ? 1 : Math.max(floor, spread ? studentP(estimate, spread) : 0),
    shift: (level) => ({
      estimate,
      interval: spread && floor <= 1 - level ? studentInterval(estimate, spread, level) : null,
    }),
  };
}
