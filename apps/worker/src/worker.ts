import { setTimeout as sleep } from "node:timers/promises";
import { type Attempt, type Batch, type Receipt, ServiceError } from "@sweeplab/core";
import { filesThrough, QueueUnavailable, unlessUnavailable, type WorkQueue } from "@sweeplab/queue";
import type { Store } from "@sweeplab/store";
import { BatchFiles } from "./batch-files.ts";
import { BatchTaker, type TakenBatch } from "./batch-taker.ts";
import { BlobCache } from "./blob-cache.ts";
import { DirectStore } from "./direct-store.ts";
import { type GpuIds, HostGpus } from "./gpus/host-gpus.ts";
import { type HeldBatch, HeldBatches } from "./held-batches.ts";
import { describeThisWorker, memoryShare } from "./host.ts";
import { KnownRuns } from "./known-runs.ts";
import { Lifetime } from "./lifetime.ts";
import { LiveUpdates } from "./live-updates.ts";
import { SolverProcess } from "./solver-process/handle.ts";

const HEARTBEAT_MS = 500;
const QUICK_HEARTBEAT_MS = 10;
/** A borrowed worker outlasts a restart of Redis or a short outage, but not its run. */
const OWNER_ABSENCE_MS = 60_000;
/**
 * A trial that is too long for this worker may go out again for another. The pause keeps this one from taking and
 * returning it in a tight loop.
 */
const TOO_LONG_PAUSE_MS = 100;
const DELIVERY_WAIT_MS = 3000;

export interface WorkerOptions {
  queue: WorkQueue;
  /** The program of its solver processes, and the problems and solvers in it as "name@version". */
  script: string;
  versions: readonly string[];
  cores: number;
  /** Default: those allotted. */
  gpus?: GpuIds | undefined;
  /** Per trial; default: an even share of the host's for each of its slots. */
  memoryBytes?: number;
  allowCode: boolean;
  onlyQueue?: string;
  /** For a worker that a run started: the token in that run's manifests. It serves no others, and leaves with it. */
  owner?: string | undefined;
  label?: string | undefined;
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
  readonly gpus: HostGpus;
  private readonly runs: KnownRuns;
  private readonly direct: DirectStore | undefined;
  private readonly heldBatches: HeldBatches;
  private readonly taker: BatchTaker;
  private readonly liveUpdates: LiveUpdates;
  /** One for each slot. */
  private readonly solvers: SolverProcess[];
  private readonly blobs: BlobCache;
  private readonly stopping = new AbortController();
  private readonly lifetime: Lifetime;
  private isInterrupted = false;
  private beats = 0;
  private busyAt = performance.now();
  private runSeenAt = performance.now();
  private queueError: string | undefined;

  constructor(private readonly options: WorkerOptions) {
    const { queue, database, log, cores, maxSeconds, owner } = options;
    this.gpus = new HostGpus(options.gpus);
    this.runs = new KnownRuns({ ...options, gpus: this.gpus, fingerprint: this.info.fingerprint }, log);
    this.direct = database === undefined ? undefined : new DirectStore(database, log);
    this.heldBatches = new HeldBatches(queue, this.direct);
    this.blobs = new BlobCache(queue);
    this.taker = new BatchTaker(queue, this.runs, this.heldBatches, cores, this.gpus, this.stopping.signal, {
      handBack: (batch, held) => this.finish(batch, held, []),
      fetchInstances: (batch, from) => this.blobs.fetchInstances(batch, from),
    });
    this.solvers = Array.from({ length: cores }, () => new SolverProcess(options.script, this.gpus));
    this.liveUpdates = new LiveUpdates(queue, this.info.name);
    this.lifetime = new Lifetime(maxSeconds, owner !== undefined);
  }

  /** Resolves when it has stopped and handed back whatever it did not finish. */
  async run(): Promise<void> {
    const leaving = new AbortController();
    const heartbeats = this.sendHeartbeats(leaving.signal);
    const slots = this.solvers.map((solver) => this.serveSlot(solver));
    try {
      await Promise.all(slots);
    } finally {
      this.stop(0);
      await Promise.allSettled(slots);
      await this.heldBatches.close(DELIVERY_WAIT_MS);
      leaving.abort();
      await heartbeats;
      await this.options.queue.leave(this.info.name).catch(unlessUnavailable);
    }
  }

  /** Takes no more work, and gives the running batches `graceSeconds` to finish. */
  stop(graceSeconds: number): void {
    this.stopping.abort();
    if (graceSeconds === Infinity) return;
    setTimeout(() => {
      this.isInterrupted = true;
      this.heldBatches.interruptAll();
    }, graceSeconds * 1000).unref();
  }

  /** Stops working for one run at once, and carries on with the others. */
  async withdraw(queue: string): Promise<void> {
    this.runs.withdraw(queue);
    await this.heldBatches.handBack(queue, DELIVERY_WAIT_MS);
  }

  private async sendHeartbeats(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const before = this.runs.size;
      await this.beat();
      this.checkLimits();
      const after = this.runs.size;
      // Tell a new run's coordinator at once that it has a worker. A worker made for one run looks for it often.
      const isUrgent = after > before || (after === 0 && this.options.onlyQueue !== undefined && !this.queueError);
      await sleep(isUrgent ? QUICK_HEARTBEAT_MS : HEARTBEAT_MS, undefined, { signal }).catch(() => {});
    }
  }

  private async beat(): Promise<void> {
    const { queue, cores, owner, label, log } = this.options;
    const { name, host, version } = this.info;
    const state = { beat: this.beats++, ...this.runs.describe(), holds: this.heldBatches.describe() };
    if (this.stopping.signal.aborted) state.serves = [];
    const pool = this.runs.wantsGpus || this.options.onlyQueue === undefined ? this.gpus.pool : undefined;
    const gpus = pool && { ids: [...pool.ids], lockedElsewhere: [...pool.lockedElsewhere] };
    const secondsLeft = this.options.maxSeconds === undefined ? undefined : this.lifetime.msLeft / 1000;
    try {
      const { manifests, open } = await queue.beat({
        name,
        host,
        version,
        cores,
        gpus,
        owner,
        label,
        secondsLeft,
        ...state,
      });
      if (this.queueError) log("the queue is back");
      this.queueError = undefined;
      this.runs.update(manifests);
      if (this.runs.size > 0) this.runSeenAt = performance.now();
      this.heldBatches.dropEnded(open);
      this.heldBatches.noteCoordinators(new Set(manifests.map((manifest) => manifest.queue)));
      const running = new Set(manifests.map(({ run }) => run));
      for (const solver of this.solvers) solver.keepOnly(running);
      this.options.onBeat?.();
      await this.liveUpdates.send(manifests, this.heldBatches.all);
    } catch (error) {
      if (!(error instanceof QueueUnavailable)) throw error;
      if (!this.queueError) log(`${error.message}; waiting for it`);
      this.queueError = error.message;
    }
  }

  private checkLimits(): void {
    if (!this.heldBatches.isIdle) this.busyAt = performance.now();
    const reason = this.reasonToLeave();
    if (reason === undefined) return;
    if (!this.stopping.signal.aborted) this.options.log(`leaving: ${reason}`);
    this.stop(0);
  }

  private reasonToLeave(): string | undefined {
    const { idleExitSeconds = Infinity, owner } = this.options;
    if (this.lifetime.msLeft < HEARTBEAT_MS) return "time is up";
    if (this.beats > 2 && performance.now() - this.busyAt > idleExitSeconds * 1000) return "no work";
    if (owner !== undefined && performance.now() - this.runSeenAt > OWNER_ABSENCE_MS) return "its run is gone";
    return undefined;
  }

  private async serveSlot(solver: SolverProcess): Promise<void> {
    try {
      for (let taken = await this.taker.next(); taken; taken = await this.taker.next()) {
        await this.solve(taken, solver).finally(taken.release);
      }
    } finally {
      solver.close();
    }
  }

  private async solve({ batch, held, usage, slots, lease }: TakenBatch, solver: SolverProcess): Promise<void> {
    const { cores, memoryBytes = memoryShare(slots, cores), maxFaults = Infinity, log } = this.options;
    if (this.isInterrupted) held.interruption.abort();
    held.files = batch.solver.code && this.filesOf(batch, held.queue);
    const refusal = this.runs.refuseBatch(batch) ?? (await held.files?.prepare(held.interruption.signal));
    const blobs = (hash: string): Promise<Uint8Array> => this.blobs.get(held.queue, hash);
    const recordEnd = usage.begin(slots);
    held.solver = solver;
    held.gpus = lease && [...lease.ids];
    const begunAt = Date.now();
    const { attempts, fault, outOfTime } = refusal
      ? { attempts: [], fault: refusal, outOfTime: false }
      : await solver.run(batch, {
          blobs,
          pieces: (hash) => this.options.queue.blob(held.queue, hash),
          memoryBytes,
          signal: held.interruption.signal,
          deadline: this.lifetime.deadlineFor(batch),
          lease,
          handOver: held.files?.handOver,
        });
    held.solver = undefined;
    recordEnd(fault);
    const tooLong = this.lifetime.tooLongIn(batch, { attempts, outOfTime }, begunAt);
    this.finish(batch, held, attempts, tooLong);
    if (fault === undefined) this.busyAt = performance.now();
    else log(`handing back a batch: ${fault}`);
    if (usage.faultsInARow >= maxFaults) throw new ServiceError(`this host cannot run the trials: ${usage.lastFault}`);
    if (tooLong) await sleep(TOO_LONG_PAUSE_MS);
    else if (outOfTime && !this.stopping.signal.aborted) {
      log("leaving: the next trial would not finish in time");
      this.stop(Infinity);
    }
  }

  private filesOf(batch: Batch, queue: string): BatchFiles {
    const service = this.direct?.filesOf(batch.run) ?? filesThrough(this.options.queue, queue);
    return new BatchFiles(batch, service, this.options.log);
  }

  private finish({ id, run }: Batch, held: HeldBatch, attempts: Attempt[], tooLong?: Receipt["tooLong"]): void {
    const receipt = { batch: id, run, worker: this.info, attempts, ...(tooLong && { tooLong }) };
    this.heldBatches.finish(held, receipt, this.taker.slotsRefilled());
  }
}
