import { mean } from "@sweeplab/stats";
import { decodeTrace, type TracedTrial, tracedTrials } from "@sweeplab/store";
import { thinned } from "../figures/featured.ts";
import type { Truncation } from "../findings/effort.ts";
import type { StoredSweep } from "./from-store.ts";
import { groupBy, type Results, type Series, signOf } from "./results.ts";

/** Over all configurations and budgets. More would slow the report down, and hardly change the order. */
const MAX_TRACES = 60_000;

/** Reads from the stored traces what a search would have found with fewer evaluations. They follow the objective. */
export function truncationOf({ store, revision }: StoredSweep, { instances, metric }: Results): Truncation {
  const positionOf = new Map(instances.map((instance, position) => [instance, position]));
  return (series, reference) => {
    const limit = Math.ceil(MAX_TRACES / revision.plan.budgets.length / series.length);
    const positions = thinned([...reference.costs.keys()], limit).map((instance) => positionOf.get(instance)!);
    const choice = { stage: "search", positions, limit, lastSeed: Math.floor(limit / positions.length) } as const;
    const cellsOf = ({ configuration: { id, solver } }: Series): Map<number, TracedTrial[]> => {
      const entry = revision.plan.entries.findIndex(({ name }) => name === solver);
      return groupBy(
        tracedTrials(store, revision.id, { ...choice, entry, configuration: id }),
        ({ position }) => position,
      );
    };
    const cutoffs = new Map<number, number>();
    for (const [position, trials] of cellsOf(reference)) {
      const spent = trials.flatMap(({ evaluations }) => evaluations ?? []);
      if (spent.length > 0) cutoffs.set(position, mean(spent));
    }

    const truncated: Series[] = [];
    for (const one of series) {
      const costs: Series["costs"] = new Map();
      for (const [position, trials] of cellsOf(one)) {
        const cutoff = cutoffs.get(position);
        if (cutoff === undefined) continue;
        // The reference sets the pace, so its own trials count in full.
        const cell = trials.map((trial) => costAt(trial, one === reference ? Infinity : cutoff, signOf(metric)));
        if (!cell.every((cost) => cost !== undefined)) return null;
        costs.set(instances[position]!, cell);
      }
      if (costs.size > 0) truncated.push({ ...one, costs });
    }
    return truncated;
  };
}

/** Infinite for a trial that failed or had no answer yet, and undefined for one that ran longer and left no trace by evaluations. */
function costAt({ value, evaluations, trace }: TracedTrial, cutoff: number, sign: number): number | undefined {
  if (value === null) return Infinity;
  if ((evaluations ?? 0) <= cutoff) return sign * value;
  if (!trace) return undefined;
  const points = decodeTrace(trace);
  if (points.some((point) => point.evaluations === null)) return undefined;
  const reached = points.findLast((point) => point.evaluations! <= cutoff);
  return reached ? sign * reached.value : Infinity;
}
