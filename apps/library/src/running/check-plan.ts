import type { Plan } from "@sweeplab/core";
import { checkPrograms } from "@sweeplab/user-solvers";
import type { GpuIds } from "@sweeplab/worker";
import type { OtherHostOptions } from "../borrowing/sources.ts";
import { checkData } from "../reuse/identity/data.ts";
import { checkSideBySide } from "./cores.ts";
import { checkGpus } from "./gpus.ts";

/** Refuses a plan whose trials cannot run on the hosts that the options give. */
export function checkPlanCanRun(plan: Plan, options: OtherHostOptions & { cores?: number; gpus?: GpuIds }): void {
  if (options.cores !== 0) checkPrograms(plan.entries);
  checkGpus(plan.entries, options);
  checkData(plan.entries, options);
  checkSideBySide(plan, options);
}
