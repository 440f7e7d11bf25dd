import type { Confirmation, Plan } from "@sweeplab/core";
import type { LaneBatcher } from "./dispatch/lane-batcher.ts";
import { confirmTrials } from "./planning/counts.ts";

/** For ending the run and printing its ranking: a fixed part, and a part for each stored trial. */
const REPORT_SECONDS = { fixed: 1, perTrial: 20e-6 };

/** For starting solver processes anew, unless the search took longer to start. */
const RESTART_SECONDS = 1;

/** The expected time of confirming is multiplied by this, since finalists, such as larger models, are often slow. */
const SAFETY_FACTOR = 2;

/** The most of the time that confirming takes from the search: as a precaution, and when it is expected to need it. */
const MOST_RESERVED = { cautious: 0.5, expected: 0.75 };

/** Decides when a stage has to end, for the whole run to end within a given time. */
export class TimeLimit {
  /** `startedAt` is on the clock of `performance.now`. */
  constructor(
    private readonly seconds: number,
    private readonly startedAt: number,
  ) {}

  /** Whether only enough time is left to report on `done` trials, after an expected `confirmSeconds` of confirming. */
  isUp(done: number, confirmSeconds = 0, now = performance.now()): boolean {
    const { seconds } = this;
    const reporting = Math.min(REPORT_SECONDS.fixed + done * REPORT_SECONDS.perTrial, seconds / 4);
    // Without a result there is no finalist to confirm.
    const confirming = done > 0 ? confirmSeconds : 0;
    const reserve = Math.max(
      Math.min(reporting + SAFETY_FACTOR * confirming, MOST_RESERVED.cautious * seconds),
      Math.min(reporting + confirming, MOST_RESERVED.expected * seconds),
    );
    return (now - this.startedAt) / 1000 >= seconds - reserve;
  }
}

/** How fast a stage goes by the clock, which also counts what solvers' own times leave out: queues and a busy host. */
export class Pace {
  /** Until the first results came. */
  startUpSeconds = 0;
  /** Per finished trial since then, on all slots together. */
  secondsPerTrial = 0;
  private first: { ran: number; at: number } | undefined;

  /** Times are in milliseconds. */
  constructor(private readonly startedAt: number) {}

  record(ran: number, now: number): void {
    if (ran === 0) return;
    this.first ??= { ran, at: now };
    this.startUpSeconds = (this.first.at - this.startedAt) / 1000;
    if (ran > this.first.ran) this.secondsPerTrial = (now - this.first.at) / 1000 / (ran - this.first.ran);
  }
}

/** How long confirming the lanes' finalists is expected to take. */
export function secondsToConfirm(
  plan: Plan,
  confirmation: Confirmation,
  lanes: LaneBatcher[],
  slots: number,
  pace: Pace,
): number {
  let [trials, work, longest, searchSlots] = [0, 0, 0, 0];
  const parallel = "parallel" in plan.search && typeof plan.search.parallel === "number" ? plan.search.parallel : slots;
  for (const { entry, durations, source } of lanes) {
    const count = confirmTrials(plan, entry, confirmation);
    const each = durations.typical ?? source.lane.budget.seconds ?? 0;
    trials += count;
    work += count * each * entry.cores;
    longest = Math.max(longest, each);
    searchSlots += parallel * entry.cores;
  }
  // Confirming also fills the slots that the search's `parallel` leaves idle.
  const paced = trials * pace.secondsPerTrial * Math.min(1, searchSlots / Math.max(1, slots));
  const startUp = Math.max(RESTART_SECONDS, pace.startUpSeconds - longest);
  return startUp + Math.max(work / Math.max(1, slots), paced, longest);
}
