import { isDeepStrictEqual } from "node:util";
import { checkHost, TimeLimit } from "@sweeplab/coordinator";
import { InputError, messageOf } from "@sweeplab/core";
import {
  checkOptionsOf,
  checkSomeoneWorks,
  createWorker,
  megabytesToBytes,
  openBroker,
  prepareStoredRun,
  runChecked,
  type StoredRun,
} from "@sweeplab/library/internal";
import { type Broker, type Presence, QueueUnavailable } from "@sweeplab/queue";
import * as stored from "@sweeplab/store";
import type { Worker } from "@sweeplab/worker";
import { Refusal, stillRunning } from "../refusal.ts";
import { checkRunnable } from "../runnable.ts";

export interface SupervisorOptions {
  db: string;
  redis?: string;
  cores: number;
  /** Ids with commas between them; default: those allotted. */
  gpus?: string;
  /** Megabytes per solver process. */
  memory?: number;
  allowCode: boolean;
}

export interface SupervisorState {
  running: string[];
  /** Why a sweep's run broke off, by its name. */
  faults: [sweep: string, message: string][];
  workers: Presence[];
  /** Why the queue cannot be reached. */
  trouble?: string;
}

export interface StartOptions {
  maxTime?: number | undefined;
  reuse?: boolean;
  /** What to do besides running the missing trials. */
  change?: StoredRun;
}

interface ActiveRun {
  /** 0 while its stored results are being reviewed. */
  revision: number;
  change: StoredRun | undefined;
  controller: AbortController;
  /** Resolves at its first progress, or its end. */
  started: Promise<void>;
  ended: Promise<void>;
}

/** Runs any number of sweeps through one broker, with one worker that takes turns among them. */
export class Supervisor {
  private readonly runs = new Map<string, ActiveRun>();
  private readonly faults = new Map<string, string>();
  private readonly worker: Worker | undefined;
  private readonly working: Promise<void> | undefined;

  private constructor(
    private readonly options: SupervisorOptions,
    private readonly store: stored.Store,
    private readonly lock: { release(): void },
    private readonly broker: Broker,
    private readonly log: (line: string) => void,
  ) {
    const { cores, gpus, memory, allowCode } = options;
    const settings = { cores, gpus, allowCode, memoryBytes: megabytesToBytes(memory), database: store, log };
    this.worker = cores > 0 ? createWorker(broker, settings) : undefined;
    this.working = this.worker?.run();
  }

  static async open(options: SupervisorOptions, log: (line: string) => void): Promise<Supervisor> {
    checkSomeoneWorks(options.cores, options);
    const broker = await openBroker(options.redis);
    const store = stored.Store.open(options.db, { create: true });
    checkHost(store);
    return new Supervisor(options, store, stored.lockService(store), broker, log);
  }

  /**
   * Starts the sweeps that were running when the service last stopped, once nobody else is running them. It waits for
   * none, since probing their stored results can take minutes.
   */
  resumeSubmitted(): void {
    const submitted = stored.submittedRevisions(this.store);
    const latest = submitted.length > 0 ? stored.latestHeads(this.store) : [];
    for (const id of submitted) {
      const sweep = latest.find((head) => head.id === id)?.sweep;
      if (sweep === undefined) stored.removeSubmission(this.store, id);
      else if (!this.runs.has(sweep) && !this.faults.has(sweep) && !stored.isRunning(this.store, sweep)) {
        this.start(sweep).catch((error: unknown) => this.recordFault(sweep, error));
      }
    }
  }

  /**
   * Resolves once the run has recorded its first progress. If the sweep is running already, repeating the request that
   * started it does nothing, and any other `change` is refused.
   */
  async start(sweep: string, options: StartOptions = {}): Promise<void> {
    const { store } = this;
    const { change } = options;
    if (change) await this.awaitRelease(sweep);
    if (this.runs.has(sweep) || stored.isRunning(store, sweep)) {
      if (!change || isDeepStrictEqual(change, this.runs.get(sweep)?.change)) return;
      throw stillRunning(sweep);
    }
    const lock = stored.lockSweep(store, sweep);
    const unset = Promise.resolve();
    const active: ActiveRun = { revision: 0, change, controller: new AbortController(), started: unset, ended: unset };
    this.runs.set(sweep, active);
    const starting = new Promise<void>((resolve, reject) => {
      active.ended = this.run(sweep, active, options, resolve)
        .finally(() => {
          lock.release();
          this.runs.delete(sweep);
        })
        .then(resolve, reject);
    });
    active.started = starting.catch(() => {});
    await starting;
  }

  /** Waits for a run that has recorded its end, but keeps the sweep's lock while it records what its solvers wrote. */
  async awaitRelease(sweep: string): Promise<void> {
    const active = this.runs.get(sweep);
    await active?.started;
    if (active && stored.latestRun(this.store, active.revision)?.state !== "running") await active.ended;
  }

  /** Every finished trial is kept either way. */
  async stop(sweep: string, state: "paused" | "cancelled"): Promise<void> {
    const { store } = this;
    const active = this.runs.get(sweep);
    if (active) {
      active.controller.abort(state);
      return active.ended;
    }
    if (stored.isRunning(store, sweep)) {
      throw new Refusal("conflict", `"${sweep}" is being run by a command, not by this service; stop it there`);
    }
    const { id } = stored.findRevision(store, sweep);
    const run = stored.latestRun(store, id);
    if (run?.state === "finished") throw new Refusal("conflict", `"${sweep}" has finished, and cannot be ${state}`);
    stored.removeSubmission(store, id);
    stored.setRunState(store, run ?? stored.addRun(store, id), state);
    this.faults.delete(sweep);
  }

  async describe(): Promise<SupervisorState> {
    const sweeps = { running: [...this.runs.keys()], faults: [...this.faults] };
    try {
      return { ...sweeps, workers: await this.broker.workers() };
    } catch (error) {
      if (!(error instanceof QueueUnavailable)) throw error;
      return { ...sweeps, workers: [], trouble: error.message };
    }
  }

  /** Interrupts every run. They stay submitted, for the next start. */
  async close(): Promise<void> {
    const runs = [...this.runs.values()];
    for (const { controller } of runs) controller.abort();
    await Promise.all(runs.map(({ ended }) => ended));
    this.worker?.stop(0);
    await this.working;
    await this.broker.close();
    this.lock.release();
    this.store.close();
  }

  /** The caller must hold the sweep's lock. */
  private async run(sweep: string, active: ActiveRun, options: StartOptions, onProgress: () => void): Promise<void> {
    const { store, broker, log } = this;
    const { maxTime, reuse, change } = options;
    const { redis, gpus, memory } = this.options;
    const latest = stored.findRevision(store, sweep);
    checkRunnable(latest, this.options);
    stored.closeKilledRun(store, sweep);
    const earlierRun = stored.latestRun(store, latest.id);
    const settings = {
      cores: 0,
      sharedWorker: this.worker,
      isService: true,
      redis,
      gpus,
      memory,
      reuse,
      log,
      onProgress,
      confirmOnly: change?.confirmOnly ?? false,
      timeLimit: maxTime === undefined ? undefined : new TimeLimit(maxTime, performance.now()),
      signal: active.controller.signal,
    };
    try {
      const { revision, check } = await prepareStoredRun(store, broker, sweep, change ?? {}, checkOptionsOf(settings));
      active.revision = revision.id;
      this.faults.delete(sweep);
      // A restarted service resumes submitted sweeps in full. That would finish a search that was only to be confirmed.
      if (!settings.confirmOnly || earlierRun?.state === "finished") stored.addSubmission(store, revision.id);
      const { state } = await runChecked(store, revision, broker, { ...settings, check });
      if (state !== "interrupted") stored.removeSubmission(store, revision.id);
      log(`${JSON.stringify(sweep)}: ${state}`);
    } catch (error) {
      const isRefused = error instanceof InputError && active.revision === 0;
      if (isRefused && (change || this.undoSubmission(latest)))
        log(`${JSON.stringify(sweep)} was refused: ${error.message}`);
      else this.recordFault(sweep, error);
      throw error;
    }
  }

  /** Undoes a refused submission. False if the sweep is left unfinished, in which case its status has to say why. */
  private undoSubmission(revision: stored.Revision): boolean {
    if (stored.withdrawRevision(this.store, revision)) return true;
    if (stored.latestRun(this.store, revision.id)?.state !== "finished") return false;
    stored.removeSubmission(this.store, revision.id);
    return true;
  }

  private recordFault(sweep: string, error: unknown): void {
    this.faults.set(sweep, messageOf(error));
    this.log(`${JSON.stringify(sweep)} broke off: ${messageOf(error)}`);
  }
}
