import type { Instance, SchedulingSolver } from "@sweeplab/scheduling";
import { type TrialOptions, trial } from "../../packages/solvers/src/testing/trial.ts";
import { cpuSeconds } from "./stopwatch.ts";

/** Evaluations per CPU-second over whole trials, run with fresh seeds until `seconds` have passed. */
export async function evaluationRate(
  solver: SchedulingSolver,
  instance: Instance,
  options: TrialOptions,
  seconds: number,
): Promise<number> {
  let evaluations = 0;
  let spent = 0;
  for (let seed = 1; spent < seconds; seed++) {
    spent += await cpuSeconds(async () => {
      evaluations += (await trial(solver, instance, { ...options, seed })).evaluations!;
    });
  }
  return evaluations / spent;
}
