import type { Confirmation, Plan } from "@sweeplab/core";
import type { LaneBatcher } from "./dispatch/lane-batcher.ts";
import { confirmTrials } from "./planning/counts.ts";

/** For ending the run and printing its ranking: a fixed part, and a part for each stored trial. */
const REPORT_SECONDS = { fixed: 1, perTrial: 20e-6 };

/** For starting solver processes anew. */
const RESTART_SECONDS = 1;

/** Finalists are often slower than the typical trial, as larger models are. */
const CAUTION = 2;

/** However long confirming would take, the search gets this share of the time. */
const LEAST_SEARCH_SHARE = 0.5;

/** Decides when a stage has to end, for the whole run to end within a given time. */
export class TimeLimit {
  /** `startedAt` is on the clock of `performance.now`. */
  constructor(
    private readonly seconds: number,
    private readonly startedAt: number,
  ) {}

  /** Whether only enough time is left to report on `done` trials, after `confirmSeconds` of confirming. */
  isUp(done: number, confirmSeconds = 0): boolean {
    const reporting = Math.min(REPORT_SECONDS.fixed + done * REPORT_SECONDS.perTrial, this.seconds / 4);
    const reserve = Math.min(reporting + confirmSeconds, (1 - LEAST_SEARCH_SHARE) * this.seconds);
    return (performance.now() - this.startedAt) / 1000 >= this.seconds - reserve;
  }
}

/** A cautious estimate of how long confirming the lanes' finalists will take. */
export function secondsToConfirm(plan: Plan, confirmation: Confirmation, lanes: LaneBatcher[], slots: number): number {
  let [work, longest] = [0, 0];
  for (const { entry, durations, source } of lanes) {
    const each = durations.typical ?? source.lane.budget.seconds ?? 0;
    work += confirmTrials(plan, entry, confirmation) * each * entry.cores;
    longest = Math.max(longest, each);
  }
  return RESTART_SECONDS + CAUTION * Math.max(work / Math.max(1, slots), longest);
}
