import padjust from "@stdlib/stats-padjust";

/** Holm's adjusted p-values: together they keep the chance of any false finding at the level used. */
export const holm = (pValues: readonly number[]): number[] =>
  pValues.length === 0 ? [] : padjust([...pValues], "holm");
