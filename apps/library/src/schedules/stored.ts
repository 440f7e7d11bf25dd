import { InputError } from "@sweeplab/core";
import type { Rows } from "@sweeplab/reporter";
import { type Instance, type Schedule, scheduling } from "@sweeplab/scheduling";
import { resultsOf, revisionById, type Store } from "@sweeplab/store";
import { type ReadOptions, withStore } from "../reading/open.ts";
import { solutionOf } from "../replay.ts";
import { type DescribedSchedule, describeSchedule, loadsOf, type MachineLoad } from "./describe.ts";

export interface ReplayedSchedule extends DescribedSchedule {
  trial: number;
  /** Whether the trial was run again and gave its stored value, rather than its schedule being read. */
  regenerated: boolean;
}

/** The schedule of a stored trial, by the number in the `trial` column of the results. */
export function replayTrial(id: number, options: ReadOptions = {}): Promise<ReplayedSchedule> {
  return withStore(options, async (store) => {
    const { trial, problem, instance, solution, regenerated } = await solutionOf(store, id, { rerun: true });
    if (problem !== scheduling) throw new InputError(`trial ${id} has no schedule: its problem is ${problem.name}`);
    const { solver, params, budget, seed } = trial;
    const { objective } = revisionById(store, trial.revision).plan;
    const origin = { instance: trial.instance, solver, params, budget, seed, objective, value: trial.value! };
    return { trial: id, regenerated, ...(await describeSchedule(origin, instance as Instance, solution as Schedule)) };
  });
}

/** A row per machine of each successful trial, after `columns` of the results. Trials with no stored schedule run again. */
export async function loadRows(store: Store, revision: number, columns: string[]): Promise<Rows> {
  const { sweep, plan } = revisionById(store, revision);
  if (plan.problem.name !== scheduling.name) {
    throw new InputError(`${sweep} has no machines to give loads of: its problem is ${plan.problem.name}`);
  }
  const trials: { cells: unknown[]; loads: MachineLoad[] }[] = [];
  for (const [id, status, ...cells] of [...resultsOf(store, revision, ["trial", "status", ...columns]).rows]) {
    if (status !== "ok") continue;
    const { instance, solution } = await solutionOf(store, Number(id));
    trials.push({ cells, loads: loadsOf(scheduling.chart!(instance as Instance, solution)) });
  }
  function* rows(): Generator<unknown[]> {
    for (const { cells, loads } of trials) {
      for (const { id, tasks, busy, finish } of loads) yield [...cells, id, tasks, busy, finish];
    }
  }
  return { columns: [...columns, "machine", "tasks", "busy", "finish"], rows: rows() };
}
