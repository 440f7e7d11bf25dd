/** The chance of a false finding that every test allows. */
export const ALPHA = 0.05;

/**
 * The fewest instances on which one of `comparisons` signed-rank or sign tests can be significant,
 * since the smallest p from n of them is 2 / 2^n. A floor, not adequate power.
 */
export function instancesNeeded(comparisons: number): number {
  return Math.ceil(Math.log2((2 * Math.max(1, comparisons)) / ALPHA));
}

/** Likewise the fewest seeds a side for rank-sum tests within `instances`: p is at least 2 / C(2n, n)^instances. */
export function seedsNeeded(comparisons: number, instances = 1): number {
  const needed = Math.log((2 * Math.max(1, comparisons)) / ALPHA) / instances;
  let seeds = 1;
  for (let orders = 2; seeds < 2 || Math.log(orders) < needed; seeds++) orders *= (2 * (2 * seeds + 1)) / (seeds + 1);
  return seeds;
}
