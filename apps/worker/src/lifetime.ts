import type { Batch, Receipt } from "@sweeplab/core";
import { trialsOf } from "./batch-trials.ts";
import type { BatchEnding } from "./solver-process/handle.ts";
import { SAFETY_FACTOR } from "./solver-process/messages.ts";

/**
 * A worker counts as new for this share of its time, in which a replacement would have hardly more time for a trial.
 */
const NEW_SHARE = 0.15;

/** A worker's time limit. */
export class Lifetime {
  private readonly startedAt = Date.now();
  private readonly deadline: number;

  constructor(
    private readonly seconds = Infinity,
    /**
     * Whether its run replaces it by workers with the same limit. A trial too long for a new one is then too long for
     * all.
     */
    private readonly isReplaced = false,
  ) {
    this.deadline = this.startedAt + seconds * 1000;
  }

  get msLeft(): number {
    return this.deadline - Date.now();
  }

  /** A trial of the batch is started only if it ends by then with time to spare. In milliseconds since the epoch. */
  deadlineFor({ solver, cells }: Batch): number {
    if (!this.isReplaced) return this.deadline;
    // The next worker carries on from the checkpoint.
    if (solver.checkpoints) return Infinity;
    const spareMs = (SAFETY_FACTOR - 1) * 1000 * (cells[0]?.expectedSeconds ?? 0);
    return this.deadline + (this.wasNewAt(Date.now()) ? spareMs : 0);
  }

  /** The trial of a batch, which was begun at `begunAt`, that no worker like this one can finish. */
  tooLongIn(batch: Batch, { attempts, outOfTime }: BatchEnding, begunAt: number): Receipt["tooLong"] {
    const trial = attempts.length;
    if (!this.isReplaced || batch.solver.checkpoints || !(outOfTime || this.msLeft < 1000)) return undefined;
    const expected = trialsOf(batch)[trial]?.cell.expectedSeconds;
    if (expected === undefined) return undefined;
    const isTooLong = outOfTime ? expected > this.seconds : trial === 0 && this.wasNewAt(begunAt);
    return isTooLong ? { trial, seconds: this.seconds } : undefined;
  }

  private wasNewAt(moment: number): boolean {
    return moment - this.startedAt < NEW_SHARE * this.seconds * 1000;
  }
}
