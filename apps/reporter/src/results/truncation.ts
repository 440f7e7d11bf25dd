import { groupBy } from "@sweeplab/core";
import { mean } from "@sweeplab/stats";
import { thinned } from "../figures/thinned.ts";
import type { Truncation } from "../findings/effort.ts";
import type { StoredSweep } from "./from-store.ts";
import type { Instance, Results, Series } from "./results.ts";
import { readTraces, type Trace } from "./traces.ts";

/** Over all configurations and budgets. More would slow the report down, and hardly change the order. */
const MAX_TRACES = 60_000;

/** Reads from the stored traces what a search would have found with fewer evaluations. They follow the objective. */
export function truncationOf(sweep: StoredSweep, results: Results): Truncation {
  return (series, reference) => {
    const limit = Math.ceil(MAX_TRACES / sweep.revision.plan.budgets.length / series.length);
    const choice = { stage: "search", instances: thinned([...reference.costs.keys()], limit), limit } as const;
    const cellsOf = (one: Series): Map<Instance, Trace[]> =>
      groupBy(readTraces(sweep, results, one, choice), ({ instance }) => instance);
    const cutoffs = new Map<Instance, number>();
    for (const [instance, trials] of cellsOf(reference)) {
      const spent = trials.flatMap(({ evaluations }) => evaluations ?? []);
      if (spent.length > 0) cutoffs.set(instance, mean(spent));
    }

    const truncated: Series[] = [];
    for (const one of series) {
      const costs: Series["costs"] = new Map();
      for (const [instance, trials] of cellsOf(one)) {
        const cutoff = cutoffs.get(instance);
        if (cutoff === undefined) continue;
        // The reference sets the pace, so its own trials count in full.
        const cell = trials.map((trial) => costAt(trial, one === reference ? Infinity : cutoff));
        if (!cell.every((cost) => cost !== undefined)) return null;
        costs.set(instance, cell);
      }
      if (costs.size > 0) truncated.push({ ...one, costs });
    }
    return truncated;
  };
}

/** Infinite for a trial that failed or had no answer yet, and undefined for one that ran longer and left no trace by evaluations. */
function costAt({ cost, evaluations, steps }: Trace, cutoff: number): number | undefined {
  if (cost === Infinity || (evaluations ?? 0) <= cutoff) return cost;
  if (steps.length === 0 || steps.some((step) => step.evaluations === null)) return undefined;
  return steps.findLast((step) => step.evaluations! <= cutoff)?.cost ?? Infinity;
}
