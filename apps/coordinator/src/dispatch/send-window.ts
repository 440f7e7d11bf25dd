import { MAX_BATCH_TRIALS } from "@sweeplab/core";

/** Enough to bring any window down to one batch of one trial. */
const MAX_HALVINGS = 14;

/** How much work may be out at once. It shrinks while the queue is full, and grows back as results arrive. */
export class SendWindow {
  private halvings = 0;

  /** For each slot, one batch waiting, one fetched ahead, one running and one whose receipt is on its way. */
  batchesFor(slots: number): number {
    return Math.max(1, (4 * slots + 2) >> this.halvings);
  }

  get trialsPerBatch(): number {
    return Math.max(1, MAX_BATCH_TRIALS >> this.halvings);
  }

  shrink(): void {
    this.halvings = Math.min(this.halvings + 2, MAX_HALVINGS);
  }

  grow(): void {
    this.halvings = Math.max(0, this.halvings - 1);
  }
}
