import { setTimeout } from "node:timers/promises";
import type { Receipt } from "@sweeplab/core";
import { type Presence, unlessUnavailable, type WorkQueue } from "@sweeplab/queue";
import type { BatchFiles } from "./batch-files.ts";
import type { DirectStore } from "./direct-store.ts";
import type { SolverProcess } from "./solver-process/handle.ts";

/** A run has ended when Redis has not listed its queue for this long. A restart of Redis causes shorter gaps. */
const UNLISTED_MS = 30_000;
const RETRY_MS = 250;
const HAND_BACK_MS = 10;

/** For delivering results without their files, when a worker cannot wait for those any longer. */
const LAST_DELIVERY_MS = 1500;

/** A batch, from when it is taken until its receipt is delivered. */
export interface HeldBatch {
  readonly batch: string;
  readonly queue: string;
  /** Stops the batch's trials. */
  readonly interruption: AbortController;
  solver?: SolverProcess;
  gpus?: string[];
  files?: BatchFiles;
  /** Whether its trials are over, and its receipt waits for their files. */
  isSendingFiles?: boolean;
  /** Whether its run has no coordinator just now. */
  isUnattended?: boolean;
  unlistedSince?: number;
}

/** The batches that a worker has taken. A finished one is kept, with its results, until Redis accepts its receipt. */
export class HeldBatches {
  private readonly batches = new Set<HeldBatch>();
  private readonly deliveries = new Set<Promise<void>>();
  private isClosed = false;

  constructor(
    private readonly queue: WorkQueue,
    private readonly direct: DirectStore | undefined,
  ) {}

  /** A batch whose files only wait for a coordinator to come back does not make the worker busy. */
  get isIdle(): boolean {
    return [...this.batches].every(({ isSendingFiles, isUnattended }) => isSendingFiles && isUnattended);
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
    return [...this.batches].map(({ batch, solver, gpus }) => ({
      batch,
      trial: solver?.current.trial,
      seconds: solver?.current.seconds,
      gpus,
    }));
  }

  /** Gives up the batches of runs that have ended. */
  dropEnded(open: ReadonlySet<string>): void {
    for (const held of this.batches) {
      held.unlistedSince = open.has(held.queue) ? undefined : (held.unlistedSince ?? performance.now());
      if (performance.now() - (held.unlistedSince ?? Infinity) > UNLISTED_MS) this.drop(held);
    }
  }

  /** `attended` are the queues that have a coordinator. A slot does not wait for the checkpoints of any other. */
  noteCoordinators(attended: ReadonlySet<string>): void {
    for (const held of this.batches) {
      held.isUnattended = !attended.has(held.queue);
      if (held.isUnattended && held.files?.isFetching) held.interruption.abort();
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
    await this.waitForDeliveries(waitMs);
    const late = [...this.batches].filter(({ isSendingFiles }) => isSendingFiles);
    for (const { files } of late) files?.giveUp();
    if (late.length > 0) await this.waitForDeliveries(LAST_DELIVERY_MS);
    for (const held of this.batches) this.drop(held);
    for (const { files } of late) files?.remove();
    this.isClosed = true;
    this.direct?.close();
  }

  private async waitForDeliveries(waitMs: number): Promise<void> {
    const waiting = new AbortController();
    const timeout = setTimeout(waitMs, undefined, { signal: waiting.signal }).catch(() => {});
    await Promise.race([Promise.all(this.deliveries), timeout]);
    waiting.abort();
  }

  private async deliver(held: HeldBatch, whole: Receipt): Promise<void> {
    held.isSendingFiles = true;
    await held.files?.complete(whole.attempts);
    held.isSendingFiles = false;
    if (this.isClosed) return;
    const receipt = whole.attempts.length > 0 && this.direct?.store(whole) ? { ...whole, attempts: [] } : whole;
    while (this.batches.has(held)) {
      const delivered = await this.queue.deliver(held.queue, receipt).catch(unlessUnavailable);
      if (delivered || (delivered === false && receipt.attempts.length === 0)) this.drop(held);
      else await setTimeout(RETRY_MS);
    }
  }

  private drop(held: HeldBatch): void {
    held.interruption.abort();
    held.files?.giveUp();
    this.batches.delete(held);
    this.queue.abandon(held.batch);
  }
}
