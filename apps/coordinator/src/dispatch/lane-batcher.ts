import { isFailure, MAX_BATCH_TRIALS, type PlanEntry } from "@sweeplab/core";
import type { TrialResult } from "@sweeplab/store";
import { FIRST_TRIALS } from "../sources/grid-order.ts";
import type { Capacity, Trial, TrialSource } from "../sources/source.ts";
import { DurationModel } from "./duration-model.ts";
import type { PendingTrial, PendingTrials, Requester } from "./pending-trials.ts";

/** Long against a round trip and a commit; short enough that a lost batch costs little, and that slots finish together. */
const BATCH_SECONDS = 0.25;

/** A trial that has been lost this often gets a batch of its own, so that no other trial is lost with it. */
const LOSSES_TO_ISOLATE = 2;

/** Trials that are drawn and not yet sent, over all lanes. */
const MAX_DRAWN_AHEAD = 100_000;

/** Cuts one source's trials into batches, and stops a solver that only ever fails. */
export class LaneBatcher implements Requester {
  /** The first failure of this run, to show if the solver is stopped. */
  firstFailure: number | undefined;
  /** Whether its last draw ran out of time rather than out of trials. */
  isMidDraw = false;
  /** Trials that have been sent and have no result. */
  underWay = 0;
  readonly durations = new DurationModel();
  private backlog: PendingTrial[] = [];
  private failures = 0;

  constructor(
    readonly source: TrialSource,
    readonly entry: PlanEntry,
    private readonly pending: PendingTrials,
    /** How many lanes share the coordinator's memory. */
    private readonly lanes = 1,
  ) {}

  /** A success that arrives later starts it again. */
  get isStopped(): boolean {
    const { done, failed, planned } = this.source.tally;
    return this.failures >= FIRST_TRIALS && done === failed && done < planned;
  }

  /** Whether it has trials that are yet to be sent. */
  get isOpen(): boolean {
    const { planned, done } = this.source.tally;
    return done + this.underWay < planned && !this.isStopped;
  }

  get hasBacklog(): boolean {
    return !this.isStopped && (this.isMidDraw || this.backlog.length > 0);
  }

  /**
   * The next batch's trials, if there are any before `deadline`, which is on the clock of `performance.now`.
   * `slots` is this lane's share of them, and may be a fraction.
   */
  nextBatch(slots: number, deadline: number, maxTrials: number = MAX_BATCH_TRIALS): PendingTrial[] {
    if (this.isStopped) {
      // Another entry may be waiting for some of these too.
      this.pending.putBack(this.backlog.splice(0));
      return [];
    }
    this.topUp({ trialsAtOnce: slots / this.entry.cores, typicalSeconds: this.durations.typical }, deadline);
    const { planned, done } = this.source.tally;
    // Batches shrink towards the end, so that all slots finish together. A search shares out all that it has under way:
    // sharing out its latest proposals alone would soon leave one trial in each batch.
    const left = this.source.isFixed ? planned - done - this.underWay : this.backlog.length + this.underWay;
    const share = Math.min(maxTrials, Math.max(this.leastBatch(slots), Math.ceil(left / (2 * slots))));
    // Until something has succeeded, durations say little, and a broken solver should be stopped early.
    const most = done > this.source.tally.failed ? share : 1;
    const batch: PendingTrial[] = [];
    let seconds = 0;
    let read = 0;
    for (; read < this.backlog.length && batch.length < most; read++) {
      const pending = this.backlog[read]!;
      if (pending.isFinished) continue;
      seconds += pending.losses < LOSSES_TO_ISOLATE ? (this.durations.predict(pending.trial) ?? Infinity) : Infinity;
      if (seconds > BATCH_SECONDS && batch.length > 0) break;
      batch.push(pending);
    }
    this.backlog.splice(0, read);
    this.underWay += batch.length;
    return batch;
  }

  finish(trial: Trial, result: TrialResult): void {
    this.underWay = Math.max(0, this.underWay - 1);
    this.durations.record(trial, result.seconds);
    this.source.finish(trial, result);
    if (!isFailure(result)) return;
    this.failures++;
    this.firstFailure ??= result.attempt;
  }

  putBack(returned: PendingTrial[]): void {
    this.underWay = Math.max(0, this.underWay - returned.length);
    this.backlog = returned.concat(this.backlog);
  }

  /** A batch that is much shorter than a distant worker's round trip leaves its slot waiting. */
  private leastBatch(slots: number): number {
    if (!this.source.isFixed) return 1;
    const { planned, done } = this.source.tally;
    const worthSending = BATCH_SECONDS / 2 / (this.durations.typical ?? Infinity);
    return Math.max(1, Math.floor(Math.min(worthSending, (planned - done) / slots)));
  }

  private topUp(capacity: Capacity, deadline: number): void {
    this.isMidDraw = false;
    while (this.backlog.length < Math.min(MAX_BATCH_TRIALS, MAX_DRAWN_AHEAD / this.lanes)) {
      const trials = this.source.draw(capacity, deadline);
      if (!trials) return;
      for (const trial of trials) {
        const pending = this.pending.request(trial, this);
        if (pending) this.backlog.push(pending);
      }
      if (performance.now() > deadline) break;
    }
    this.isMidDraw = true;
  }
}
