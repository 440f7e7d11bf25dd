import { checkHost, reopen, TimeLimit } from "@sweeplab/coordinator";
import { InputError, messageOf } from "@sweeplab/core";
import { bytesOf, checkSomeoneWorks, createWorker, openBroker, runChecked } from "@sweeplab/library/internal";
import { type Broker, type Presence, QueueUnavailable } from "@sweeplab/queue";
import * as stored from "@sweeplab/store";
import type { Worker } from "@sweeplab/worker";
import { codeRefusal, Refusal } from "../refusal.ts";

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

interface ActiveRun {
  revision: number;
  controller: AbortController;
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
    const settings = { cores, gpus, allowCode, memoryBytes: bytesOf(memory), database: store, log };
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

  /** Starts the sweeps that were running when the service last stopped, once nobody else is running them. */
  async resumeSubmitted(): Promise<void> {
    const submitted = stored.submittedRevisions(this.store);
    const latest = submitted.length > 0 ? stored.latestHeads(this.store) : [];
    for (const id of submitted) {
      const sweep = latest.find((head) => head.id === id)?.sweep;
      if (sweep === undefined) stored.removeSubmission(this.store, id);
      else if (!this.runs.has(sweep) && !this.faults.has(sweep) && !stored.isRunning(this.store, sweep)) {
        await this.start(sweep).catch((error: unknown) => this.recordFault(sweep, error));
      }
    }
  }

  /** Resolves once the run has recorded its first progress. A sweep that is running already is left as it is. */
  async start(
    sweep: string,
    { maxTime, reuse }: { maxTime?: number | undefined; reuse?: boolean } = {},
  ): Promise<void> {
    const { store } = this;
    if (this.runs.has(sweep) || stored.isRunning(store, sweep)) return;
    const { lock, revision } = this.claim(sweep);
    const controller = new AbortController();
    this.faults.delete(sweep);
    const earlierRun = stored.latestRun(store, revision.id)?.id;
    await new Promise<void>((resolve, reject) => {
      const settings = {
        cores: 0,
        sharedWorker: this.worker,
        isService: true,
        redis: this.options.redis,
        gpus: this.options.gpus,
        memory: this.options.memory,
        reuse,
        log: this.log,
        confirmOnly: false,
        timeLimit: maxTime === undefined ? undefined : new TimeLimit(maxTime, performance.now()),
        signal: controller.signal,
        onProgress: () => resolve(),
      };
      const ended = runChecked(store, revision, this.broker, settings)
        .then(({ state }) => {
          if (state !== "interrupted") stored.removeSubmission(store, revision.id);
          this.log(`${JSON.stringify(sweep)}: ${state}`);
          resolve();
        })
        .catch((error: unknown) => {
          reject(error);
          const isRefused = error instanceof InputError && stored.latestRun(store, revision.id)?.id === earlierRun;
          if (isRefused && this.undoSubmission(revision))
            this.log(`${JSON.stringify(sweep)} was refused: ${error.message}`);
          else this.recordFault(sweep, error);
        })
        .finally(() => {
          lock.release();
          this.runs.delete(sweep);
        });
      this.runs.set(sweep, { revision: revision.id, controller, ended });
    });
  }

  /** A run that has recorded its end still holds the sweep while it notes what its solvers wrote. */
  async awaitRelease(sweep: string): Promise<void> {
    const active = this.runs.get(sweep);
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

  /** Locks a sweep, and marks its latest revision as the service's to run. */
  private claim(sweep: string): { lock: { release(): void }; revision: stored.Revision } {
    const lock = stored.lockSweep(this.store, sweep);
    try {
      const { revision } = reopen(this.store, stored.findRevision(this.store, sweep), false);
      if (!this.options.allowCode && revision.plan.entries.some(({ solver }) => solver.code)) {
        throw codeRefusal(`"${sweep}"`);
      }
      stored.addSubmission(this.store, revision.id);
      return { lock, revision };
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  /** Leaves the sweep as it was before a submission that was refused. False if it has unfinished work to explain. */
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
