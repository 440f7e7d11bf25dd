import { checkVersions, Run, type RunSettings, type TimeLimit } from "@sweeplab/coordinator";
import { hasUserCode, parseShard, shardText } from "@sweeplab/core";
import type { Broker } from "@sweeplab/queue";
import type { Revision, Store } from "@sweeplab/store";
import type { Worker } from "@sweeplab/worker";
import type { BorrowedWorkers } from "../borrowing/borrowed-workers.ts";
import { catalog } from "../catalog.ts";
import { createWorker, megabytesToBytes } from "./local-worker.ts";
import type { RunOptions, RunSummary } from "./run.ts";

/** Without Redis no other worker can step in for a host that cannot run trials. */
const MAX_OWN_FAULTS = 3;

export interface RevisionOptions extends RunOptions, Pick<RunSettings, "storedBefore"> {
  cores: number;
  /** Search no further, and confirm the present finalists. */
  confirmOnly: boolean;
  timeLimit?: TimeLimit | undefined;
  /** A worker that serves other runs too. */
  sharedWorker?: Worker;
  borrowed?: BorrowedWorkers | undefined;
}

export type RevisionSummary = Omit<RunSummary, "seconds">;

/** Runs a stored revision through an open broker, with a worker of its own unless `cores` is 0. Hold the sweep's lock. */
export async function runRevision(
  store: Store,
  revision: Revision,
  broker: Broker,
  options: RevisionOptions,
): Promise<RevisionSummary> {
  const { confirmOnly, storedBefore, timeLimit, borrowed, signal = new AbortController().signal } = options;
  checkVersions(revision, catalog);
  const shard = options.shard === undefined || confirmOnly ? undefined : parseShard(options.shard);
  const run = new Run(store, revision, broker, {
    shard,
    confirmOnly,
    storedBefore,
    timeLimit,
    pendingWorkers: borrowed?.pending,
    onWork: borrowed?.start,
    onProgress(progress) {
      borrowed?.follow(progress);
      options.onProgress?.(progress);
    },
  });
  await driveWithWorker(run, store, revision, broker, { ...options, signal });
  if (run.owesConfirmation && !signal.aborted) {
    // Confirming is a run of its own, so that the search's running trials have freed their slots.
    await run.end("interrupted");
    return runRevision(store, revision, broker, { ...options, confirmOnly: true, storedBefore: run.storedBefore });
  }
  const state = signal.aborted ? stateFor(signal.reason) : "finished";
  const { planned, done, ran, failed, pruned, postponed, givenUp } = await run.end(state);
  const counts = { planned, reused: done - ran, ran, failed, pruned, postponed };
  return {
    sweep: revision.sweep,
    revision: revision.number,
    ...(shard && { shard: shardText(shard) }),
    state,
    ...counts,
    givenUp,
  };
}

async function driveWithWorker(
  run: Run,
  store: Store,
  revision: Revision,
  broker: Broker,
  { cores, gpus, memory, redis, sharedWorker, signal }: RevisionOptions & { signal: AbortSignal },
): Promise<void> {
  const own = {
    cores,
    gpus,
    memoryBytes: megabytesToBytes(memory),
    // Someone else who can write to the Redis gains nothing from a sweep that brings no code.
    allowCode: hasUserCode(revision.plan),
    maxFaults: redis === undefined ? MAX_OWN_FAULTS : undefined,
    onlyQueue: run.queueName,
    database: store,
  };
  // Whatever it would say about the queue or the database, the coordinator says too.
  const worker = cores > 0 ? createWorker(broker, { ...own, log: () => {} }) : undefined;
  const workerFailure = new AbortController();
  const working = worker?.run().catch((error: unknown) => workerFailure.abort(error));
  signal.addEventListener("abort", () => worker?.stop(0));

  const [driven] = await Promise.allSettled([run.drive(AbortSignal.any([signal, workerFailure.signal]))]);
  worker?.stop(0);
  await working;
  await sharedWorker?.withdraw(run.queueName);
  if (driven.status === "fulfilled" && !workerFailure.signal.aborted) return;
  await run.abandon();
  throw driven.status === "rejected" ? driven.reason : workerFailure.signal.reason;
}

const stateFor = (reason: unknown): RunSummary["state"] =>
  reason === "paused" || reason === "cancelled" ? reason : "interrupted";
