import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { Batch } from "@sweeplab/core";
import { unlessUnavailable, type WorkQueue } from "@sweeplab/queue";
import { Mutex, Semaphore } from "async-mutex";
import type { Account } from "./account.ts";
import type { Holding, Holdings } from "./holdings.ts";
import type { Roster } from "./roster.ts";

const IDLE_MS = 250;

/** With no run to serve there is nothing to block on, and looking at the roster costs nothing. */
const UNEMPLOYED_MS = 25;

/** A take that lasts longer goes to a distant or troubled Redis, and is not worth waiting for. */
const LULL_MS = 10;

/** A batch, with the slots that are reserved for it until `release`. */
export interface Taken {
  batch: Batch;
  holding: Holding;
  account: Account;
  slots: number;
  release(): void;
}

/** Takes batches for a worker's slots, and no more than it can start. */
export class Intake {
  private readonly slots: Semaphore;
  private readonly wideTaker = new Mutex();
  private readonly takes = new Set<Promise<unknown>>();
  private waiting: Promise<void> | undefined;

  constructor(
    private readonly queue: WorkQueue,
    private readonly roster: Roster,
    private readonly holdings: Holdings,
    private readonly cores: number,
    private readonly stopping: AbortSignal,
  ) {
    this.slots = new Semaphore(cores);
  }

  /** Waits for work. Undefined once the worker is stopping. */
  async next(): Promise<Taken | undefined> {
    while (!this.stopping.aborted) {
      // Slots that all took at once would each hold a batch that needs several of them.
      const isWide = this.roster.inTurn().some(({ manifest }) => manifest.cores > 1);
      const taken = await (isWide ? this.wideTaker.runExclusive(() => this.reserve()) : this.reserve());
      if (taken) return taken;
      await this.waitForWork();
    }
    return undefined;
  }

  /** Resolves when slots that have just come free have had their chance to start their next batches. */
  async lull(): Promise<void> {
    await setImmediate();
    if (this.takes.size === 0) return;
    await Promise.race([Promise.allSettled(this.takes), sleep(LULL_MS)]);
    await setImmediate();
  }

  private async reserve(): Promise<Taken | undefined> {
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

  private async take(): Promise<Pick<Taken, "batch" | "holding" | "account"> | undefined> {
    for (const { manifest, account } of this.roster.inTurn()) {
      if (this.stopping.aborted) break;
      const batch = await this.queue.take(manifest.queue).catch(unlessUnavailable);
      if (batch) return { batch, account, holding: this.holdings.add(manifest.queue, batch.id) };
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
      const queues = this.roster.inTurn().map(({ manifest }) => manifest.queue);
      const waited =
        queues.length === 0 || this.stopping.aborted ? sleep(UNEMPLOYED_MS) : this.queue.waitForWork(queues, IDLE_MS);
      waited.catch(() => sleep(IDLE_MS, undefined, { signal: this.stopping })).then(wake, wake);
    }).finally(() => {
      this.waiting = undefined;
    });
    return this.waiting;
  }
}
