import { type Attempt, type Batch, messageOf, type TrialKey } from "@sweeplab/core";
import { LRUCache } from "lru-cache";
import { trialsOf } from "../batch-trials.ts";
import { HostGpus } from "../gpus/host-gpus.ts";
import type { GpuLease } from "../gpus/pool.ts";
import { Child } from "./child.ts";
import { cutoffOf } from "./cutoff.ts";
import type { Assignment } from "./messages.ts";
import { type ContentSource, type Ending, Supervision, unstartable } from "./supervision.ts";
import type { WatchedTrial } from "./watched-trial.ts";

/** The key of the process that all runs share for built-in solvers. */
const BUILT_IN = "built-in";

/** Per slot. With more runs than this at once, their processes are restarted in turn. */
const MAX_PROCESSES = 8;

/** A trial that is quicker has ended before anyone could look at it. */
const SHOWN_AFTER_MS = 200;

export interface SeenTrial extends TrialKey {
  fullSteps: number | undefined;
  watched: WatchedTrial;
}

export interface BatchEnding {
  /** In the batch's order; the trials after them were not run. */
  attempts: Attempt[];
  fault?: string;
  outOfTime?: boolean;
  /** Of the solver process alone, if it finished the batch. */
  cpuSeconds?: number;
}

export interface BatchControl extends ContentSource {
  memoryBytes: number;
  /** Ends the work at once, keeping what has finished. */
  signal: AbortSignal;
  /** Milliseconds since the epoch. */
  deadline?: number;
  /** The batch's GPUs. Without them, a batch that takes any waits for its own, for `gpuWaitMs` at most. */
  lease?: GpuLease | undefined;
  gpuWaitMs?: number;
  /** See hand-over.ts. */
  handOver?: string;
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
  /** By run and variables, or `BUILT_IN`. A process that uses GPUs belongs to its lease instead. */
  private readonly children = new LRUCache<string, Child>({ max: MAX_PROCESSES, dispose: (child) => child.close() });
  private readonly leases = new WeakSet<GpuLease>();
  private hasLeased = false;
  private busyKey: string | undefined;
  private latest: Supervision | undefined;

  /** `script` is the program that calls `serveBatches`. */
  constructor(
    private readonly script: string,
    private readonly gpus = new HostGpus(),
  ) {}

  /** The trial that is running, or was last: its place in the batch, and how long ago it began. */
  get current(): { trial: number; seconds: number } {
    return { trial: this.latest?.attempts.length ?? 0, seconds: this.latest?.silentSeconds ?? 0 };
  }

  /** Whether a trial is running, rather than the process starting or loading. */
  get isSolving(): boolean {
    return this.busyKey !== undefined && this.latest!.isSolving;
  }

  /** The user's trial that is running. */
  look(): SeenTrial | undefined {
    const watched = this.busyKey === undefined ? undefined : this.latest?.look(SHOWN_AFTER_MS);
    if (!watched) return undefined;
    const { batch } = this.latest!.assignment;
    return { ...trialsOf(batch)[watched.index]!.trial, fullSteps: batch.solver.steps, watched };
  }

  async run(batch: Batch, control: BatchControl): Promise<BatchEnding> {
    const { gpus } = batch;
    if (!gpus || control.lease) return this.runTrials(batch, control);
    const shortage = this.gpus.shortageFor(gpus);
    if (shortage) return { attempts: [], fault: `the solver ${shortage}` };
    const { signal, gpuWaitMs } = control;
    const waiting = gpuWaitMs === undefined ? signal : AbortSignal.any([signal, AbortSignal.timeout(gpuWaitMs)]);
    const lease = await this.gpus.pool.acquire({ ...batch, gpus }, waiting);
    if (!lease) return { attempts: [], fault: "other trials are using the GPUs" };
    return this.runTrials(batch, { ...control, lease }).finally(() => this.gpus.pool.release(lease));
  }

  private async runTrials(batch: Batch, control: BatchControl): Promise<BatchEnding> {
    const trials = trialsOf(batch);
    const attempts: Attempt[] = [];
    const deadline = Number.isFinite(control.deadline) ? control.deadline! : null;
    const isTimed = batch.timeout !== null || batch.objective.runtime?.clock !== undefined;
    let tracking: Tracking = { kind: isTimed || trials.length === 1 ? "each trial" : "shared reports" };
    while (attempts.length < trials.length && !control.signal.aborted) {
      const reportsEachTrial = tracking.kind !== "shared reports";
      const ending = await this.assign(
        { batch, skip: attempts.length, reportsEachTrial, deadline, handOver: control.handOver },
        attempts,
        control,
      );
      if (ending.kind === "done") {
        const { fault, outOfTime, cpuSeconds } = ending;
        return { attempts, fault, outOfTime, cpuSeconds };
      }
      // A trial is blamed for a crash only if nothing else can have caused it, or it recurs in a fresh process.
      const isRepeated = tracking.kind === "repeating" && tracking.trial === attempts.length;
      if (reportsEachTrial && (!ending.isDoubtful || isRepeated)) {
        const { status, error, remains } = ending;
        // The worker's clock misses the time for which the worker itself was suspended.
        const seconds = Math.max(this.current.seconds, status === "timeout" ? batch.timeout! : 0);
        const { trial, cell } = trials[attempts.length]!;
        const cause = status === "pruned" ? { atLeast: cutoffOf(batch, cell) } : { error };
        attempts.push({ ...trial, status, seconds, ...cause, ...remains });
        break;
      }
      tracking = { kind: "repeating", trial: attempts.length };
    }
    return { attempts };
  }

  /** Ends the idle processes of all other runs, and with them their persistent commands, modules and snapshots. */
  keepOnly(runs: ReadonlySet<string>): void {
    for (const key of [...this.children.keys()]) {
      if (key !== BUILT_IN && key !== this.busyKey && !runs.has(key.split(" ")[0]!)) this.children.delete(key);
    }
    if (this.hasLeased) this.gpus.pool.endIdle((lease) => this.leases.has(lease) && !runs.has(lease.run));
  }

  close(): void {
    this.keepOnly(new Set());
    this.children.clear();
  }

  private async assign(assignment: Assignment, attempts: Attempt[], control: BatchControl): Promise<Ending> {
    const { batch } = assignment;
    const { lease } = control;
    const variables = this.variablesFor(batch, lease);
    const key = batch.solver.code ? `${batch.run} ${JSON.stringify(variables)}` : BUILT_IN;
    try {
      this.latest = new Supervision(this.childFor(key, variables, control), assignment, attempts);
    } catch (error) {
      return unstartable(messageOf(error));
    }
    this.busyKey = key;
    const ending = await this.latest.run(control, control.signal);
    this.busyKey = undefined;
    if (ending.kind === "died" || ending.needsRestart) this.endChild(key, lease);
    return ending;
  }

  /** A sweep that says nothing of GPUs sees what its worker sees, unless that was given devices to share out. */
  private variablesFor({ solver, gpus }: Batch, lease: GpuLease | undefined): Record<string, string> {
    if (gpus === undefined && this.gpus.named === undefined) return solver.code?.env ?? {};
    return { ...solver.code?.env, CUDA_VISIBLE_DEVICES: lease?.ids.join() ?? "" };
  }

  private childFor(key: string, variables: Record<string, string>, { memoryBytes, lease }: BatchControl): Child {
    if (lease) this.leases.add(lease);
    this.hasLeased ||= lease !== undefined;
    const kept = lease ? lease.child : this.children.get(key);
    if (kept && !kept.hasEnded && kept.memoryBytes === memoryBytes) return kept;
    this.endChild(key, lease);
    const child = new Child(this.script, memoryBytes, variables);
    if (lease) lease.child = child;
    else this.children.set(key, child);
    return child;
  }

  private endChild(key: string, lease: GpuLease | undefined): void {
    this.children.delete(key);
    lease?.child?.close();
    if (lease) lease.child = undefined;
  }
}
