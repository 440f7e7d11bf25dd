import type { Objective, Random } from "@sweeplab/core";
import { type Evaluator, type Instance, metricsIn, type SolverContext } from "@sweeplab/scheduling";
import { ROUNDING } from "../operators/constants.ts";
import { Effort } from "./effort.ts";
import { type Relaxation, relaxationFor } from "./relaxation.ts";
import { costFloor, wantsBalanceOnly, weightOf } from "./terms.ts";

/** What the stages of a run share. They hand schedules on through the evaluator's best. */
export class Search {
  readonly instance: Instance;
  readonly objective: Objective;
  readonly evaluator: Evaluator;
  readonly random: Random;
  readonly effort: Effort;
  readonly relaxation: Relaxation;
  /** Whether the cost is the highest busy time and nothing else. */
  readonly isPeakLoad: boolean;
  /** Whether the cost is how far the advertised busy times differ, and nothing else. */
  readonly isBalance: boolean;
  private readonly goodEnough: number;

  constructor(context: SolverContext) {
    this.instance = context.instance;
    this.objective = context.objective;
    this.evaluator = context.evaluator;
    this.random = context.random;
    this.isPeakLoad =
      !this.evaluator.orderMatters &&
      metricsIn(this.objective).length === 1 &&
      weightOf(this.objective, "makespan") > 0;
    this.isBalance = !this.evaluator.orderMatters && wantsBalanceOnly(this.objective);
    this.effort = new Effort(context);
    this.relaxation = relaxationFor(context, () => this.effort.progress);
    const floor = costFloor(this);
    this.goodEnough = floor + ROUNDING * Math.abs(floor);
  }

  /** Whether a better schedule may exist, and less than this share of the effort is spent. */
  isOpen(until: number): boolean {
    return this.evaluator.bestCost > this.goodEnough && this.effort.progress < Math.min(1, until);
  }
}
