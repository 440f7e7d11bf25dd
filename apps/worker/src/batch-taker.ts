import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { Batch } from "@sweeplab/core";
import { unlessUnavailable, type WorkQueue } from "@sweeplab/queue";
import { Mutex, Semaphore } from "async-mutex";
import { BatchesAhead } from "./batches-ahead.ts";
import type { HostGpus } from "./gpus/host-gpus.ts";
import type { GpuLease } from "./gpus/pool.ts";
import type { HeldBatch, HeldBatches } from "./held-batches.ts";
import type { KnownRun, KnownRuns } from "./known-runs.ts";
import type { RunUsage } from "./run-usage.ts";

const IDLE_MS = 250;

/** With no run to serve there is no queue to wait on, so the list of runs is polled instead. */
const NO_RUN_POLL_MS = 25;

/** How long storing results waits for a slot to get its next batch. Only a distant or failing Redis takes longer. */
const TAKE_WAIT_MS = 10;

/** A batch, with the slots and GPUs that are reserved for it until `release`. */
export interface TakenBatch {
  batch: Batch;
  held: HeldBatch;
  usage: RunUsage;
  slots: number;
  lease?: GpuLease | undefined;
  release(): void;
}

type Taking = Pick<TakenBatch, "batch" | "held" | "usage"> & { leasing?: Promise<GpuLease | undefined> };

export interface TakerHooks {
  handBack(batch: Batch, held: HeldBatch): void;
  /** Starts fetching a batch's instances from a distant queue. */
  fetchInstances(batch: Batch, queue: string): void;
}

/** Takes batches for a worker's slots, and no more than it can start within a moment. */
export class BatchTaker {
  private readonly slots: Semaphore;
  private readonly multiSlotLock = new Mutex();
  private readonly gpuLock = new Mutex();
  private readonly ahead: BatchesAhead<Taking>;
  private gpuTurn = 0;
  private readonly takes = new Set<Promise<unknown>>();
  private waiting: Promise<void> | undefined;

  constructor(
    private readonly queue: WorkQueue,
    private readonly runs: KnownRuns,
    private readonly heldBatches: HeldBatches,
    private readonly cores: number,
    private readonly gpus: HostGpus,
    private readonly stopping: AbortSignal,
    private readonly hooks: TakerHooks,
  ) {
    this.slots = new Semaphore(cores);
    this.ahead = new BatchesAhead(
      async () => (this.takesSingleSlots ? this.take() : undefined),
      ({ batch, held }) => hooks.handBack(batch, held),
    );
  }

  /** A batch that needs GPUs or several slots is taken only when they are free. */
  private get takesSingleSlots(): boolean {
    return this.runs.leastServedFirst().every(({ manifest }) => manifest.cores === 1 && !manifest.gpus);
  }

  /** Waits for work. Undefined once the worker is stopping. */
  async next(): Promise<TakenBatch | undefined> {
    while (!this.stopping.aborted) {
      // Such batches are taken one at a time. Otherwise each free slot would hold one that it cannot start yet.
      const needsSeveralSlots = this.runs.leastServedFirst().some(({ manifest }) => manifest.cores > 1);
      const taken = await (needsSeveralSlots ? this.multiSlotLock.runExclusive(() => this.reserve()) : this.reserve());
      if (taken) return this.withFetchAhead(taken);
      await this.waitForWork();
    }
    await this.ahead.handBackAll();
    return undefined;
  }

  /** Resolves when the slots that have just come free have taken their next batches, or found none. */
  async slotsRefilled(): Promise<void> {
    await setImmediate();
    if (this.takes.size === 0) return;
    await Promise.race([Promise.allSettled(this.takes), sleep(TAKE_WAIT_MS)]);
    await setImmediate();
  }

  private withFetchAhead(taken: TakenBatch): TakenBatch {
    const stopFollowing = this.ahead.follow(taken.batch);
    const release = (): void => {
      stopFollowing();
      taken.release();
    };
    return { ...taken, release };
  }

  private async reserve(): Promise<TakenBatch | undefined> {
    const [, release] = await this.slots.acquire();
    const taking = this.ahead.claim().then((fetched) => fetched ?? this.take());
    this.takes.add(taking);
    const taken = await taking.finally(() => this.takes.delete(taking));
    // A trial that wants more slots than there are gets the whole worker.
    const slots = Math.min(taken?.batch.cores ?? 0, this.cores);
    if (taken && slots === 1 && !taken.leasing) return { ...taken, slots, release };
    if (!taken?.leasing) {
      const reservation = taken && this.slots.acquire(slots, 1);
      release();
      return taken && reservation && { ...taken, slots, release: (await reservation)[1] };
    }
    // No slot is kept while waiting for GPUs, whose present holder may itself be waiting for slots.
    release();
    const lease = await taken.leasing;
    if (!lease) taken.held.interruption.abort();
    const [, releaseSlots] = await this.slots.acquire(slots, 1);
    const releaseAll = (): void => {
      if (lease) this.gpus.pool.release(lease);
      releaseSlots();
    };
    return { ...taken, slots, lease, release: releaseAll };
  }

  private async take(): Promise<Taking | undefined> {
    for (const run of this.runs.leastServedFirst()) {
      if (this.stopping.aborted) break;
      // GPUs are scarcer than slots, so their batches come first. The lock keeps two slots off one device.
      const withGpus = run.manifest.gpus && (await this.gpuLock.runExclusive(() => this.takeWithGpus(run)));
      const taken = withGpus ?? (await this.takeFrom(run, 0));
      if (taken) return taken;
    }
    return undefined;
  }

  private async takeWithGpus(run: KnownRun): Promise<Taking | undefined> {
    const { pool } = this.gpus;
    const demands = run.manifest.gpus!.filter((gpus) => gpus > 0);
    const first = this.gpuTurn % demands.length;
    for (const gpus of [...demands.slice(first), ...demands.slice(0, first)]) {
      const taken = pool.canAdmit(gpus) ? await this.takeFrom(run, gpus) : undefined;
      if (!taken) continue;
      this.gpuTurn = demands.indexOf(gpus) + 1;
      const signal = AbortSignal.any([this.stopping, taken.held.interruption.signal]);
      return { ...taken, leasing: pool.acquire({ ...taken.batch, gpus }, signal) };
    }
    return undefined;
  }

  private async takeFrom({ manifest, usage }: KnownRun, gpus: number): Promise<Taking | undefined> {
    if (manifest.gpus?.includes(gpus) === false) return undefined;
    const startedAt = performance.now();
    const batch = await this.queue.take(manifest.queue, gpus).catch(unlessUnavailable);
    if (!batch) return undefined;
    this.ahead.recordTake(performance.now() - startedAt);
    if (this.ahead.isDistant) this.hooks.fetchInstances(batch, manifest.queue);
    return { batch, usage, held: this.heldBatches.add(manifest.queue, batch.id) };
  }

  /** Idle slots share one wait. */
  private waitForWork(): Promise<void> {
    this.waiting ??= new Promise<void>((resolve) => {
      const wake = (): void => {
        this.stopping.removeEventListener("abort", wake);
        resolve();
      };
      this.stopping.addEventListener("abort", wake);
      const manifests = this.runs.leastServedFirst().map(({ manifest }) => manifest);
      const queues = manifests.map(({ queue }) => queue);
      const demands = new Set(manifests.flatMap(({ gpus = [] }) => gpus));
      const admitted = [0, ...[...demands].filter((gpus) => gpus > 0 && this.gpus.pool.canAdmit(gpus))];
      const waited =
        queues.length === 0 || this.stopping.aborted
          ? sleep(NO_RUN_POLL_MS)
          : this.queue.waitForWork(queues, IDLE_MS, admitted);
      waited.catch(() => sleep(IDLE_MS, undefined, { signal: this.stopping })).then(wake, wake);
    }).finally(() => {
      this.waiting = undefined;
    });
    return this.waiting;
  }
}
