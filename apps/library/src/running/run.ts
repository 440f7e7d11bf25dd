import { checkHost, checkVersions, Run, register } from "@sweeplab/coordinator";
import { hasUserCode, InputError, type Progress, type RunState } from "@sweeplab/core";
import type { Broker } from "@sweeplab/queue";
import { findRevision, latestRevision, lockSweep, type Revision, Store } from "@sweeplab/store";
import { checkPrograms } from "@sweeplab/user-solvers";
import type { Worker } from "@sweeplab/worker";
import { catalog } from "../catalog.ts";
import { DEFAULT_DATABASE, defaultCores } from "../defaults.ts";
import { checkSomeoneWorks, openBroker } from "./broker.ts";
import { bytesOf, createWorker } from "./local-worker.ts";
import { checkResources } from "./options.ts";
import { draftOf, type Sweep } from "./source.ts";

/** Without Redis no other worker can step in for a host that cannot run trials. */
const MAX_OWN_FAULTS = 3;

export interface RunOptions {
  /** Default: sweeplab.db. */
  db?: string;
  /** A Redis URL, through which workers on other hosts join in. */
  redis?: string;
  /** Solver processes on this host. Default: the CPUs allotted. 0 leaves the work to workers. */
  cores?: number;
  /** Megabytes per solver process on this host. */
  memory?: number;
  retryFailed?: boolean;
  /** Stops the run, keeping every finished trial. The reason "paused" or "cancelled" becomes its state. */
  signal?: AbortSignal;
  /** Called about four times a second. */
  onProgress?(progress: Progress): void;
  /** Things worth telling the user, such as a new revision or what a reader repaired. */
  log?(line: string): void;
}

export interface RunSummary {
  sweep: string;
  revision: number;
  state: Exclude<RunState, "running">;
  planned: number;
  /** Trials that were stored already, and those run now. They fall short of `planned` only if the run was cut short. */
  reused: number;
  ran: number;
  /** Of all the sweep's trials, reused ones included. */
  failed: number;
  seconds: number;
  /** Solvers stopped early and trials left missing, each with its cause. */
  givenUp: string[];
}

/** Runs the trials of a sweep that the database lacks. */
export async function runSweep(sweep: Sweep, options: RunOptions = {}): Promise<RunSummary> {
  const draft = await draftOf(sweep);
  if (options.cores !== 0) checkPrograms(draft.plan.entries);
  return withSweep(
    { ...options, cores: options.cores ?? draft.cores },
    { create: true, confirm: false },
    () => draft.name,
    async (store) => {
      for (const note of draft.notes) options.log?.(note);
      const { revision, isNew } = await register(store, draft, options.retryFailed ?? false);
      // Instances can be large, and from here on they are read from the database.
      draft.instances.length = 0;
      if (isNew && revision.number > 1) options.log?.(`starting revision ${revision.number} of "${draft.name}"`);
      return revision;
    },
  );
}

/** Reruns a stored sweep's finalists on fresh seeds and on its held-out instances, finishing its search first. */
export function confirmSweep(name: string, options: RunOptions = {}): Promise<RunSummary> {
  const sweepOf = (store: Store): string => findRevision(store, name).sweep;
  return withSweep(options, { create: false, confirm: true }, sweepOf, async (store) => {
    const revision = findRevision(store, name);
    if (revision.id === latestRevision(store, revision.sweep)?.id) return revision;
    throw new InputError(`${name} has been replaced by a later revision; run its sweep file again to confirm it`);
  });
}

async function withSweep(
  options: RunOptions,
  { create, confirm }: { create: boolean; confirm: boolean },
  sweepOf: (store: Store) => string,
  revisionOf: (store: Store) => Promise<Revision>,
): Promise<RunSummary> {
  const { db = DEFAULT_DATABASE, redis, cores = defaultCores() } = options;
  checkResources(options, 0);
  checkSomeoneWorks(cores, redis);
  const startedAt = performance.now();
  const cleanUp: (() => unknown)[] = [];
  try {
    const broker = await openBroker(redis);
    cleanUp.push(() => broker.close());
    const store = Store.open(db, { create });
    cleanUp.push(() => store.close());
    const lock = lockSweep(store, sweepOf(store));
    cleanUp.push(() => lock.release());
    checkHost(store);
    const summary = await runRevision(store, await revisionOf(store), broker, { ...options, cores, confirm });
    return { ...summary, seconds: (performance.now() - startedAt) / 1000 };
  } finally {
    for (const step of cleanUp.reverse()) await step();
  }
}

/** Runs a stored revision through an open broker, with a worker of its own unless `cores` is 0. Hold the sweep's lock. */
export async function runRevision(
  store: Store,
  revision: Revision,
  broker: Broker,
  options: RunOptions & { cores: number; confirm: boolean; sharedWorker?: Worker },
): Promise<Omit<RunSummary, "seconds">> {
  const { cores, confirm, retryFailed = false, onProgress, signal = new AbortController().signal } = options;
  checkVersions(revision, catalog);
  const run = new Run(store, revision, broker, { retryFailed, confirm, onProgress });
  const own = {
    cores,
    memoryBytes: bytesOf(options.memory),
    // Someone else who can write to the Redis gains nothing from a sweep that brings no code.
    allowCode: hasUserCode(revision.plan),
    maxFaults: options.redis === undefined ? MAX_OWN_FAULTS : undefined,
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
  await options.sharedWorker?.withdraw(run.queueName);
  if (driven.status === "rejected" || workerFailure.signal.aborted) {
    await run.abandon();
    throw driven.status === "rejected" ? driven.reason : workerFailure.signal.reason;
  }
  const state = signal.aborted ? stateFor(signal.reason) : "finished";
  const { planned, done, failed, givenUp } = await run.end(state);
  const ran = Math.min(run.ran, done);
  return { sweep: revision.sweep, revision: revision.number, state, planned, reused: done - ran, ran, failed, givenUp };
}

const stateFor = (reason: unknown): RunSummary["state"] =>
  reason === "paused" || reason === "cancelled" ? reason : "interrupted";
