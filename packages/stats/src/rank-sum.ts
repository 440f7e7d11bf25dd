import { mean, sorted, square, sum } from "./descriptive.ts";
import { criticalValue, type NullDistribution, remembered, type TestResult, testAgainst } from "./null-distribution.ts";
import { areTied, midranks } from "./ranks.ts";
import { PairSums, type Shift } from "./shift.ts";

/** The exact distribution takes time quadratic in the number of (a, b) pairs: about 50 ms at these limits. */
const MAX_EXACT_PAIRS = 10_000;
const MAX_EXACT_STRATIFIED_PAIRS = 5_000;

/** Two samples that may be compared with each other, such as two solvers' runs on one instance. */
export type Stratum = readonly [a: readonly number[], b: readonly number[]];

/**
 * The Mann–Whitney test, exact given the midranks. With several strata, labels are permuted within each,
 * and the statistic is the sum of their U. Past `maxExactPairs` (a, b) pairs, the normal limit stands in.
 */
export function rankSumTest(
  strata: readonly Stratum[],
  maxExactPairs = strata.length === 1 ? MAX_EXACT_PAIRS : MAX_EXACT_STRATIFIED_PAIRS,
): TestResult {
  const ranked = strata.map(([a, b]) => {
    // Doubling makes midranks whole numbers.
    const weights = midranks([...a, ...b]).map((rank) => 2 * rank);
    return { weights, size: a.length, doubledU: sum(weights.slice(0, a.length)) - a.length * (a.length + 1) };
  });
  const pairs = sum(strata.map(([a, b]) => a.length * b.length));
  const distribution: NullDistribution =
    pairs > maxExactPairs
      ? { mean: pairs, variance: sum(ranked.map(({ weights, size }) => varianceOfDraw(weights, size))) }
      : remembered(ranked.map(({ weights, size }) => `draw ${size} of ${sorted(weights)}`).join(), () =>
          ranked.map(({ weights, size }) => chancesOfDraw(weights, size, 2)).reduce(convolve),
        );
  return testAgainst(distribution, sum(ranked.map(({ doubledU }) => doubledU)), 2);
}

/** The median of a − b over all pairs, with the interval from inverting the Mann–Whitney test. */
export function rankSumShift(a: readonly number[], b: readonly number[], level = 0.95): Shift {
  const sums = new PairSums(sorted(a), sorted(b.map((value) => -value)), false);
  const ranks = Array.from({ length: a.length + b.length }, (_, index) => index + 1);
  const untied: NullDistribution =
    sums.count > MAX_EXACT_PAIRS
      ? { mean: sums.count / 2, variance: varianceOfDraw(ranks, a.length) }
      : remembered(`draw ${a.length} of ranks to ${ranks.length}`, () => chancesOfDraw(ranks, a.length, 1));
  return sums.shift(criticalValue(untied, level));
}

/** Vargha and Delaney's A12: the chance that a value of `a` is lower than one of `b`, ties counting half. */
export function chanceOfLower(a: ArrayLike<number>, b: ArrayLike<number>): number {
  const others = sorted(b);
  let lower = 0;
  let notHigher = 0;
  let losses = 0;
  for (const value of sorted(a)) {
    while (lower < others.length && others[lower]! < value && !areTied(others[lower]!, value)) lower++;
    while (notHigher < others.length && (others[notHigher]! < value || areTied(others[notHigher]!, value))) notHigher++;
    losses += (lower + notHigher) / 2;
  }
  return 1 - losses / (a.length * b.length);
}

function varianceOfDraw(weights: readonly number[], size: number): number {
  const centre = mean(weights);
  const spread = mean(weights.map((weight) => square(weight - centre)));
  return (spread * size * (weights.length - size)) / (weights.length - 1);
}

/** The chances of `scale` × U when `size` of the weights, which are `scale` × ranks, are drawn at random. */
function chancesOfDraw(weights: readonly number[], size: number, scale: number): Float64Array {
  const rest = weights.length - size;
  if (size > rest) return chancesOfDraw(weights, rest, scale).reverse();
  const ascending = Int32Array.from(weights).sort();
  const prefix = [0];
  for (const weight of ascending) prefix.push(prefix.at(-1)! + weight);
  // ways[k][s] counts the draws of k weights whose sum lies s above the lowest possible.
  const ways = Array.from({ length: size + 1 }, (_, k) => new Float64Array(scale * k * (rest + size) + 1));
  ways[0]![0] = 1;
  for (const [index, weight] of ascending.entries()) {
    for (let k = Math.min(index + 1, size); k >= Math.max(1, index + 1 - rest); k--) {
      const [from, to] = [ways[k - 1]!, ways[k]!];
      const reach = prefix[index]! - prefix[index - k + 1]! - prefix[k - 1]!;
      const offset = weight - ascending[k - 1]!;
      for (let s = 0; s <= reach; s++) to[s + offset]! += from[s]!;
    }
  }
  const lowestU = prefix[size]! - (scale * size * (size + 1)) / 2;
  const total = sum(ways[size]!);
  return Float64Array.from({ length: scale * size * rest + 1 }, (_, u) => (ways[size]![u - lowestU] ?? 0) / total);
}

function convolve(a: Float64Array, b: Float64Array): Float64Array {
  const chances = new Float64Array(a.length + b.length - 1);
  for (let j = 0; j < b.length; j++) {
    const chance = b[j]!;
    if (chance > 0) for (let i = 0; i < a.length; i++) chances[i + j]! += chance * a[i]!;
  }
  return chances;
}
