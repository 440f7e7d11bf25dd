// How configurations are ranked. The `ranking` view is built from this as SQL, and also picks the finalists; reports
// apply it to any metric and any subset of the instances.

/** What a configuration is ranked by. */
export interface RankingKeys {
  /** How many instances it ran without a failure. */
  solved: number;
  failed: number;
  /** Its mean rank over instances, or 1 + its mean gap where the metric has a lower bound. */
  score: number;
}

/** In this order, failing or skipping a hard instance cannot help. Ties go to the earlier entry, then by parameters. */
export const RANKING_ORDER: readonly (readonly [keyof RankingKeys, "ASC" | "DESC"])[] = [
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
