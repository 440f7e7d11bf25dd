import type { Limit } from "@sweeplab/core";
import type { Candidate } from "./candidates.ts";

/** A configuration on a block, numbered as by `blockAt`. */
export interface Trial {
  candidate: Candidate;
  block: number;
  limit?: Limit;
}

/** A search's trials, adopted and proposed alike. Only bookkeeping, so that it is quick to rebuild. */
export class History {
  /** The configurations that have a trial, in the order of their first. */
  readonly started: Candidate[] = [];
  /** Those with a cost on every block, in the order that they got their last. */
  readonly finished: Candidate[] = [];
  /** In the order of telling. */
  readonly told: Trial[] = [];
  readonly untold = new Set<Trial>();
  /** Adopted trials on blocks that this search does not use. They only count towards its trials. */
  outside = 0;
  /** How many trials had been spent after the last adoption. */
  adopted = 0;

  /** A configuration can run on `blocks` blocks, which may be Infinity. A `WorkCounter` keeps `trials` up to date. */
  constructor(
    public trials: number,
    readonly blocks: number,
  ) {}

  get spent(): number {
    return this.told.length + this.untold.size + this.outside;
  }

  /** From 0 to 1. It starts again after adopting: a search that had narrowed towards its old end must widen again. */
  get progress(): number {
    return (this.spent - this.adopted) / (this.trials - this.adopted);
  }

  get left(): number {
    return Math.max(0, this.trials - this.spent);
  }

  /** Whether every started configuration has a trial, told or not, on every block. */
  get isFull(): boolean {
    return this.told.length + this.untold.size === this.started.length * this.blocks;
  }

  start(trial: Trial): void {
    const { candidate, block } = trial;
    // A promotion is no new trial, and only changes its cost.
    if (candidate.costs.has(block)) return;
    if (candidate.costs.size === 0) this.started.push(candidate);
    candidate.costs.set(block, undefined);
    this.untold.add(trial);
  }

  finish(trial: Trial, cost: number, otherCosts?: readonly number[]): void {
    const { candidate, block } = trial;
    candidate.costs.set(block, cost);
    if (otherCosts) candidate.otherCosts = (candidate.otherCosts ?? new Map()).set(block, otherCosts);
    if (!this.untold.delete(trial)) return;
    this.told.push(trial);
    if (++candidate.told === this.blocks) this.finished.push(candidate);
  }
}
