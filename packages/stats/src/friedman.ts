import gammainc from "@stdlib/math-base-special-gammainc";
import { square, sum, type Uniform } from "./descriptive.ts";
import { midranks } from "./ranks.ts";

/** Below this many blocks the chi-squared limit is poor, and ranks are permuted instead. */
const MIN_BLOCKS_FOR_LIMIT = 10;
const MAX_EXACT_TREATMENTS = 4;
const PERMUTATIONS = 9_999;

export interface FriedmanResult {
  /** Corrected for ties. */
  statistic: number;
  /** Without the correction, as most papers print it. */
  uncorrected: number;
  p: number;
  method: "chi-squared" | "exact permutation" | "random permutation";
  /** Rank 1 is the lowest value. */
  meanRanks: number[];
}

/** Friedman's test on a row of values per block (instance), with a column per treatment (solver). */
export function friedmanTest(blocks: readonly (readonly number[])[], uniform: Uniform): FriedmanResult {
  const treatments = blocks[0]!.length;
  const middle = (treatments + 1) / 2;
  const rows = blocks.map((block) => midranks(block).map((rank) => rank - middle));
  const totals = rows.reduce(add);
  const observed = sumOfSquares(totals);
  const spread = sum(rows.map(sumOfSquares));
  const statistic = spread === 0 ? 0 : ((treatments - 1) * observed) / spread;
  const common = {
    statistic,
    uncorrected: (12 * observed) / (blocks.length * treatments * (treatments + 1)),
    meanRanks: totals.map((total) => middle + total / blocks.length),
  };
  if (blocks.length >= MIN_BLOCKS_FOR_LIMIT) {
    // The upper tail directly, since 1 − cdf rounds small values to zero.
    return { ...common, p: gammainc(statistic / 2, (treatments - 1) / 2, true, true), method: "chi-squared" };
  }
  return treatments <= MAX_EXACT_TREATMENTS
    ? { ...common, p: exactTail(rows, observed), method: "exact permutation" }
    : { ...common, p: sampledTail(rows, observed, uniform), method: "random permutation" };
}

const add = (a: readonly number[], b: readonly number[]): number[] => a.map((value, index) => value + b[index]!);
const sumOfSquares = (values: readonly number[]): number => sum(values.map(square));

function permutations(values: readonly number[]): number[][] {
  if (values.length <= 1) return [[...values]];
  return values.flatMap((value, index) => permutations(values.toSpliced(index, 1)).map((rest) => [value, ...rest]));
}

/** Treatments are exchangeable, so column totals that differ only in order are one state. */
function exactTail(rows: readonly number[][], observed: number): number {
  let states = [{ totals: rows[0]!, chance: 1 }];
  for (const row of rows.slice(1)) {
    const orders = permutations(row);
    const next = new Map<string, { totals: number[]; chance: number }>();
    for (const state of states) {
      for (const order of orders) {
        const totals = add(state.totals, order).sort((a, b) => a - b);
        const key = totals.join();
        next.set(key, { totals, chance: (next.get(key)?.chance ?? 0) + state.chance / orders.length });
      }
    }
    states = [...next.values()];
  }
  return Math.min(1, sum(states.filter(({ totals }) => sumOfSquares(totals) >= observed).map(({ chance }) => chance)));
}

function sampledTail(rows: readonly number[][], observed: number, uniform: Uniform): number {
  const decks = rows.map((row) => [...row]);
  let extreme = 0;
  for (let round = 0; round < PERMUTATIONS; round++) {
    const totals = decks[0]!.map(() => 0);
    for (const deck of decks) {
      for (let last = deck.length - 1; last >= 0; last--) {
        const other = Math.floor(uniform() * (last + 1));
        const drawn = deck[other]!;
        deck[other] = deck[last]!;
        deck[last] = drawn;
        totals[last]! += drawn;
      }
    }
    if (sumOfSquares(totals) >= observed) extreme++;
  }
  return (extreme + 1) / (PERMUTATIONS + 1);
}
