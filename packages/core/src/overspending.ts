// The harness stops a solver at its budget only where it does the counting. Other solvers are held to it afterwards.
import type { Budget } from "./budget.ts";

/** Finishing a generation takes a solver a little past its evaluations. Migration 0002 has the same rule. */
const EVALUATIONS_SLACK = 0.1;

/** A trial's time includes starting the program, and depends on the host's load, so only a gross excess counts. */
const SECONDS_FACTOR = 2;
const START_UP_SECONDS = 10;

/** Throws when a trial spent so much more than its budget that its value cannot be compared with others. */
export function checkSpending(budget: Budget, spent: { value: number; evaluations?: number; seconds: number }): void {
  const { evaluations = Infinity, seconds = Infinity, restart } = budget;
  // Each restart is handed the whole budget, and the last may begin when nearly all of it is spent.
  const runs = restart ? 2 : 1;
  const refuse = (excess: string): never => {
    throw new Error(
      `the solver ${excess}\nits value of ${spent.value} does not count; keep to the budget, or raise it`,
    );
  };
  if ((spent.evaluations ?? 0) > (runs + EVALUATIONS_SLACK) * evaluations)
    refuse(`reported ${spent.evaluations} evaluations, but its budget is ${evaluations}`);
  if (spent.seconds > runs * SECONDS_FACTOR * seconds + START_UP_SECONDS)
    refuse(`took ${spent.seconds.toFixed(1)} s, but its budget is ${seconds} s`);
}
