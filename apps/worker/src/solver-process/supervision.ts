import { type Attempt, type BlobSource, messageOf, type TrialStatus } from "@sweeplab/core";
import type { Child, ChildEvent } from "./child.ts";
import { diskFaultBehind } from "./disk-fault.ts";
import type { Activity, Assignment } from "./messages.ts";
import { RunningClock, TICK_MS } from "./running-clock.ts";
import { CUTOFF_REACHED, OUT_OF_MEMORY, TIME_LIMIT_REACHED } from "./self-termination.ts";
import { type Pieces, placeFile } from "./solver-files.ts";
import { hostTime } from "./trial-notes.ts";
import { WatchedTrial } from "./watched-trial.ts";

/**
 * The solver process enforces a timeout itself, and loading a solver does not count against it. A process that is
 * silent for this much longer than the timeout is taken to hang.
 */
const EXTRA_SILENT_SECONDS = 60;

/** Signals that come from outside a solver: an operator, a scheduler, or the kernel short of memory. */
const OUTSIDE_SIGNALS: (string | null)[] = ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"];

/** Where instances and solvers' files come from. */
export interface ContentSource {
  blobs: BlobSource;
  /** For solvers' files, where they can be had without holding one whole. */
  pieces?(hash: string): Pieces;
}

/** How a process's work on an assignment ended. */
export type Ending =
  | (Activity & { kind: "done" })
  /** `isDoubtful` says that something other than the trial may have caused it. */
  | { kind: "died"; status: TrialStatus; error: string; isDoubtful: boolean; remains?: Pick<Attempt, "log" | "steps"> };

type State =
  | { kind: "sent" }
  | Exclude<Activity, { kind: "done" }>
  /** We have killed the process, and are reading the messages that it had already sent. */
  | { kind: "killed"; ending: Ending; call?: string };

export const unstartable = (reason: string): Ending => ({
  kind: "done",
  fault: `it cannot start a solver process: ${reason}`,
});

/** The worker's side of one assignment: follows the process's reports until it is done or dead. */
export class Supervision {
  private state: State = { kind: "sent" };
  private readonly clock = new RunningClock();
  private heardAt = 0;
  private readonly assignedAt = hostTime();
  private watched: WatchedTrial | undefined;

  /** Results are appended to `attempts` as they arrive. */
  constructor(
    private readonly child: Child,
    readonly assignment: Assignment,
    readonly attempts: Attempt[],
  ) {}

  /** Since the last report, pauses left out. With a report before each trial, that is how long the trial has run. */
  get silentSeconds(): number {
    return (this.clock.now() - this.heardAt) / 1000;
  }

  /** False while the process starts, or loads a solver or an instance. */
  get isSolving(): boolean {
    return this.state.kind === "solving";
  }

  /** The user's trial that is running, if it has been for `minMs`, with all that it has printed and reported. */
  look(minMs: number): WatchedTrial | undefined {
    this.watched = WatchedTrial.read(this.child, this.watched, this.assignedAt, hostTime() - minMs);
    // The files still show a trial that has ended, until the next begins.
    return this.watched && this.watched.index >= this.attempts.length ? this.watched : undefined;
  }

  async run(source: ContentSource, signal: AbortSignal): Promise<Ending> {
    const interrupt = (): void => this.kill({ kind: "done" });
    const ticking = setInterval(() => this.tick(), TICK_MS);
    signal.addEventListener("abort", interrupt);
    this.child.send({ assignment: JSON.stringify(this.assignment) });
    try {
      for (;;) {
        const event = await this.child.next();
        if (event.kind !== "message") return this.explain(event);
        const finished = JSON.parse(event.attempts) as Attempt[];
        this.attempts.push(...finished);
        if (this.state.kind === "killed") {
          // The trial that seemed to hang has finished after all, and the next one is not to blame.
          if (finished.length > 0 && this.state.ending.kind === "died") this.state.ending = { kind: "done" };
          continue;
        }
        this.heardAt = this.clock.now();
        if (event.activity.kind === "done") return event.activity;
        this.state = event.activity;
        if (event.activity.kind === "needing") await this.supply(source, event.activity);
      }
    } finally {
      clearInterval(ticking);
      signal.removeEventListener("abort", interrupt);
    }
  }

  private async supply(
    { blobs, pieces }: ContentSource,
    { hash, asFile }: Activity & { kind: "needing" },
  ): Promise<void> {
    const { child, assignment } = this;
    async function* fetch(): Pieces {
      yield* pieces?.(hash) ?? [await blobs(hash)];
    }
    try {
      if (asFile) child.send({ file: await placeFile(child.scratch, assignment.batch.run, hash, fetch) });
      else child.send({ blob: await blobs(hash) });
    } catch (error) {
      this.kill({ kind: "done", fault: messageOf(error) });
    }
    this.heardAt = this.clock.now();
    if (this.state.kind === "needing") this.state = { kind: "loading" };
  }

  private tick(): void {
    this.clock.tick();
    const { kind } = this.state;
    const seconds = (this.assignment.batch.timeout ?? Infinity) + EXTRA_SILENT_SECONDS;
    if ((kind !== "loading" && kind !== "solving") || this.silentSeconds < seconds) return;
    // A process misses its own time limit only if it is suspended. The solver may not have done that, so it is retried.
    this.kill(timedOut(seconds, kind === "solving"));
  }

  private kill(ending: Ending): void {
    if (this.state.kind !== "killed") this.state = { kind: "killed", ending, call: this.call };
    this.child.kill();
  }

  private get call(): string | undefined {
    return "call" in this.state ? this.state.call : undefined;
  }

  private explain(event: Exclude<ChildEvent, { kind: "message" }>): Ending {
    const ending = this.state.kind === "killed" ? this.state.ending : this.explainExit(event);
    if (ending.kind === "done") return ending;
    const error = this.child.describeDeath(ending.error, this.call);
    const fault = this.assignment.batch.solver.code && diskFaultBehind(error, this.child.outputs);
    return fault ? { kind: "done", fault } : { ...ending, error, remains: this.look(0)?.remains() };
  }

  private explainExit(event: Exclude<ChildEvent, { kind: "message" }>): Ending {
    if (event.kind === "unstartable") return unstartable(event.reason);
    const { reason, lastErrors, hasReported, hasFinishedTrial } = this.child;
    if (!hasReported) return unstartable(reason || lastErrors || `it got ${event.signal}`);
    if (reason === CUTOFF_REACHED) return { kind: "died", status: "pruned", error: reason, isDoubtful: false };
    if (reason === TIME_LIMIT_REACHED) return timedOut(this.assignment.batch.timeout!, false);
    const cause =
      reason || (lastErrors.includes("heap out of memory") ? `${OUT_OF_MEMORY}: the JavaScript heap is full` : "");
    const exit = event.signal
      ? `was ended by ${event.signal}`
      : `exited with status ${event.code} before the solver answered`;
    // An earlier trial may have filled the memory, or left a timer that throws.
    const isDoubtful = hasFinishedTrial || (!cause && OUTSIDE_SIGNALS.includes(event.signal));
    return { kind: "died", status: "failed", error: cause || `the solver process ${exit}`, isDoubtful };
  }
}

function timedOut(seconds: number, isDoubtful: boolean): Ending {
  return { kind: "died", status: "timeout", error: `timed out after ${seconds} s`, isDoubtful };
}
