import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { Batch } from "@sweeplab/core";
import { unlessUnavailable, type WorkQueue } from "@sweeplab/queue";
import { Mutex, Semaphore } from "async-mutex";
import type { HeldBatch, HeldBatches } from "./held-batches.ts";
import type { KnownRuns } from "./known-runs.ts";
import type { RunUsage } from "./run-usage.ts";

const IDLE_MS = 250;

/** With no run to serve there is no queue to wait on, so the list of runs is polled instead. */
const NO_RUN_POLL_MS = 25;

/** How long storing results waits for a slot to get its next batch. Only a distant or failing Redis takes longer. */
const TAKE_WAIT_MS = 10;

/** A batch, with the slots that are reserved for it until `release`. */
export interface TakenBatch {
  batch: Batch;
  held: HeldBatch;
  usage: RunUsage;
  slots: number;
  release(): void;
}

/** Takes batches for a worker's slots, and no more than it can start. */
export class BatchTaker {
  private readonly slots: Semaphore;
  private readonly multiSlotLock = new Mutex();
  private readonly takes = new Set<Promise<unknown>>();
  private waiting: Promise<void> | undefined;

  constructor(
    private readonly queue: WorkQueue,
    private readonly runs: KnownRuns,
    private readonly heldBatches: HeldBatches,
    private readonly cores: number,
    private readonly stopping: AbortSignal,
  ) {
    this.slots = new Semaphore(cores);
  }

  /** Waits for work. Undefined once the worker is stopping. */
  async next(): Promise<TakenBatch | undefined> {
    while (!this.stopping.aborted) {
      // Take one at a time then, or every free slot would hold a batch that it cannot start and others could run.
      const needsSeveralSlots = this.runs.leastServedFirst().some(({ manifest }) => manifest.cores > 1);
      const taken = await (needsSeveralSlots ? this.multiSlotLock.runExclusive(() => this.reserve()) : this.reserve());
      if (taken) return taken;
      await this.waitForWork();
    }
    return undefined;
  }

  /** Resolves when the slots that have just come free have taken their next batches, or found none. */
  async slotsRefilled(): Promise<void> {
    await setImmediate();
    if (this.takes.size === 0) return;
    await Promise.race([Promise.allSettled(this.takes), sleep(TAKE_WAIT_MS)]);
    await setImmediate();
  }

  private async reserve(): Promise<TakenBatch | undefined> {
    const [, release] = await this.slots.acquire();
    const taking = this.take();
    this.takes.add(taking);
    const taken = await taking.finally(() => this.takes.delete(taking));
    // A trial that wants more slots than there are gets the whole worker.
    const slots = Math.min(taken?.batch.cores ?? 0, this.cores);
    if (taken && slots === 1) return { ...taken, slots, release };
    const reservation = taken && this.slots.acquire(slots, 1);
    release();
    return taken && reservation && { ...taken, slots, release: (await reservation)[1] };
  }

  private async take(): Promise<Pick<TakenBatch, "batch" | "held" | "usage"> | undefined> {
    for (const { manifest, usage } of this.runs.leastServedFirst()) {
      if (this.stopping.aborted) break;
      const batch = await this.queue.take(manifest.queue).catch(unlessUnavailable);
      if (batch) return { batch, usage, held: this.heldBatches.add(manifest.queue, batch.id) };
    }
    return undefined;
  }

  /** Idle slots share one wait. */
  private waitForWork(): Promise<void> {
    this.waiting ??= new Promise<void>((resolve) => {
      const wake = (): void => {
        this.stopping.removeEventListener("abort", wake);
        resolve();
      };
      this.stopping.addEventListener("abort", wake);
      const queues = this.runs.leastServedFirst().map(({ manifest }) => manifest.queue);
      const waited =
        queues.length === 0 || this.stopping.aborted ? sleep(NO_RUN_POLL_MS) : this.queue.waitForWork(queues, IDLE_MS);
      waited.catch(() => sleep(IDLE_MS, undefined, { signal: this.stopping })).then(wake, wake);
    }).finally(() => {
      this.waiting = undefined;
    });
    return this.waiting;
  }
}
