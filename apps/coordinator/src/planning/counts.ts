import {
  type Confirmation,
  gridSeeds,
  gridSize,
  InputError,
  type Plan,
  type PlanEntry,
  searchInstanceCount,
  within,
} from "@sweeplab/core";
import { checkSearch, type SearchScope, seedCount } from "@sweeplab/search";

/** The coordinator keeps every configuration in memory, and no trial. */
const MAX_CONFIGURATIONS = 1_000_000;
const MAX_TRIALS = 10_000_000_000;

export function scopeOf(plan: Plan, { space, deterministic, solver: { steps, checkpoints } }: PlanEntry): SearchScope {
  const instances = searchInstanceCount(plan);
  const scope = { space, deterministic, steps, checkpoints, instances, seeds: plan.seeds ?? undefined };
  if (plan.objective.runtime) Object.assign(scope, { runtime: plan.objective.runtime });
  if (plan.objective.others) Object.assign(scope, { objectives: 1 + plan.objective.others.length });
  return plan.aggregate === undefined || plan.aggregate === "rank" ? scope : { ...scope, aggregate: plan.aggregate };
}

/** Refuses a sweep past the limits without listing it, and a search too small to compare anything. */
export function checkSize(plan: Plan): void {
  const { search, entries, budgets } = plan;
  const stepped = entries.findIndex(({ solver }) => solver.steps !== undefined && !solver.code);
  if (stepped >= 0 && budgets.some(({ evaluations, seconds }) => (evaluations ?? seconds) === undefined)) {
    const advice = "a built-in solver's steps are shares of its budget; add budget: { evaluations: 10000 }";
    throw new InputError(advice, ["solvers", stepped, "steps"]);
  }
  if (search.strategy !== "grid") {
    for (const entry of entries) within(["search"], () => checkSearch(search, scopeOf(plan, entry)));
    return;
  }
  let configurations = 0;
  let trials = 0;
  for (const [index, entry] of entries.entries()) {
    const added = gridSize(entry.space) * budgets.length;
    configurations += added;
    trials += added * searchInstanceCount(plan) * gridSeeds(plan, entry);
    const refuse = (count: number, limit: number, what: string, advice: string): never => {
      const [received, allowed] = [count, limit].map((number) => number.toLocaleString("en"));
      throw new InputError(`the grid has ${received} ${what}, and the limit is ${allowed}; ${advice}`, [
        "solvers",
        index,
      ]);
    };
    if (configurations > MAX_CONFIGURATIONS) {
      refuse(
        configurations,
        MAX_CONFIGURATIONS,
        "configurations",
        "use coarser steps, or search: {strategy: race, trials: 2000}",
      );
    }
    if (trials > MAX_TRIALS) refuse(trials, MAX_TRIALS, "trials", "use fewer seeds, instances or parameter values");
  }
}

/** How many seeds an entry's search has for each instance. */
export const seedsOf = (plan: Plan, entry: PlanEntry): number =>
  plan.search.strategy === "grid" ? gridSeeds(plan, entry) : seedCount(plan.search, scopeOf(plan, entry));

export function confirmSeeds(entry: PlanEntry, { seeds }: Confirmation): number {
  return entry.deterministic ? 1 : seeds;
}

/** The most trials that confirming one entry under one budget can take. Groups share out the instances. */
export function confirmTrials(plan: Plan, entry: PlanEntry, confirmation: Confirmation): number {
  const finalists = Math.min(confirmation.finalists, gridSize(entry.space));
  return finalists * plan.instances.length * confirmSeeds(entry, confirmation);
}
