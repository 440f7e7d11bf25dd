import { square, sum } from "./descriptive.ts";
import { type NullDistribution, remembered } from "./null-distribution.ts";

/** The exact distribution of signed ranks takes time cubic in the number of differences: about 5 ms here. */
export const MAX_EXACT_DIFFERENCES = 300;

/** The sum of the weights that a fair coin picks. */
export function distributionOfSigns(weights: readonly number[]): NullDistribution {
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
