import { type Batch, type BlobSource, messageOf, type Result, type TrialStatus } from "@sweeplab/core";
import { Child, type ChildEvent } from "./child.ts";
import { OUT_OF_MEMORY } from "./give-up.ts";

/** Starting a process and loading a solver do not count against a trial's timeout, but cannot take for ever. */
const LOADING_SECONDS = 60;

/** Signals that come from outside a solver: an operator, a scheduler, or the kernel short of memory. */
const OUTSIDE_SIGNALS: (string | null)[] = ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"];

export interface BatchOutcome {
  /** In the batch's order; the trials after them were not run. */
  results: Result[];
  fault?: string;
  outOfTime?: boolean;
}

export interface BatchControl {
  blobs: BlobSource;
  memoryBytes: number;
  /** Ends the work at once, keeping what has finished. */
  signal: AbortSignal;
  /** Milliseconds since the epoch. */
  deadline?: number;
}

/** How a process's work on a batch ended. */
type Ending =
  | { kind: "done"; fault?: string; outOfTime?: boolean }
  | { kind: "died"; status: TrialStatus; error: string; isDoubtful: boolean };

/** Runs batches in a long-lived child process, replacing it when a trial brings it down. */
export class SolverProcess {
  /** The trial in hand: its place in the batch, and when it began by `performance.now`. */
  current = { trial: 0, since: 0 };
  private child: Child | undefined;

  /** `script` is the program that calls `serveBatches`. */
  constructor(private readonly script: string) {}

  async run(batch: Batch, control: BatchControl): Promise<BatchOutcome> {
    const trials = batch.cells.flatMap(({ configuration, instance, seeds }) =>
      seeds.map((seed) => ({ configuration, instance, seed })),
    );
    const results: Result[] = [];
    let careful = batch.timeout !== null || trials.length === 1;
    let suspect = -1;
    while (results.length < trials.length && !control.signal.aborted) {
      const ending = await this.assign(batch, results, careful, control);
      if (ending.kind === "done") return { results, fault: ending.fault, outOfTime: ending.outOfTime };
      // A death is held against a trial only when nothing else can have caused it, or it happens again in a fresh process.
      if (careful && (!ending.isDoubtful || suspect === results.length)) {
        const seconds = (performance.now() - this.current.since) / 1000;
        results.push({ ...trials[results.length]!, status: ending.status, seconds, error: ending.error });
        break;
      }
      suspect = results.length;
      careful = true;
    }
    return { results };
  }

  close(): void {
    this.child?.close();
    this.child = undefined;
  }

  private async assign(batch: Batch, results: Result[], careful: boolean, control: BatchControl): Promise<Ending> {
    if (this.child?.hasEnded || this.child?.memoryBytes !== control.memoryBytes) this.close();
    try {
      this.child ??= new Child(this.script, control.memoryBytes);
    } catch (error) {
      return unstartable(messageOf(error));
    }
    const { child } = this;
    /** Set when it is we who end the process. */
    let verdict: Ending | undefined;
    const end = (ending: Ending): void => {
      verdict ??= ending;
      child.kill();
    };
    const interrupt = (): void => end({ kind: "done" });
    let timer: NodeJS.Timeout | undefined;
    const allow = (seconds: number): void => {
      const error = `timed out after ${seconds} s`;
      timer = setTimeout(end, seconds * 1000, { kind: "died", status: "timeout", error, isDoubtful: false });
    };

    control.signal.addEventListener("abort", interrupt);
    let call: string | undefined;
    this.current = { trial: results.length, since: performance.now() };
    child.send({ assignment: { batch, skip: results.length, careful, deadline: control.deadline ?? Infinity } });
    try {
      for (;;) {
        const event = await child.next();
        clearTimeout(timer);
        if (event.kind !== "message") {
          const ending = verdict ?? explain(event, child);
          return ending.kind === "done" ? ending : { ...ending, error: child.describeDeath(ending.error, call) };
        }
        const finished = JSON.parse(event.results) as Result[];
        results.push(...finished);
        // A trial that finished just as its time ran out keeps its result, and the next one is not to blame.
        if (verdict?.kind === "died" && finished.length > 0) verdict = { kind: "done" };
        if (verdict) continue;
        this.current = { trial: results.length, since: performance.now() };
        const { activity } = event;
        if (activity.kind === "done") {
          if (activity.isSpoilt) this.close();
          return activity;
        }
        call = activity.kind === "solving" ? activity.call : undefined;
        if (activity.kind === "needing") {
          await control.blobs(activity.hash).then(
            (blob) => child.send({ blob }),
            (error: unknown) => end({ kind: "done", fault: messageOf(error) }),
          );
        }
        if (batch.timeout !== null)
          allow(activity.kind === "solving" ? batch.timeout : batch.timeout + LOADING_SECONDS);
      }
    } finally {
      control.signal.removeEventListener("abort", interrupt);
    }
  }
}

const unstartable = (reason: string): Ending => ({
  kind: "done",
  fault: `it cannot start a solver process: ${reason}`,
});

function explain(event: Exclude<ChildEvent, { kind: "message" }>, child: Child): Ending {
  if (event.kind === "unstartable") return unstartable(event.reason);
  const { reason, lastErrors } = child;
  if (!child.hasSpoken) return unstartable(reason || lastErrors || `it got ${event.signal}`);
  const cause =
    reason || (lastErrors.includes("heap out of memory") ? `${OUT_OF_MEMORY}: the JavaScript heap is full` : "");
  const exit = event.signal
    ? `was ended by ${event.signal}`
    : `exited with status ${event.code} before the solver answered`;
  // An earlier trial may have filled the memory, or left a timer that throws.
  const isDoubtful = child.isUsed || (!cause && OUTSIDE_SIGNALS.includes(event.signal));
  return { kind: "died", status: "failed", error: cause || `the solver process ${exit}`, isDoubtful };
}
