import { checkVersions } from "@sweeplab/coordinator";
import { budgetOn, defaultParams, InputError, isRegenerable, type Problem, Random } from "@sweeplab/core";
import {
  findTrial,
  type Replayable,
  type Revision,
  readBlob,
  revisionById,
  type Store,
  type StoredTrial,
} from "@sweeplab/store";
import { builtInOf, catalog, problemNamed } from "./catalog.ts";

export interface TrialSolution {
  trial: StoredTrial;
  problem: Problem;
  instance: unknown;
  solution: unknown;
  /** Whether the trial was run again and gave its stored value, rather than its solution being read. */
  regenerated: boolean;
}

/**
 * A successful trial's solution: the stored one, or else that of running it again, checked against the stored value.
 * With `rerun`, a trial that can be regenerated always is. Only built-in solvers ever run here.
 */
export async function solutionOf(store: Store, id: number, { rerun = false } = {}): Promise<TrialSolution> {
  const trial = findTrial(store, id);
  if (trial.status !== "ok") throw new InputError(`trial ${id} has no solution; it ended with: ${trial.error}`);
  const revision = revisionById(store, trial.revision);
  const problem = problemNamed(revision.plan.problem.name);
  const instance = problem.decode(readBlob(store, trial.instanceHash));
  return { trial, problem, instance, ...(await solutionFor(trial, revision, instance, { rerun })) };
}

/** The same for a trial, its revision and its instance that have been read already. */
export async function solutionFor(
  trial: Replayable,
  revision: Revision,
  instance: unknown,
  { rerun = false } = {},
): Promise<Pick<TrialSolution, "solution" | "regenerated">> {
  const { objective, entries } = revision.plan;
  const entry = entries[trial.entry]!;
  const problem = problemNamed(revision.plan.problem.name);
  const { trial: id, seed } = trial;
  const budget = budgetOn(trial.budget, problem.features?.(instance));
  const canRegenerate = isRegenerable(entry.solver, budget);
  if (trial.solution !== null && !(rerun && canRegenerate)) {
    return { solution: JSON.parse(trial.solution), regenerated: false };
  }
  if (!canRegenerate) throw new InputError(`trial ${id} has no solution: its solver reported only a score`);

  // One trial needs only its own solver.
  const plan = { ...revision.plan, entries: [entry] };
  checkVersions({ ...revision, version: trial.version, plan }, catalog);
  const solver = builtInOf(entry.solver, problem);
  const params = { ...defaultParams(solver.parameters), ...trial.params };
  const random = new Random(trial.instanceHash, seed);
  const outcome = await problem.runTrial(solver, { instance, params, objective, budget, seed, random });
  if (outcome.value !== trial.value) {
    throw new InputError(
      `trial ${id} is stored with the value ${trial.value}, but running it here gives ${outcome.value}; ` +
        `replay it with sweeplab ${trial.version} on the kind of host that ran it`,
    );
  }
  return { solution: outcome.solution?.(), regenerated: true };
}
