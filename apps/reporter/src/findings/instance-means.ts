import { mean } from "@sweeplab/stats";
import { bySolver, isFailure, type Metric, sharedInstances, signOf } from "../results/results.ts";
import type { Ranked } from "./ranking.ts";

/** The table that papers print: instances down the side, solvers across the top. */
export interface InstanceMeans {
  /** Each solver's best contender, best first. */
  columns: { solver: string; name: string }[];
  /** A mean over seeds per column; null after a failure. */
  rows: { instance: string; means: (number | null)[] }[];
}

/** More would not fit a page. */
const MAX_SOLVERS = 10;
const MAX_INSTANCES = 90;

/** Null where such a table would say nothing, or be too long. */
export function instanceMeans(contenders: readonly Ranked[], metric: Metric): InstanceMeans | null {
  const pools = [...bySolver(contenders.map(({ series }) => series)).values()];
  const leaders = pools.slice(0, MAX_SOLVERS).map(([leader]) => leader!);
  const instances = sharedInstances(leaders);
  if (leaders.length < 2 || instances.length < 2 || instances.length > MAX_INSTANCES) return null;
  const meanOf = (costs: number[]): number | null => (costs.some(isFailure) ? null : signOf(metric) * mean(costs) + 0);
  const { compare } = new Intl.Collator("en", { numeric: true });
  return {
    columns: leaders.map(({ configuration: { solver, name } }) => ({ solver, name })),
    rows: instances
      .map((instance) => ({ instance: instance.name, means: leaders.map(({ costs }) => meanOf(costs.get(instance)!)) }))
      .sort((a, b) => compare(a.instance, b.instance)),
  };
}
