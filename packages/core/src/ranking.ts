// How configurations are ranked. The `ranking` view is built from this as SQL, and also picks the finalists; reports
// apply it to any metric and any subset of the instances.

/** How a configuration's means on the instances combine. Without one: by mean gap to a lower bound, or else by rank. */
export const AGGREGATES = ["rank", "mean", "geomean"] as const;
export type Aggregate = (typeof AGGREGATES)[number];

/**
 * A search drops most configurations after a few trials, and the luckiest of those looks better than any that it kept.
 * One has lasted if it got this share of the most trials that any of its entry got.
 */
export const LASTING_SHARE = 0.625;

/** What a configuration is ranked by. */
export interface RankingKeys {
  /** 0 if all its trials failed, or a search dropped it early; else 1. */
  lasted: number;
  /** How many instances it ran without a failure. */
  solved: number;
  failed: number;
  /** Lower is better: its mean rank, 1 + its mean gap, or its mean or geometric mean as a cost. */
  score: number;
}

/** In this order, failing or skipping a hard instance cannot help. Ties go to the earlier entry, then by parameters. */
export const RANKING_ORDER: readonly (readonly [keyof RankingKeys, "ASC" | "DESC"])[] = [
  ["lasted", "DESC"],
  ["solved", "DESC"],
  ["failed", "ASC"],
  ["score", "ASC"],
];

/** Means and scores are ranked by this many significant digits, since a sum's last bits depend on its order. */
export const RANKED_DIGITS = 12;

export const roundForRanking = (value: number): number => Number(value.toPrecision(RANKED_DIGITS));

/** Negative when `a` ranks before `b`. Their scores must be rounded already. */
export function compareForRanking(a: RankingKeys, b: RankingKeys): number {
  for (const [key, direction] of RANKING_ORDER) {
    if (a[key] !== b[key]) return a[key] < b[key] === (direction === "ASC") ? -1 : 1;
  }
  return 0;
}
