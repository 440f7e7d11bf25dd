// Turns successive views of a trial's log into what is new in each, wherever those views come from.
import { setTimeout } from "node:timers/promises";
import { STREAMS, type Stream, type TrialLog, textFrom } from "@sweeplab/core";

const FOLLOW_MS = 200;

export type LogEvent =
  /** Whole lines. */
  | { kind: "output"; stream: Stream; text: string }
  /** The line that is still being printed. It replaces the one before, and comes as `output` when it is complete. */
  | { kind: "unfinished"; stream: Stream; text: string }
  | ({ kind: "step" } & TrialLog["steps"][number])
  /** The trial runs afresh, as after its worker was lost. Its output starts over. */
  | { kind: "restart"; worker: string }
  /** The last event, with the state in which the trial was last seen. */
  | ({ kind: "end" } & Pick<TrialLog, "state" | "trial" | "status" | "worker" | "isWanted">);

export interface FollowOptions {
  /** Keep going until the trial is stored, or its sweep no longer runs. */
  follow?: boolean;
  /** Ends following. */
  signal?: AbortSignal;
}

export async function* logEvents(
  read: () => Promise<TrialLog>,
  { follow, signal }: FollowOptions,
): AsyncGenerator<LogEvent> {
  let shown: Shown | undefined;
  for (; ; await setTimeout(FOLLOW_MS)) {
    let log = await read();
    // A trial that runs again and is out of sight for a moment shows as its earlier attempt, which is not what we follow.
    if (log.state === "finished" && log.trial === shown?.earlierTrial)
      log = { ...log, state: "missing", trial: null, status: null };
    if (log.state !== "missing") {
      if (shown && !shown.isOf(log)) {
        yield { kind: "restart", worker: log.worker! };
        shown = undefined;
      }
      shown ??= new Shown(log);
      yield* shown.advanceTo(log);
    }
    const { state, trial, status, worker, isWanted } = log;
    if (follow && !signal?.aborted && state !== "finished" && isWanted) continue;
    yield { kind: "end", state, trial: state === "finished" ? trial : null, status, worker, isWanted };
    return;
  }
}

/** How much of one execution of a trial has been passed on. */
class Shown {
  readonly earlierTrial: number | null;
  private readonly execution: number | null;
  private readonly lines = { stdout: 0, stderr: 0 };
  private readonly unfinished = { stdout: "", stderr: "" };
  private lastStep: TrialLog["steps"][number] | undefined;

  constructor({ execution, trial }: TrialLog) {
    this.execution = execution;
    this.earlierTrial = trial;
  }

  /** A stored trial that printed nothing does not say which execution it was. */
  isOf({ execution }: TrialLog): boolean {
    return execution === null || execution === this.execution;
  }

  *advanceTo(log: TrialLog): Generator<LogEvent> {
    for (const stream of STREAMS) {
      const text = textFrom(log[stream], this.lines[stream]);
      if (text === "") continue;
      this.lines[stream] = log[stream].at(-1)!.to;
      this.unfinished[stream] = "";
      yield { kind: "output", stream, text };
    }
    for (const step of log.steps) {
      const last = this.lastStep;
      // A second report of a step adds metrics to it.
      if (
        last &&
        (step.step < last.step ||
          (step.step === last.step && JSON.stringify(step.metrics) === JSON.stringify(last.metrics)))
      )
        continue;
      this.lastStep = step;
      yield { kind: "step", ...step };
    }
    for (const stream of STREAMS) {
      const text = log.unfinished[stream];
      if (text !== this.unfinished[stream]) yield { kind: "unfinished", stream, text };
      this.unfinished[stream] = text;
    }
  }
}
