import { type Budget, defaultParams, type Params, Random, resolveObjective, type TrialScore } from "@sweeplab/core";
import { type Instance, metricDirections, runTrial, type SchedulingSolver } from "@sweeplab/scheduling";

export interface TrialOptions {
  /** Replace some of the defaults. */
  params?: Params;
  /** As a sweep file writes it; default makespan. */
  objective?: Parameters<typeof resolveObjective>[0];
  budget?: Budget;
  seed?: number;
}

/** Runs one trial in this process. */
export async function trial(
  solver: SchedulingSolver,
  instance: Instance,
  options: TrialOptions = {},
): Promise<TrialScore> {
  const { params, objective = "makespan", budget = {}, seed = 1 } = options;
  return runTrial(solver, {
    instance,
    params: { ...defaultParams(solver.parameters), ...params },
    objective: resolveObjective(objective, metricDirections),
    budget,
    seed,
    random: Random.of("trial", seed),
  });
}
