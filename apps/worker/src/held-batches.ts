import { setTimeout } from "node:timers/promises";
import type { Receipt } from "@sweeplab/core";
import { type Presence, unlessUnavailable, type WorkQueue } from "@sweeplab/queue";
import type { DirectStore } from "./direct-store.ts";
import type { SolverProcess } from "./solver-process/handle.ts";

/** A run has ended when Redis has not listed its queue for this long. A restart of Redis causes shorter gaps. */
const UNLISTED_MS = 30_000;
const RETRY_MS = 250;
const HAND_BACK_MS = 10;

/** A batch, from when it is taken until its receipt is delivered. */
export interface HeldBatch {
  readonly batch: string;
  readonly queue: string;
  /** Stops the batch's trials. */
  readonly interruption: AbortController;
  solver?: SolverProcess;
  unlistedSince?: number;
}

/** The batches that a worker has taken. A finished one is kept, with its results, until Redis accepts its receipt. */
export class HeldBatches {
  private readonly batches = new Set<HeldBatch>();
  private readonly deliveries = new Set<Promise<void>>();

  constructor(
    private readonly queue: WorkQueue,
    private readonly direct: DirectStore | undefined,
  ) {}

  get isEmpty(): boolean {
    return this.batches.size === 0;
  }

  get all(): HeldBatch[] {
    return [...this.batches];
  }

  add(queue: string, batch: string): HeldBatch {
    const held = { queue, batch, interruption: new AbortController() };
    this.batches.add(held);
    return held;
  }

  describe(): Presence["holds"] {
    return [...this.batches].map(({ batch, solver }) => ({
      batch,
      trial: solver?.current.trial,
      seconds: solver?.current.seconds,
    }));
  }

  /** Gives up the batches of runs that have ended. */
  dropEnded(open: ReadonlySet<string>): void {
    for (const held of this.batches) {
      held.unlistedSince = open.has(held.queue) ? undefined : (held.unlistedSince ?? performance.now());
      if (performance.now() - (held.unlistedSince ?? Infinity) > UNLISTED_MS) this.drop(held);
    }
  }

  interruptAll(): void {
    for (const { interruption } of this.batches) interruption.abort();
  }

  /** Hands back one queue's batches, with what has finished of them. It waits up to `waitMs` for that. */
  async handBack(queue: string, waitMs: number): Promise<void> {
    for (const deadline = performance.now() + waitMs; performance.now() < deadline; await setTimeout(HAND_BACK_MS)) {
      const own = [...this.batches].filter((held) => held.queue === queue);
      if (own.length === 0) return;
      for (const { interruption } of own) interruption.abort();
    }
  }

  /** Stores and delivers in the background. Storing blocks this thread, so it waits for `slotsRefilled` first. */
  finish(held: HeldBatch, receipt: Receipt, slotsRefilled: Promise<void>): void {
    const delivery = slotsRefilled
      .then(() => this.deliver(held, receipt))
      .finally(() => this.deliveries.delete(delivery));
    this.deliveries.add(delivery);
  }

  /** Waits up to `waitMs` for deliveries, then drops them: their trials will be run again. */
  async close(waitMs: number): Promise<void> {
    const waiting = new AbortController();
    const timeout = setTimeout(waitMs, undefined, { signal: waiting.signal }).catch(() => {});
    await Promise.race([Promise.all(this.deliveries), timeout]);
    waiting.abort();
    for (const held of this.batches) this.drop(held);
    this.direct?.close();
  }

  private async deliver(held: HeldBatch, whole: Receipt): Promise<void> {
    const receipt = whole.attempts.length > 0 && this.direct?.store(whole) ? { ...whole, attempts: [] } : whole;
    while (this.batches.has(held)) {
      const delivered = await this.queue.deliver(held.queue, receipt).catch(unlessUnavailable);
      if (delivered || (delivered === false && receipt.attempts.length === 0)) this.drop(held);
      else await setTimeout(RETRY_MS);
    }
  }

  private drop(held: HeldBatch): void {
    held.interruption.abort();
    this.batches.delete(held);
    this.queue.abandon(held.batch);
  }
}
