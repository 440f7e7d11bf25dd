import { setTimeout } from "node:timers/promises";
import type { Receipt } from "@sweeplab/core";
import { type Presence, unlessUnavailable, type WorkQueue } from "@sweeplab/queue";
import type { DirectStore } from "./direct-store.ts";
import type { SolverProcess } from "./solver-process/handle.ts";

/** A queue that stays unlisted this long has ended. For less, Redis may have restarted and its coordinator not yet noticed. */
const UNLISTED_MS = 30_000;
const RETRY_MS = 250;
const HAND_BACK_MS = 10;

/** A batch, from when it is taken until its receipt is delivered. */
export interface Holding {
  readonly batch: string;
  readonly queue: string;
  /** Ends the solving. */
  readonly interruption: AbortController;
  solver?: SolverProcess;
  unlistedSince?: number;
}

/** The batches that a worker answers for. It keeps a finished batch's results for as long as Redis is away. */
export class Holdings {
  private readonly held = new Set<Holding>();
  private readonly deliveries = new Set<Promise<void>>();

  constructor(
    private readonly queue: WorkQueue,
    private readonly direct: DirectStore | undefined,
  ) {}

  get isEmpty(): boolean {
    return this.held.size === 0;
  }

  add(queue: string, batch: string): Holding {
    const holding = { queue, batch, interruption: new AbortController() };
    this.held.add(holding);
    return holding;
  }

  describe(): Presence["holds"] {
    return [...this.held].map(({ batch, solver }) => ({
      batch,
      trial: solver?.current.trial,
      seconds: solver && (performance.now() - solver.current.since) / 1000,
    }));
  }

  /** Gives up the batches of runs that have ended. */
  review(open: ReadonlySet<string>): void {
    for (const holding of this.held) {
      holding.unlistedSince = open.has(holding.queue) ? undefined : (holding.unlistedSince ?? performance.now());
      if (performance.now() - (holding.unlistedSince ?? Infinity) > UNLISTED_MS) this.drop(holding);
    }
  }

  interruptAll(): void {
    for (const { interruption } of this.held) interruption.abort();
  }

  /** Hands back one queue's batches, with what has finished of them. It waits up to `waitMs` for that. */
  async handBack(queue: string, waitMs: number): Promise<void> {
    for (const deadline = performance.now() + waitMs; performance.now() < deadline; await setTimeout(HAND_BACK_MS)) {
      const own = [...this.held].filter((holding) => holding.queue === queue);
      if (own.length === 0) return;
      for (const { interruption } of own) interruption.abort();
    }
  }

  /** Stores and delivers in the background, after `lull`, since writing blocks until the disk answers. */
  finish(holding: Holding, receipt: Receipt, lull: Promise<void>): void {
    const delivery = lull.then(() => this.deliver(holding, receipt)).finally(() => this.deliveries.delete(delivery));
    this.deliveries.add(delivery);
  }

  /** Waits up to `waitMs` for deliveries, then drops them: their trials will be run again. */
  async close(waitMs: number): Promise<void> {
    const patience = new AbortController();
    const timeout = setTimeout(waitMs, undefined, { signal: patience.signal }).catch(() => {});
    await Promise.race([Promise.all(this.deliveries), timeout]);
    patience.abort();
    for (const holding of this.held) this.drop(holding);
    this.direct?.close();
  }

  private async deliver(holding: Holding, whole: Receipt): Promise<void> {
    const receipt = whole.results.length > 0 && this.direct?.store(whole) ? { ...whole, results: [] } : whole;
    while (this.held.has(holding)) {
      const delivered = await this.queue.deliver(holding.queue, receipt).catch(unlessUnavailable);
      if (delivered || (delivered === false && receipt.results.length === 0)) this.drop(holding);
      else await setTimeout(RETRY_MS);
    }
  }

  private drop(holding: Holding): void {
    holding.interruption.abort();
    this.held.delete(holding);
    this.queue.abandon(holding.batch);
  }
}
