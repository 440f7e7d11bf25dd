import {
  buildSpace,
  type Catalog,
  type EntryContext,
  InputError,
  keepOf,
  type Objective,
  type PlanEntry,
  type PreparedSolver,
  type SolverRef,
  type WrittenEntry,
  within,
} from "@sweeplab/core";
import { withTradeOffs } from "./trade-offs.ts";

export interface DraftEntry {
  entry: PlanEntry;
  solver: PreparedSolver;
}

interface Context extends EntryContext {
  catalog: Catalog;
  objective: Objective;
  isGrid: boolean;
}

export async function resolveEntries(items: readonly WrittenEntry[], context: Context): Promise<DraftEntry[]> {
  const entries: DraftEntry[] = [];
  // Beside an entry that asks for GPUs, the others must not see them.
  const unaskedGpus = items.some(({ gpus }) => gpus) ? 0 : undefined;
  for (const [index, item] of items.entries()) {
    await within(["solvers", index], async () => {
      if (item.steps !== undefined && context.objective.runtime) {
        throw new InputError("a run time is capped, and has no steps to stop at; leave it out", ["steps"]);
      }
      const prepared = await context.catalog.prepare(item, context);
      const stepped = { ...prepared, ref: { ...prepared.ref, ...stepsOf(item) } };
      const { solver, written } = withTradeOffs(item, stepped, context);
      const { name, ref, deterministic } = solver;
      if (entries.some(({ entry }) => entry.name === name)) {
        throw new InputError(`two entries are called "${name}"; give this one a name: of its own`, ["name"]);
      }
      const space = buildSpace(written, solver.parameters, context.isGrid ? "grid" : "sampled");
      const gpus = item.gpus ?? unaskedGpus;
      const kept = item.keep === undefined ? {} : { keep: keepOf(item.keep, context.objective) };
      entries.push({
        entry: {
          name,
          solver: ref,
          deterministic,
          cores: item.cores,
          ...(gpus !== undefined && { gpus }),
          space,
          ...kept,
        },
        solver,
      });
    });
  }
  return entries;
}

function stepsOf({ steps, checkpoints }: WrittenEntry): Pick<SolverRef, "steps" | "checkpoints"> {
  if (steps !== undefined) return checkpoints ? { steps, checkpoints } : { steps };
  if (!checkpoints) return {};
  throw new InputError("a trial carries on at a step, so add how many it reports, as in steps: 50", ["checkpoints"]);
}
