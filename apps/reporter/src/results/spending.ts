import { type Budget, levelCount } from "@sweeplab/core";
import { spendingOf } from "@sweeplab/store";
import type { StoredSweep } from "./from-store.ts";

/** What one solver's search has used of its `spend`, under one budget. Confirming is extra. */
export interface Spending {
  solver: string;
  budget: Budget;
  trials: number;
  spent: number;
  spend: number;
  /** "cpu", "wall", or a metric that the solver reports. */
  clock: string;
}

/** Undefined unless the search has a `spend`. */
export function readSpending({ store, revision }: StoredSweep): Spending[] | undefined {
  const { search, objective, entries } = revision.plan;
  if (search.strategy === "grid" || search.spend === undefined) return undefined;
  const { spend, spendOn } = search;
  return spendingOf(store, revision, spendOn)
    .filter(({ entry }) => entries[entry]!.space.dimensions.some((one) => levelCount(one) > 1))
    .map(({ entry, budget, trials, spent }) => ({
      solver: entries[entry]!.name,
      budget: JSON.parse(budget ?? "{}") as Budget,
      trials,
      spent,
      spend,
      clock: spendOn ?? objective.runtime!.clock ?? revision.objective,
    }));
}
