import type { NumberParameter } from "@sweeplab/core";
import type { Evaluator, SolverContext } from "@sweeplab/scheduling";

const STEPS_WITHOUT_BUDGET = 100_000;

/** For solvers that pace themselves to end when their steps or the budget do. */
export const stepsParameter = {
  type: "integer",
  description: `Candidates to try; 0 takes the whole budget, or ${STEPS_WITHOUT_BUDGET} without one`,
  default: 0,
  min: 0,
} as const satisfies NumberParameter;

/** Reads the share that is spent, from 0 to 1, of what is now left of the budget. */
export function budgetFromNow(evaluator: Evaluator): () => number {
  const before = evaluator.progress;
  return () => (before < 1 ? (evaluator.progress - before) / (1 - before) : 1);
}

/** How far a run is towards whichever comes first: its own `steps`, or the end of the budget. */
export class Horizon {
  private readonly evaluator: Evaluator;
  private readonly steps: number;
  /** Above 0 after a restart. */
  private readonly evaluationsBefore: number;
  private readonly ofBudget: () => number;

  constructor({ evaluator, budget }: SolverContext, steps: number) {
    const hasBudget = budget.evaluations !== undefined || budget.seconds !== undefined;
    this.evaluator = evaluator;
    this.steps = steps || (hasBudget ? Infinity : STEPS_WITHOUT_BUDGET);
    this.evaluationsBefore = evaluator.evaluations;
    this.ofBudget = budgetFromNow(evaluator);
  }

  /** Of the run's own steps. The budget is left out, since the evaluator ends the solver when that is spent. */
  get stepsLeft(): number {
    return this.steps - (this.evaluator.evaluations - this.evaluationsBefore);
  }

  /** From 0 to 1. */
  get progress(): number {
    return Math.min(1, Math.max(this.ofBudget(), (this.evaluator.evaluations - this.evaluationsBefore) / this.steps));
  }
}
