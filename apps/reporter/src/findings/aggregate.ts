import { type Aggregate, canonicalJson, groupBy } from "@sweeplab/core";
import type { Results } from "../results/results.ts";
import { rank } from "./ranking.ts";
import { scoreOf } from "./score.ts";

/**
 * The results under the aggregate that a report asks for. The finalists were picked under the sweep's own. If they lack
 * the best by this one, they could only confirm a winner among the wrong configurations, and are left out.
 */
export function underAggregate(read: Results, aggregate: Aggregate | undefined): Results {
  if (aggregate === undefined) return read;
  const results = { ...read, metric: { ...read.metric, aggregate } };
  const { metric, search, confirm, sampled } = results;
  if (confirm.length === 0 || scoreOf(read.metric) === scoreOf(metric)) return results;
  const finalists = new Set(confirm.map(({ configuration }) => configuration));
  const budgets = groupBy(search, ({ configuration }) => canonicalJson(configuration.budget)).values();
  if ([...budgets].every((own) => finalists.has(rank(own, metric, sampled)[0]!.series.configuration))) return results;
  const advice = read.isScenario
    ? ""
    : ` To confirm that, write aggregate: ${aggregate} in the sweep file and run it again.`;
  const caveat = `The confirmation is left out, since its finalists were picked by ${scoreOf(read.metric)}, and lack the best by ${scoreOf(metric)}.${advice}`;
  return { ...results, confirm: [], caveats: [caveat, ...results.caveats] };
}
