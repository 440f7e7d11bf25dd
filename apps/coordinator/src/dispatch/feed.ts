import { MAX_BATCH_TRIALS, type PlanEntry } from "@sweeplab/core";
import type { Attempt } from "@sweeplab/store";
import { PROBES } from "../sources/grid-order.ts";
import type { Trial, TrialSource } from "../sources/source.ts";
import { CostModel } from "./cost-model.ts";
import type { Claimant, Ledger, Pending } from "./ledger.ts";

/** Long enough to hide a round trip and a commit, short enough to lose little and to end evenly. */
const BATCH_SECONDS = 0.25;

/** A trial that has been lost this often travels alone, so that it takes no other down with it. */
const LOSSES_TO_ISOLATE = 2;

/** Trials that are drawn and not yet sent, over all feeds. */
const MAX_DRAWN_AHEAD = 100_000;

/** Cuts one source's trials into batches, and stops a solver that only ever fails. */
export class Feed implements Claimant {
  /** The first failure of this run, to show if the solver is stopped. */
  firstFailure: number | undefined;
  /** Whether its last draw ran out of time rather than out of trials. */
  isMidDraw = false;
  private backlog: Pending[] = [];
  private readonly costs = new CostModel();
  private sent = 0;
  private failures = 0;

  constructor(
    readonly source: TrialSource,
    readonly entry: PlanEntry,
    private readonly ledger: Ledger,
    /** How many feeds share the coordinator's memory. */
    private readonly feeds = 1,
  ) {}

  /** A success that arrives later starts it again. */
  get isStopped(): boolean {
    const { done, failed, planned } = this.source.tally;
    return this.failures >= PROBES && done === failed && done < planned;
  }

  /** Whether it has trials that are yet to be sent. */
  get isOpen(): boolean {
    const { planned, done } = this.source.tally;
    return done + this.sent < planned && !this.isStopped;
  }

  get hasBacklog(): boolean {
    return !this.isStopped && (this.isMidDraw || this.backlog.length > 0);
  }

  expectedSeconds(trial: Trial): number | undefined {
    return this.costs.predict(trial);
  }

  /**
   * The next batch's trials, if there are any before `deadline`, which is on the clock of `performance.now`.
   * `slots` is this feed's share of them, and may be a fraction.
   */
  nextBatch(slots: number, deadline: number, maxTrials: number = MAX_BATCH_TRIALS): Pending[] {
    if (this.isStopped) {
      // Another entry may be waiting for some of these too.
      this.ledger.putBack(this.backlog.splice(0));
      return [];
    }
    this.topUp(deadline);
    const { planned, done } = this.source.tally;
    // Batches shrink towards the end, so that all slots finish together. A search shares out all that it has under way:
    // sharing out its latest proposals alone would soon leave one trial in each batch.
    const left = this.source.isFixed ? planned - done - this.sent : this.backlog.length + this.sent;
    const share = Math.min(maxTrials, Math.ceil(Math.max(1, left) / (2 * slots)));
    // Until something has succeeded, costs say little, and a broken solver should be stopped early.
    const most = done > this.source.tally.failed ? share : 1;
    const batch: Pending[] = [];
    let seconds = 0;
    let read = 0;
    for (; read < this.backlog.length && batch.length < most; read++) {
      const pending = this.backlog[read]!;
      if (pending.isSettled) continue;
      seconds += pending.losses < LOSSES_TO_ISOLATE ? (this.costs.predict(pending.trial) ?? Infinity) : Infinity;
      if (seconds > BATCH_SECONDS && batch.length > 0) break;
      batch.push(pending);
    }
    this.backlog.splice(0, read);
    this.sent += batch.length;
    return batch;
  }

  settle(trial: Trial, attempt: Attempt): void {
    this.sent = Math.max(0, this.sent - 1);
    this.costs.record(trial, attempt.seconds);
    this.source.settle(trial, attempt);
    if (attempt.status === "ok") return;
    this.failures++;
    this.firstFailure ??= attempt.id;
  }

  putBack(returned: Pending[]): void {
    this.sent = Math.max(0, this.sent - returned.length);
    this.backlog = returned.concat(this.backlog);
  }

  private topUp(deadline: number): void {
    this.isMidDraw = false;
    while (this.backlog.length < Math.min(MAX_BATCH_TRIALS, MAX_DRAWN_AHEAD / this.feeds)) {
      const trials = this.source.draw();
      if (!trials) return;
      for (const trial of trials) {
        const pending = this.ledger.claim(trial, this);
        if (pending) this.backlog.push(pending);
      }
      if (performance.now() > deadline) break;
    }
    this.isMidDraw = true;
  }
}
