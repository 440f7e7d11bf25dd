import type { Evaluator, Instance, SolverContext } from "@sweeplab/scheduling";
import { budgetFromNow } from "../operators/horizon.ts";

/** Without a budget: a second from a few hundred tasks on, less below, and up to two for the largest matrices. */
function ownWork({ times: { length } }: Instance): number {
  return Math.min(1e9, Math.max(20e6, 600_000 * length)) + Math.min(1e9, 50 * length);
}

/**
 * How much a run may still do. Work is counted in nominal nanoseconds, from sizes alone, so that only a budget in
 * seconds lets the clock into the result.
 */
export class Effort {
  private readonly evaluator: Evaluator;
  private readonly allowance: number;
  private readonly evaluationLimit: number;
  private readonly isTimed: boolean;
  /** Leaves out earlier runs, and the first schedule. */
  private readonly ofBudget: () => number;
  private spent = 0;

  constructor({ instance, evaluator, budget }: SolverContext) {
    this.evaluator = evaluator;
    this.isTimed = budget.seconds !== undefined;
    this.evaluationLimit = budget.evaluations ?? Infinity;
    this.allowance = this.isTimed || budget.evaluations !== undefined ? Infinity : ownWork(instance);
    this.ofBudget = budgetFromNow(evaluator);
  }

  spend(work: number): void {
    this.spent += work;
  }

  /** From 0 to 1. */
  get progress(): number {
    return Math.max(this.ofBudget(), Math.min(1, this.spent / this.allowance));
  }

  /** About how many more candidates there is room for, at this much work each. */
  affordable(work: number): number {
    const { spent } = this;
    const ofBudget = this.ofBudget();
    const inTime = this.isTimed && spent > 0 ? (spent * (1 - ofBudget)) / ofBudget : Infinity;
    const left = Math.min(inTime, this.allowance - spent);
    return Math.max(0, Math.min(left / work, this.evaluationLimit - this.evaluator.evaluations));
  }
}
