import { type Attempt, type Batch, type Cell, type RunTime, ServiceError } from "@sweeplab/core";
import { CAN_FOLLOW_DESCENDANTS, descendantsCpuMs, ownCpuMs, type ProcessTree } from "@sweeplab/processes";
import type { RunningClock } from "./running-clock.ts";
import { TimeLimit } from "./time-limit.ts";

/** The run time that a trial of this cell may take; undefined unless the objective is one. */
export function cutoffOf({ objective: { runtime } }: Batch, { limit }: Pick<Cell, "limit">): number | undefined {
  return runtime && Math.min(runtime.cutoff, limit?.cutoff ?? Infinity);
}

/** All that is known of a trial that reached its cutoff is that it takes at least so long. */
export function withCutoff(attempt: Attempt, cutoff: number): Attempt {
  const { configuration, instance, seed, seconds, value } = attempt;
  if (value === undefined || value < cutoff) return attempt;
  return { configuration, instance, seed, status: "pruned", seconds, atLeast: value };
}

/** Measures run times, and limits them. The main thread sets the limits, and the watchdog enforces them. */
export class CutoffClocks {
  private readonly limits: Record<"wall" | "commandCpu" | "moduleCpu", TimeLimit>;

  constructor(clock: RunningClock, tree: ProcessTree, memory: SharedArrayBuffer[] = []) {
    this.limits = {
      wall: new TimeLimit(clock, memory[0]),
      commandCpu: new TimeLimit({ now: () => descendantsCpuMs(tree) }, memory[1]),
      moduleCpu: new TimeLimit({ now: () => descendantsCpuMs(tree) + ownCpuMs() }, memory[2]),
    };
  }

  get memory(): SharedArrayBuffer[] {
    return Object.values(this.limits).map(({ memory }) => memory);
  }

  /** This process's own work counts only for a solver that runs inside it. */
  limitFor(clock: NonNullable<RunTime["clock"]>, isInProcess: boolean): TimeLimit {
    if (clock === "wall") return this.limits.wall;
    if (!CAN_FOLLOW_DESCENDANTS)
      throw new ServiceError("it cannot measure CPU time, which takes Linux; use runtime: wall");
    return isInProcess ? this.limits.moduleCpu : this.limits.commandCpu;
  }

  /** True when the trial has reached its cutoff, and the caller has to end it. */
  expireIfDue(): boolean {
    return Object.values(this.limits).some((limit) => limit.expireIfDue());
  }
}
