import { type Attempt, type Batch, type BlobSource, messageOf } from "@sweeplab/core";
import { LRUCache } from "lru-cache";
import { Child } from "./child.ts";
import type { Assignment } from "./messages.ts";
import { type Ending, Supervision, unstartable } from "./supervision.ts";

/** The key of the process that all runs share for built-in solvers. */
const BUILT_IN = "built-in";

/** Per slot. With more runs than this at once, their processes are restarted in turn. */
const MAX_PROCESSES = 8;

export interface BatchEnding {
  /** In the batch's order; the trials after them were not run. */
  attempts: Attempt[];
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

/** How much is known about which trial is running, should the process die. */
type Tracking =
  /** Quick trials share a report, so a death cannot be pinned on one of them. */
  | { kind: "shared reports" }
  | { kind: "each trial" }
  /** As for each trial, in a fresh process, after a death at this place in the batch. */
  | { kind: "repeating"; trial: number };

/**
 * Runs one slot's batches in long-lived child processes, replacing one when a trial brings it down. A run's own code
 * gets a process to itself: Node cannot unload a module, and what it imports may have changed by the next run.
 */
export class SolverProcess {
  /** By run, or `BUILT_IN`. */
  private readonly children = new LRUCache<string, Child>({ max: MAX_PROCESSES, dispose: (child) => child.close() });
  private busyKey: string | undefined;
  private latest: Supervision | undefined;

  /** `script` is the program that calls `serveBatches`. */
  constructor(private readonly script: string) {}

  /** The trial that is running, or was last: its place in the batch, and how long ago it began. */
  get current(): { trial: number; seconds: number } {
    return { trial: this.latest?.attempts.length ?? 0, seconds: this.latest?.silentSeconds ?? 0 };
  }

  async run(batch: Batch, control: BatchControl): Promise<BatchEnding> {
    const trials = batch.cells.flatMap(({ configuration, instance, seeds }) =>
      seeds.map((seed) => ({ configuration, instance, seed })),
    );
    const attempts: Attempt[] = [];
    const deadline = control.deadline ?? Infinity;
    let tracking: Tracking = { kind: batch.timeout !== null || trials.length === 1 ? "each trial" : "shared reports" };
    while (attempts.length < trials.length && !control.signal.aborted) {
      const reportsEachTrial = tracking.kind !== "shared reports";
      const ending = await this.assign({ batch, skip: attempts.length, reportsEachTrial, deadline }, attempts, control);
      if (ending.kind === "done") return { attempts, fault: ending.fault, outOfTime: ending.outOfTime };
      // A death is held against a trial only when nothing else can have caused it, or it happens again in a fresh process.
      const isRepeated = tracking.kind === "repeating" && tracking.trial === attempts.length;
      if (reportsEachTrial && (!ending.isDoubtful || isRepeated)) {
        const { status, error } = ending;
        // This process may have been stopped while the trial ran on.
        const seconds = Math.max(this.current.seconds, status === "timeout" ? batch.timeout! : 0);
        attempts.push({ ...trials[attempts.length]!, status, seconds, error });
        break;
      }
      tracking = { kind: "repeating", trial: attempts.length };
    }
    return { attempts };
  }

  /** Ends the idle processes of all other runs, and with them their persistent commands, modules and snapshots. */
  keepOnly(runs: ReadonlySet<string>): void {
    for (const key of [...this.children.keys()]) {
      if (key !== BUILT_IN && key !== this.busyKey && !runs.has(key)) this.children.delete(key);
    }
  }

  close(): void {
    this.children.clear();
  }

  private async assign(assignment: Assignment, attempts: Attempt[], control: BatchControl): Promise<Ending> {
    const key = assignment.batch.solver.code ? assignment.batch.run : BUILT_IN;
    try {
      this.latest = new Supervision(this.childFor(key, control.memoryBytes), assignment, attempts);
    } catch (error) {
      return unstartable(messageOf(error));
    }
    this.busyKey = key;
    const ending = await this.latest.run(control.blobs, control.signal);
    this.busyKey = undefined;
    if (ending.kind === "died" || ending.needsRestart) this.children.delete(key);
    return ending;
  }

  private childFor(key: string, memoryBytes: number): Child {
    const kept = this.children.get(key);
    if (kept && !kept.hasEnded && kept.memoryBytes === memoryBytes) return kept;
    this.children.delete(key);
    const child = new Child(this.script, memoryBytes);
    this.children.set(key, child);
    return child;
  }
}
