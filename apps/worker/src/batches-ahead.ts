import type { Batch } from "@sweeplab/core";
import type { HeldBatch } from "./held-batches.ts";

/** The queue's distance is its round-trip time: the shortest of this many of the latest takes. */
const TAKES_REMEMBERED = 8;

/**
 * Fetching ahead is not worth it for a queue that is nearer than this, or for a gap that is a smaller share of a batch.
 */
const LEAST_DISTANCE_MS = 3;
const LEAST_GAP_SHARE = 0.01;

/** Covers a batch that ends a little sooner than expected. */
const MARGIN_MS = 50;

/** A batch that no slot has started this long after it was due goes back, since other workers may be idle. */
const MAX_WAIT_MS = 500;

interface Fetched {
  held: HeldBatch;
}

/** Hides the round trip to a distant queue, by taking a slot's next batch shortly before its present one should end. */
export class BatchesAhead<Taking extends Fetched> {
  private readonly takeMs: number[] = [];
  /** Oldest first. Calling one claims its batch, if it still has one. */
  private readonly claims = new Set<() => Promise<Taking | undefined>>();

  constructor(
    private readonly take: () => Promise<Taking | undefined>,
    private readonly handBack: (taking: Taking) => void,
  ) {}

  get isDistant(): boolean {
    return this.distanceMs >= LEAST_DISTANCE_MS;
  }

  private get distanceMs(): number {
    return this.takeMs.length > 0 ? Math.min(...this.takeMs) : 0;
  }

  recordTake(ms: number): void {
    if (this.takeMs.push(ms) > TAKES_REMEMBERED) this.takeMs.shift();
  }

  /** Call it when a slot starts a batch, and the function that it returns when that batch has ended. */
  follow({ cells }: Batch): () => void {
    const expectedMs = 1000 * cells.reduce((sum, cell) => sum + cell.expectedSeconds * cell.seeds.length, 0);
    if (!this.isDistant || expectedMs === 0 || this.distanceMs < LEAST_GAP_SHARE * expectedMs) return () => {};
    // One round trip for the batch, and one for its instances.
    const leadMs = 2 * this.distanceMs + MARGIN_MS;
    const timer = setTimeout(() => this.fetch(leadMs + MAX_WAIT_MS), Math.max(0, expectedMs - leadMs));
    return () => clearTimeout(timer);
  }

  /** A batch that was fetched ahead, or is being fetched. */
  async claim(): Promise<Taking | undefined> {
    for (const claim of this.claims) {
      const taking = await claim();
      if (taking) return taking;
    }
    return undefined;
  }

  async handBackAll(): Promise<void> {
    for (let taking = await this.claim(); taking; taking = await this.claim()) this.handBack(taking);
  }

  private fetch(keepMs: number): void {
    const fetching = this.take();
    const claim = async (): Promise<Taking | undefined> => (this.claims.delete(claim) ? fetching : undefined);
    this.claims.add(claim);
    const giveUp = (): void => void claim().then((taking) => taking && this.handBack(taking));
    // A failure is left for whoever claims it.
    fetching.then(
      (taking) => {
        if (!taking) return giveUp();
        setTimeout(giveUp, keepMs).unref();
        taking.held.interruption.signal.addEventListener("abort", giveUp);
      },
      () => {},
    );
  }
}
