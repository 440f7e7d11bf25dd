import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Batch } from "@sweeplab/core";
import { QueueUnavailable, unlessUnavailable, type WorkQueue } from "@sweeplab/queue";
import type { Store } from "@sweeplab/store";
import { Semaphore } from "async-mutex";
import { LRUCache } from "lru-cache";
import { DirectStore } from "./direct-store.ts";
import { type Holding, Holdings } from "./holdings.ts";
import { describeThisWorker, memoryPerSlot } from "./host.ts";
import { Roster } from "./roster.ts";
import { SolverProcess } from "./solver-process/handle.ts";

const BEAT_MS = 500;
const IDLE_MS = 250;
const DELIVERY_PATIENCE_MS = 3000;
const MAX_BACK_OFF_MS = 30_000;
const BLOB_CACHE_BYTES = 128 * 1024 * 1024;

export interface WorkerOptions {
  queue: WorkQueue;
  /** The program of its solver processes, and the problems and solvers in it as "name@version". */
  script: string;
  versions: readonly string[];
  cores: number;
  /** Per solver process; default: an even share of the host's. */
  memoryBytes?: number;
  allowCode: boolean;
  onlyQueue?: string;
  /** Where to write results directly, for the runs whose database it is. */
  database?: string | Store;
  idleExitSeconds?: number;
  maxSeconds?: number;
  /** Called after each heartbeat that got through. */
  onBeat?(): void;
  log(line: string): void;
}

/** Takes batches from every run that it can serve, one per slot at a time, until it is stopped. */
export class Worker {
  readonly info = describeThisWorker();
  private readonly roster: Roster;
  private readonly holdings: Holdings;
  private readonly slots: Semaphore;
  private readonly blobs = new LRUCache<string, Uint8Array>({
    maxSize: BLOB_CACHE_BYTES,
    sizeCalculation: (content) => content.length + 1,
  });
  private readonly stopping = new AbortController();
  private readonly deadline: number;
  private isInterrupted = false;
  private beats = 0;
  private faults = 0;
  private busyAt = performance.now();
  private trouble: string | undefined;
  private waiting: Promise<unknown> | undefined;

  constructor(private readonly options: WorkerOptions) {
    const { queue, database, log, cores, maxSeconds = Infinity } = options;
    this.roster = new Roster({ ...options, fingerprint: this.info.fingerprint }, log);
    this.holdings = new Holdings(queue, database === undefined ? undefined : new DirectStore(database, log));
    this.slots = new Semaphore(cores);
    setMaxListeners(cores + 2, this.stopping.signal);
    this.deadline = Date.now() + maxSeconds * 1000;
  }

  /** Resolves when it has stopped and handed back whatever it did not finish. */
  async run(): Promise<void> {
    const leaving = new AbortController();
    const heart = this.keepBeating(leaving.signal);
    try {
      await Promise.all(Array.from({ length: this.options.cores }, () => this.serveSlot()));
    } finally {
      this.stop(0);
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
      await this.beat();
      this.checkLimits();
      // The second beat follows the first at once, to say which runs the first one found.
      if (this.beats > 1) await sleep(BEAT_MS, undefined, { signal }).catch(() => {});
    }
  }

  private async beat(): Promise<void> {
    const { queue, cores, log } = this.options;
    const { name, host, version } = this.info;
    const serves = this.stopping.signal.aborted ? [] : this.roster.served.map((manifest) => manifest.queue);
    const state = { beat: this.beats++, serves, refusals: this.roster.refusals, holds: this.holdings.describe() };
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
    const { script, cores, memoryBytes = memoryPerSlot(cores) } = this.options;
    const solver = new SolverProcess({ script, memoryBytes });
    try {
      while (!this.stopping.signal.aborted) {
        const worked = await this.workOnce(solver);
        if (!worked) await this.waitForWork();
        // A host that cannot run trials must not keep taking them from hosts that can.
        else if (this.faults > 0) await this.pause(Math.min(MAX_BACK_OFF_MS, IDLE_MS << Math.min(this.faults, 8)));
      }
    } finally {
      solver.close();
    }
  }

  private async workOnce(solver: SolverProcess): Promise<boolean> {
    let [, release] = await this.slots.acquire();
    try {
      const taken = await this.take();
      if (!taken) return false;
      // A trial that wants more slots than there are gets the whole worker.
      const needed = Math.min(taken.batch.cores, this.options.cores);
      if (needed > 1) {
        const reservation = this.slots.acquire(needed, 1);
        release();
        [, release] = await reservation;
      }
      await this.solve(taken.batch, taken.holding, solver);
      return true;
    } finally {
      release();
    }
  }

  private async take(): Promise<{ batch: Batch; holding: Holding } | undefined> {
    for (const { queue } of this.roster.inTurn()) {
      if (this.stopping.signal.aborted) break;
      const batch = await this.options.queue.take(queue).catch(unlessUnavailable);
      if (batch) return { batch, holding: this.holdings.add(queue, batch.id) };
    }
    return undefined;
  }

  private async solve(batch: Batch, holding: Holding, solver: SolverProcess): Promise<void> {
    if (this.isInterrupted) holding.interruption.abort();
    const refusal = this.roster.refuseBatch(batch);
    const blobs = (hash: string): Promise<Uint8Array> => this.fetchBlob(holding.queue, hash);
    holding.solver = solver;
    const { results, fault, outOfTime } = refusal
      ? { results: [], fault: refusal, outOfTime: false }
      : await solver.run(batch, { blobs, signal: holding.interruption.signal, deadline: this.deadline });
    holding.solver = undefined;
    this.busyAt = performance.now();
    this.faults = fault === undefined ? 0 : this.faults + 1;
    if (fault !== undefined) this.options.log(`handing back a batch: ${fault}`);
    if (outOfTime && !this.stopping.signal.aborted) {
      this.options.log("leaving: the next trial would not finish in time");
      this.stop(Infinity);
    }
    this.holdings.finish(holding, { batch: batch.id, run: batch.run, worker: this.info, results, fault });
  }

  private async fetchBlob(queue: string, hash: string): Promise<Uint8Array> {
    const content = this.blobs.get(hash) ?? (await this.options.queue.blob(queue, hash));
    if (!content) throw new Error("the queue has lost an instance or solver file");
    this.blobs.set(hash, content);
    return content;
  }

  /** Idle slots share one wait. */
  private waitForWork(): Promise<unknown> {
    const queues = this.roster.served.map(({ queue }) => queue);
    this.waiting ??= new Promise<void>((resolve) => {
      const { signal } = this.stopping;
      const wake = (): void => {
        signal.removeEventListener("abort", wake);
        resolve();
      };
      signal.addEventListener("abort", wake);
      const waited = queues.length === 0 ? this.pause(IDLE_MS / 10) : this.options.queue.waitForWork(queues, IDLE_MS);
      waited.catch(() => this.pause(IDLE_MS)).then(wake);
    }).finally(() => {
      this.waiting = undefined;
    });
    return this.waiting;
  }

  private pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.stopping.signal }).catch(() => {});
  }
}
