// How many trials run at once. An irace scenario sets its own limit, since its runners may share files.
import { InputError, isScenario, type Plan } from "@sweeplab/core";
import { counted } from "@sweeplab/reporter/progress";
import { parallelOf } from "@sweeplab/user-solvers";
import type { OtherHostOptions } from "../borrowing/sources.ts";
import { defaultCores } from "../defaults.ts";

const runnersAtOnce = (plan: Plan): number | undefined =>
  isScenario(plan) ? parallelOf(plan.entries[0]!.solver) : undefined;

/** The default for --cores. More runners than CPUs would distort each other's times. */
export function usualCores(plan: Plan, log?: (line: string) => void): number {
  const allotted = defaultCores();
  const wanted = runnersAtOnce(plan) ?? allotted;
  if (wanted > allotted) {
    log?.(`parallel = ${wanted} is lowered to the ${counted(allotted, "CPU")} allotted here; --cores overrides that`);
  }
  return Math.min(wanted, allotted);
}

/** Borrowed workers run a trial on each of their CPUs. */
export function checkSideBySide(plan: Plan, { ssh, slurm }: OtherHostOptions): void {
  if ((ssh ?? slurm) === undefined || runnersAtOnce(plan) !== 1) return;
  throw new InputError(
    `${slurm === undefined ? "--ssh" : "--slurm"} runs several target runners at once in one execDir, but the scenario ` +
      "allows only one; once they can run side by side, with no file in common, add parallel = 2 or more to the scenario and run it",
  );
}
