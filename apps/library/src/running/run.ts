import { checkHost, type Draft, register, SIZE_KEYS, type Size, TimeLimit } from "@sweeplab/coordinator";
import { InputError, noteDiscarded, type Progress, type RunState } from "@sweeplab/core";
import type { Broker } from "@sweeplab/queue";
import { closeKilledRun, findRevision, lockSweep, type Revision, Store } from "@sweeplab/store";
import { BorrowedWorkers } from "../borrowing/borrowed-workers.ts";
import { PrivateRedis } from "../borrowing/private-redis.ts";
import { checkSomeoneWorks, type OtherHostOptions, workerSourcesOf } from "../borrowing/sources.ts";
import { DEFAULT_DATABASE } from "../defaults.ts";
import { type CheckOptions, ReuseCheck } from "../reuse/review/reuse-check.ts";
import { openBroker } from "./broker.ts";
import { checkPlanCanRun } from "./check-plan.ts";
import { checkSideBySide, usualCores } from "./cores.ts";
import { checkGpus } from "./gpus.ts";
import { checkResources, checkReuseOptions } from "./options.ts";
import { checkOptionsOf, runChecked } from "./run-checked.ts";
import { explainTakenDatabase, shardOf } from "./shard.ts";
import { draftOf, type Sweep } from "./source.ts";
import { prepareStoredRun, type StoredRun } from "./stored-run.ts";

export interface RunOptions extends OtherHostOptions {
  /** Default: sweeplab.db. */
  db?: string;
  /** Solver processes on this host. Default: the CPUs allotted. 0 leaves the work to workers. */
  cores?: number;
  /** The GPUs that trials on this host share out, as in `[0, 1]` or "0,1". Default: those allotted. */
  gpus?: string | readonly (string | number)[];
  /** Megabytes per solver process on this host. */
  memory?: number;
  retryFailed?: boolean;
  /** "I/N": runs only share I of N, from 1, and leaves confirming for after `mergeDatabases`. */
  shard?: string;
  /** Starts the sweep over. Its earlier results stay in the `history` view, and with other sweeps. */
  fresh?: boolean;
  /** Accepts stored results although something that their solver uses has changed. Later runs remember that. */
  reuse?: boolean;
  /** Seconds. Ends the search in time to confirm its present finalists; a later run carries it on. */
  maxTime?: number;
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
  /** "I/N" when the counts are those of one shard. */
  shard?: string;
  state: Exclude<RunState, "running">;
  planned: number;
  /** Trials that were stored already, and those run now. They fall short of `planned` only if the run was cut short. */
  reused: number;
  ran: number;
  /** Of all the sweep's trials, reused ones included. */
  failed: number;
  /** Stopped early by the search, which is no failure. */
  pruned: number;
  /** Trials left for a later run on purpose, because of `maxTime` or by `confirmSweep`. */
  postponed: number;
  seconds: number;
  /** Solvers stopped early and trials left missing, each with its cause. */
  givenUp: string[];
}

/** Runs the trials of a sweep that the database lacks. */
export async function runSweep(sweep: Sweep, options: RunOptions = {}): Promise<RunSummary> {
  const startedAt = performance.now();
  const draft = await draftOf(sweep);
  const shard = shardOf(draft.plan, options);
  checkPlanCanRun(draft.plan, options);
  if (String(options.gpus ?? "none") !== "none" && draft.plan.entries.every(({ gpus }) => gpus === undefined)) {
    draft.notes.push("no entry asks for a GPU, so no trial will see one; add gpus: 1 to the entries that need it");
  }
  return withSweep(
    options,
    { create: true, confirmOnly: false, startedAt },
    () => ({ sweep: draft.name, plan: draft.plan }),
    async (store, broker, checkOptions) => {
      for (const note of draft.notes) options.log?.(note);
      const check = await ReuseCheck.ofDraft(store, broker, draft, checkOptions);
      const { revision, notes } = await register(store, draft, options.retryFailed ?? false, shard !== undefined);
      noteDiscarded(dropContent(draft));
      for (const note of notes) options.log?.(note);
      return { revision, check };
    },
  ).catch((error: unknown) => {
    throw shard ? explainTakenDatabase(error, options.db ?? DEFAULT_DATABASE, shard) : error;
  });
}

/** Instances and solvers' files can be large, and once registered they are read from the database. Gives their bytes. */
function dropContent({ instances, solverFiles, sources }: Draft): number {
  const contents = [...instances.splice(0).map(({ content }) => content), ...solverFiles.values()];
  solverFiles.clear();
  sources?.contents.clear();
  return contents.reduce((sum, { length }) => sum + length, 0);
}

/** Reruns a stored sweep's present finalists on fresh seeds and on its held-out instances. It searches no further. */
export function confirmSweep(name: string, options: Omit<RunOptions, "fresh" | "shard"> = {}): Promise<RunSummary> {
  return runStored(name, { confirmOnly: true }, options);
}

/** One new total, for the key that the sweep file has: a search's `trials` or `spend`, or a grid's `seeds`. */
export type NewTotal = Partial<Record<Size["key"], number>>;

/** Runs more trials of a stored sweep, as its next revision. It needs no sweep file, and updates the stored text. */
export async function extendSweep(name: string, options: Omit<RunOptions, "fresh"> & NewTotal): Promise<RunSummary> {
  return runStored(name, { size: sizeIn(options), retryFailed: options.retryFailed }, options);
}

/** Runs a stored sweep's failed trials again, and those that it still lacks. It needs no sweep file. */
export function retrySweep(name: string, options: Omit<RunOptions, "fresh"> = {}): Promise<RunSummary> {
  return runStored(name, { retryFailed: true }, options);
}

export function sizeIn(totals: NewTotal): Size {
  const [key, other] = SIZE_KEYS.filter((one) => totals[one] !== undefined);
  if (key && !other) return { key, total: totals[key]! };
  throw new InputError("give one new total: trials or spend for a search, or seeds for a grid");
}

function runStored(name: string, run: StoredRun, options: RunOptions): Promise<RunSummary> {
  return withSweep(
    options,
    { create: false, confirmOnly: run.confirmOnly ?? false, startedAt: performance.now() },
    (store) => findRevision(store, name),
    (store, broker, checkOptions) => {
      checkGpus(findRevision(store, name).plan.entries, options);
      return prepareStoredRun(store, broker, name, run, checkOptions);
    },
  );
}

/** Opens the queue and the database, locks the sweep, borrows workers if asked to, and runs the revision that `prepare` gives. */
export async function withSweep(
  options: RunOptions,
  { create, confirmOnly, startedAt }: { create: boolean; confirmOnly: boolean; startedAt: number },
  targetOf: (store: Store) => Pick<Revision, "sweep" | "plan">,
  prepare: (store: Store, broker: Broker, options: CheckOptions) => Promise<{ revision: Revision; check?: ReuseCheck }>,
): Promise<RunSummary> {
  checkResources(options, 0);
  checkReuseOptions(options);
  const sources = await workerSourcesOf(options);
  const isHostSpared = sources.some(({ sparesThisHost }) => sparesThisHost);
  const { db = DEFAULT_DATABASE, log = () => {} } = options;
  if (options.cores !== undefined) checkSomeoneWorks(options.cores, options);
  const timeLimit = options.maxTime === undefined ? undefined : new TimeLimit(options.maxTime, startedAt);
  const cleanUp: (() => unknown)[] = [];
  let sweep: string | undefined;
  try {
    const isRedisPrivate = sources.length > 0 && options.redis === undefined;
    const isOpenToNetwork = sources.some(({ needsOpenPort }) => needsOpenPort);
    const privateRedis = isRedisPrivate ? await PrivateRedis.start({ isOpenToNetwork }) : undefined;
    cleanUp.push(() => privateRedis?.stop());
    const redis = privateRedis?.url ?? options.redis;
    const opened = await openBroker(redis);
    cleanUp.push(() => opened.close());
    const store = Store.open(db, { create });
    cleanUp.push(() => store.close());
    const target = targetOf(store);
    sweep = target.sweep;
    checkSideBySide(target.plan, options);
    const cores = options.cores ?? (isHostSpared ? 0 : usualCores(target.plan, log));
    const lock = lockSweep(store, sweep);
    cleanUp.push(() => lock.release());
    checkHost(store);
    closeKilledRun(store, sweep);

    const about = { sweep, plan: target.plan, database: store.path, hasOwnCores: cores > 0, log };
    const borrowed = sources.length > 0 ? new BorrowedWorkers(sources, opened, { ...about, redis: redis! }) : undefined;
    cleanUp.push(() => borrowed?.stop());
    const broker = borrowed?.broker ?? opened;
    const signal = AbortSignal.any([options.signal, borrowed?.failure].filter((one) => one !== undefined));
    const settings = { ...options, redis, cores, signal, borrowed };
    const { revision, check } = await prepare(store, broker, checkOptionsOf(settings));
    const summary = await runChecked(store, revision, broker, { ...settings, confirmOnly, timeLimit, check });
    borrowed?.failure.throwIfAborted();
    return { ...summary, seconds: (performance.now() - startedAt) / 1000 };
  } catch (error) {
    // Interrupted while reading the files that it names, before anything was planned.
    if (!options.signal?.aborted || sweep === undefined || error !== options.signal.reason) throw error;
    const counts = { planned: 0, reused: 0, ran: 0, failed: 0, pruned: 0, postponed: 0, givenUp: [] };
    return { sweep, revision: 0, state: "interrupted", ...counts, seconds: (performance.now() - startedAt) / 1000 };
  } finally {
    await undoAll(cleanUp);
  }
}

/** Runs the steps from last to first. One that throws does not keep the others from running. */
async function undoAll(steps: (() => unknown)[]): Promise<void> {
  try {
    await steps.pop()?.();
  } finally {
    if (steps.length > 0) await undoAll(steps);
  }
}
