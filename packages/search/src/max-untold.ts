import type { SearchSettings } from "./strategy.ts";

/** `random` needs no results to go on; this only bounds what the coordinator has to track. */
const RANDOM_UNTOLD = 20_000;
/**
 * Without spare proposals, a slot that finishes early would wait for a slower one. `race` needs more, to bridge its
 * pauses for rating; `tpe` has fewer results to learn from, and misses them more.
 */
const SPARE_SHARE = { auto: 0.25, race: 0.5, tpe: 0.25 };
/** Of the trials. A short search cannot afford to make many more proposals without their results. */
const MAX_SPARE_SHARE = 0.02;

/** How many proposals may be untold, to keep `parallel` slots busy while results are told in the order of asking. */
export function maxUntold({ strategy, trials, parallel }: Omit<SearchSettings, "seed"> & { parallel: number }): number {
  if (strategy === "random") return RANDOM_UNTOLD;
  return parallel + Math.floor(Math.min(SPARE_SHARE[strategy] * parallel, MAX_SPARE_SHARE * trials));
}
