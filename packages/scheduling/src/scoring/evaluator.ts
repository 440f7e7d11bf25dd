import { BusyCursor } from "./cursors/busy.ts";
import type { Cursor } from "./cursors/cursor.ts";
import { PeakCursor } from "./cursors/peak.ts";
import { PrefixCursor } from "./cursors/prefix.ts";
import { QueueCursor } from "./cursors/queue.ts";
import { TimelineCursor } from "./cursors/timeline.ts";
import { searchFormula } from "./goal.ts";
import type { Metric } from "./metrics.ts";
import { ScheduleError } from "./schedule-check.ts";
import type { TrialState } from "./trial-state.ts";

/** From this many tasks on, a full scoring dwarfs a look at the clock. */
const SLOW_TASKS = 2000;

/**
 * Scores a solver's candidates. A cost is the objective, negated when it is maximised: lower is always better.
 * Each candidate counts as one evaluation. A call past the budget throws, which ends the solver;
 * its answer is then the best candidate that it scored.
 */
export class Evaluator {
  constructor(private readonly trialState: TrialState) {}

  /** The cost of a whole schedule. An `Int32Array` or `Uint8Array` is fastest, and may be reused at once. */
  score(assignment: ArrayLike<number>, order?: ArrayLike<number>): number {
    const { instance, meter, scorer, best } = this.trialState;
    if (instance.tasks < SLOW_TASKS) meter.count();
    else meter.countSlow();
    const cost = scorer.score(assignment, order);
    best.offer(cost, scorer.assignment, scorer.order);
    return cost;
  }

  /** Any metric of the schedule just passed to `score`, at no further evaluation. Ask before changing that schedule. */
  metric(name: Metric): number {
    return searchFormula(name)(this.trialState.scorer.totalsFor(name));
  }

  /** Scores a schedule, and returns a copy of it on which small changes are scored far faster than by `score`. */
  cursor(assignment: ArrayLike<number>, order?: ArrayLike<number>): Cursor {
    const { trialState } = this;
    const cost = this.score(assignment, order);
    if (trialState.goal.isPeakLoad) return new PeakCursor(trialState, cost);
    const { edges, release, load } = trialState.instance;
    if (!trialState.goal.orderMatters && !load) return new BusyCursor(trialState, cost);
    if (edges) return new TimelineCursor(trialState, cost);
    return release || load ? new QueueCursor(trialState, cost) : new PrefixCursor(trialState, cost);
  }

  /** Counts candidates that the solver is about to rank by an estimate of its own. Only scored ones can be the best. */
  screen(candidates: number): void {
    if (!Number.isSafeInteger(candidates) || candidates < 0) {
      throw new ScheduleError(`screen() was given ${candidates}; expected a whole number, at least 0`);
    }
    this.trialState.meter.countMany(candidates);
  }

  /** Marks the start of an iteration or generation, for the `iterations` column and convergence plots. */
  iterate(): void {
    this.trialState.meter.iterations++;
  }

  /** Whether the order of tasks can change the cost, given this instance and objective. */
  get orderMatters(): boolean {
    return this.trialState.goal.orderMatters;
  }

  /** The share of the budget that is spent, from 0 to 1; 0 without a budget. Under `seconds` it reads the clock. */
  get progress(): number {
    return this.trialState.meter.progress;
  }

  get evaluations(): number {
    return this.trialState.meter.evaluations;
  }

  /** The lowest cost so far; `Infinity` before the first candidate. */
  get bestCost(): number {
    return this.trialState.best.cost;
  }

  /** A copy of the best schedule so far. */
  best(): { assignment: Int32Array; order: Int32Array } {
    const { assignment, order } = this.trialState.best;
    return { assignment: assignment.slice(), order: order.slice() };
  }
}
