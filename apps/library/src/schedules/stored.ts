import { InputError, plainParams } from "@sweeplab/core";
import { type Instance, type Schedule, scheduling } from "@sweeplab/scheduling";
import { revisionById } from "@sweeplab/store";
import { type ReadOptions, withStore } from "../reading/open.ts";
import { solutionOf } from "../replay.ts";
import { type DescribedSchedule, describeSchedule } from "./describe.ts";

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
    const { solver, budget, seed } = trial;
    const params = plainParams(trial.params);
    const { objective } = revisionById(store, trial.revision).plan;
    const origin = { instance: trial.instance, solver, params, budget, seed, objective, value: trial.value! };
    return { trial: id, regenerated, ...(await describeSchedule(origin, instance as Instance, solution as Schedule)) };
  });
}
