import { mean, square } from "./descriptive.ts";

const MIN_LEAF_POINTS = 3;
const MAX_DEPTH = 12;

export interface Observation {
  /** Each factor's level, counted from 0 in an order where neighbours are alike. */
  levels: readonly number[];
  value: number;
}

/** A box of levels, with both ends inclusive, and the value predicted inside it. */
export interface Leaf {
  low: readonly number[];
  high: readonly number[];
  value: number;
  /** The observations kept from the fit that fall inside. */
  unseen: readonly Observation[];
}

/** The leaves of a least-squares regression tree over the box from `low` to `high`. */
export function growTree(fitted: readonly Observation[], box: Omit<Leaf, "value">, depth = 0): Leaf[] {
  const split = depth < MAX_DEPTH ? bestSplit(fitted, box) : undefined;
  if (!split) return [{ ...box, value: mean(fitted.map(({ value }) => value)) }];
  const { factor, level } = split;
  const isLow = ({ levels }: Observation): boolean => levels[factor]! <= level;
  const isHigh = (observation: Observation): boolean => !isLow(observation);
  const lower = { low: box.low, high: box.high.with(factor, level), unseen: box.unseen.filter(isLow) };
  const upper = { low: box.low.with(factor, level + 1), high: box.high, unseen: box.unseen.filter(isHigh) };
  return growTree(fitted.filter(isLow), lower, depth + 1).concat(growTree(fitted.filter(isHigh), upper, depth + 1));
}

function bestSplit(
  fitted: readonly Observation[],
  { low, high }: Omit<Leaf, "value">,
): { factor: number; level: number } | undefined {
  if (fitted.length < 2 * MIN_LEAF_POINTS) return undefined;
  const centre = mean(fitted.map(({ value }) => value));
  let best: { factor: number; level: number; gain: number } | undefined;
  for (const [factor, top] of high.entries()) {
    const counts = new Array<number>(top + 1).fill(0);
    const totals = new Array<number>(top + 1).fill(0);
    for (const { levels, value } of fitted) {
      counts[levels[factor]!]!++;
      totals[levels[factor]!]! += value - centre;
    }
    for (let level = low[factor]!, count = 0, total = 0; level < top; level++) {
      count += counts[level]!;
      total += totals[level]!;
      const rest = fitted.length - count;
      const gain = square(total) / count + square(total) / rest;
      if (Math.min(count, rest) >= MIN_LEAF_POINTS && gain > (best?.gain ?? 0)) best = { factor, level, gain };
    }
  }
  return best;
}
