import type { Params, Tally } from "@sweeplab/core";
import type { Lane } from "@sweeplab/store";
import type { Trial, TrialSource } from "../sources/source.ts";

/** Trials that have their results, and run again for the files that their sweep keeps. */
export class RerunSource implements TrialSource {
  readonly isFixed = true;
  readonly tally: Tally;

  constructor(
    readonly lane: Lane,
    private readonly trials: Trial[],
  ) {
    this.tally = { planned: trials.length, done: 0, failed: 0, pruned: 0 };
  }

  draw(): Trial[] | undefined {
    return this.trials.length > 0 ? this.trials.splice(0) : undefined;
  }

  finish(): void {
    this.tally.done++;
  }

  isComplete(): boolean {
    return this.tally.done >= this.tally.planned;
  }

  finalists(): Params[] {
    return [];
  }
}
