import { mean, standardDeviation } from "@sweeplab/stats";
import { bySolver, isFailure, type Metric, sharedInstances, signOf } from "../results/results.ts";
import type { Ranked } from "./ranking.ts";

/** The table that papers print: instances down the side, solvers across the top. */
export interface InstanceMeans {
  /** Each solver's best contender, or those of a lone solver; best first. */
  columns: { solver: string; name: string }[];
  /** How many solvers had no room. */
  omitted: number;
  rows: {
    instance: string;
    /** A proven bound on the metric, where there is one. */
    bound: number | null;
    /** Over seeds, per column; null after a failure. */
    means: (number | null)[];
    /** Likewise, and null for a single run. */
    sds: (number | null)[];
  }[];
}

/** More would bury the rest of the report. */
const MAX_SOLVERS = 20;
const MAX_INSTANCES = 200;

/** Null where such a table would say nothing, or be too long. */
export function instanceMeans(contenders: readonly Ranked[], metric: Metric): InstanceMeans | null {
  const pools = [...bySolver(contenders.map(({ series }) => series)).values()];
  const candidates = pools.length === 1 ? pools[0]! : pools.map(([leader]) => leader!);
  const leaders = candidates.slice(0, MAX_SOLVERS);
  const instances = sharedInstances(leaders);
  if (leaders.length < 2 || instances.length < 2 || instances.length > MAX_INSTANCES) return null;
  const meanOf = (costs: number[]): number | null => (costs.some(isFailure) ? null : signOf(metric) * mean(costs) + 0);
  const sdOf = (costs: number[]): number | null =>
    costs.length < 2 || costs.some(isFailure) ? null : standardDeviation(costs);
  const { compare } = new Intl.Collator("en", { numeric: true });
  return {
    columns: leaders.map(({ configuration: { solver, name } }) => ({ solver, name })),
    omitted: candidates.length - leaders.length,
    rows: instances
      .map((instance) => {
        const cells = leaders.map(({ costs }) => costs.get(instance)!);
        const bound = metric.bounded ? instance.lowerBound : null;
        return { instance: instance.name, bound, means: cells.map(meanOf), sds: cells.map(sdOf) };
      })
      .sort((a, b) => compare(a.instance, b.instance)),
  };
}
