import type { Aggregate } from "@sweeplab/core";
import type { Results } from "../results/results.ts";
import { rank } from "./ranking.ts";
import { scoreOf } from "./score.ts";

/**
 * One budget's results, without a confirmation whose finalists were picked by `former`, another aggregate, and leave out
 * the best by this one. It would confirm a winner among the wrong configurations.
 */
export function withFittingFinalists(results: Results, former: Aggregate | undefined): Results {
  const { metric, search, confirm, sampled } = results;
  if (confirm.length === 0 || scoreOf({ ...metric, aggregate: former }) === scoreOf(metric)) return results;
  const best = rank(search, metric, sampled)[0]?.series.configuration;
  return confirm.some(({ configuration }) => configuration === best) ? results : { ...results, confirm: [] };
}
