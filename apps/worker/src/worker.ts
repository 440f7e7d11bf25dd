import { setTimeout as sleep } from "node:timers/promises";
import { ServiceError } from "@sweeplab/core";
import { QueueUnavailable, unlessUnavailable, type WorkQueue } from "@sweeplab/queue";
import type { Store } from "@sweeplab/store";
import { LRUCache } from "lru-cache";
import { DirectStore } from "./direct-store.ts";
import { Holdings } from "./holdings.ts";
import { describeThisWorker, memoryShare } from "./host.ts";
import { Intake, type Taken } from "./intake.ts";
import { Roster } from "./roster.ts";
import { SolverProcess } from "./solver-process/handle.ts";

const BEAT_MS = 500;
const EAGER_BEAT_MS = 10;
const DELIVERY_PATIENCE_MS = 3000;
const BLOB_CACHE_BYTES = 128 * 1024 * 1024;

export interface WorkerOptions {
  queue: WorkQueue;
  /** The program of its solver processes, and the problems and solvers in it as "name@version". */
  script: string;
  versions: readonly string[];
  cores: number;
  /** Per trial; default: an even share of the host's for each of its slots. */
  memoryBytes?: number;
  allowCode: boolean;
  onlyQueue?: string;
  /** Where to write results directly, for the runs whose database it is. */
  database?: string | Store;
  idleExitSeconds?: number;
  maxSeconds?: number;
  /** For a run's only possible worker: fail after this many faults in a row, instead of waiting for another. */
  maxFaults?: number;
  /** Called after each heartbeat that got through. */
  onBeat?(): void;
  log(line: string): void;
}

/** Takes batches from every run that it can serve, one per slot at a time, until it is stopped. */
export class Worker {
  readonly info = describeThisWorker();
  private readonly roster: Roster;
  private readonly holdings: Holdings;
  private readonly intake: Intake;
  private readonly blobs = new LRUCache<string, Uint8Array>({
    maxSize: BLOB_CACHE_BYTES,
    sizeCalculation: (content) => content.length + 1,
  });
  private readonly stopping = new AbortController();
  private readonly deadline: number;
  private isInterrupted = false;
  private beats = 0;
  private busyAt = performance.now();
  private trouble: string | undefined;

  constructor(private readonly options: WorkerOptions) {
    const { queue, database, log, cores, maxSeconds = Infinity } = options;
    this.roster = new Roster({ ...options, fingerprint: this.info.fingerprint }, log);
    this.holdings = new Holdings(queue, database === undefined ? undefined : new DirectStore(database, log));
    this.intake = new Intake(queue, this.roster, this.holdings, cores, this.stopping.signal);
    this.deadline = Date.now() + maxSeconds * 1000;
  }

  /** Resolves when it has stopped and handed back whatever it did not finish. */
  async run(): Promise<void> {
    const leaving = new AbortController();
    const heart = this.keepBeating(leaving.signal);
    const slots = Array.from({ length: this.options.cores }, () => this.serveSlot());
    try {
      await Promise.all(slots);
    } finally {
      this.stop(0);
      await Promise.allSettled(slots);
      await this.holdings.close(DELIVERY_PATIENCE_MS);
      leaving.abort();
      await heart;
      await this.options.queue.leave(this.info.name).catch(unlessUnavailable);
    }
  }

  /** Takes no more work, and gives the batches in hand `graceSeconds` to finish. */
  stop(graceSeconds: number): void {
    this.stopping.abort();
    if (graceSeconds === Infinity) return;
    setTimeout(() => {
      this.isInterrupted = true;
      this.holdings.interruptAll();
    }, graceSeconds * 1000).unref();
  }

  /** Stops working for one run at once, and carries on with the others. */
  async withdraw(queue: string): Promise<void> {
    this.roster.withdraw(queue);
    await this.holdings.handBack(queue, DELIVERY_PATIENCE_MS);
  }

  private async keepBeating(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const before = this.roster.size;
      await this.beat();
      this.checkLimits();
      const after = this.roster.size;
      // A run that has just been found should hear so at once, and a worker's own run is about to appear.
      const isEager = after > before || (after === 0 && this.options.onlyQueue !== undefined && !this.trouble);
      await sleep(isEager ? EAGER_BEAT_MS : BEAT_MS, undefined, { signal }).catch(() => {});
    }
  }

  private async beat(): Promise<void> {
    const { queue, cores, log } = this.options;
    const { name, host, version } = this.info;
    const state = { beat: this.beats++, ...this.roster.describe(), holds: this.holdings.describe() };
    if (this.stopping.signal.aborted) state.serves = [];
    try {
      const { manifests, open } = await queue.beat({ name, host, version, cores, ...state });
      if (this.trouble) log("the queue is back");
      this.trouble = undefined;
      this.roster.update(manifests);
      this.holdings.review(open);
      this.options.onBeat?.();
    } catch (error) {
      if (!(error instanceof QueueUnavailable)) throw error;
      if (!this.trouble) log(`${error.message}; waiting for it`);
      this.trouble = error.message;
    }
  }

  private checkLimits(): void {
    const { idleExitSeconds = Infinity, log } = this.options;
    if (!this.holdings.isEmpty) this.busyAt = performance.now();
    const isLate = Date.now() + BEAT_MS > this.deadline;
    const isIdle = this.beats > 2 && performance.now() - this.busyAt > idleExitSeconds * 1000;
    if (!this.stopping.signal.aborted && (isLate || isIdle)) log(isLate ? "leaving: time is up" : "leaving: no work");
    if (isLate || isIdle) this.stop(0);
  }

  private async serveSlot(): Promise<void> {
    const solver = new SolverProcess(this.options.script);
    try {
      for (let taken = await this.intake.next(); taken; taken = await this.intake.next()) {
        await this.solve(taken, solver).finally(taken.release);
      }
    } finally {
      solver.close();
    }
  }

  private async solve({ batch, holding, account, slots }: Taken, solver: SolverProcess): Promise<void> {
    const { cores, memoryBytes = memoryShare(slots, cores), maxFaults = Infinity, log } = this.options;
    if (this.isInterrupted) holding.interruption.abort();
    const refusal = this.roster.refuseBatch(batch);
    const blobs = (hash: string): Promise<Uint8Array> => this.fetchBlob(holding.queue, hash);
    const settle = account.begin(slots);
    holding.solver = solver;
    const { results, fault, outOfTime } = refusal
      ? { results: [], fault: refusal, outOfTime: false }
      : await solver.run(batch, { blobs, memoryBytes, signal: holding.interruption.signal, deadline: this.deadline });
    holding.solver = undefined;
    settle(fault);
    this.holdings.finish(holding, { batch: batch.id, run: batch.run, worker: this.info, results }, this.intake.lull());
    if (fault === undefined) this.busyAt = performance.now();
    else log(`handing back a batch: ${fault}`);
    if (account.faults >= maxFaults) throw new ServiceError(`this host cannot run the trials: ${account.lastFault}`);
    if (outOfTime && !this.stopping.signal.aborted) {
      log("leaving: the next trial would not finish in time");
      this.stop(Infinity);
    }
  }

  private async fetchBlob(queue: string, hash: string): Promise<Uint8Array> {
    const content = this.blobs.get(hash) ?? (await this.options.queue.blob(queue, hash));
    if (!content) throw new Error("the queue has lost an instance or solver file");
    this.blobs.set(hash, content);
    return content;
  }
}
