import type {
  BestSoFarPoint,
  Budget,
  Objective,
  Parameters,
  Params,
  ParamsOf,
  Random,
  RunningTrial,
  Solver,
} from "@sweeplab/core";
import type { Instance, Schedule } from "./instance.ts";
import type { Evaluator } from "./scoring/evaluator.ts";

/** What a scheduling solver is handed. The instance is shared between trials and must stay unchanged. */
export interface SolverContext<Given = Params> {
  instance: Instance;
  params: Given;
  objective: Objective;
  budget: Budget;
  /** Scores candidates by the objective, and ends the solver when the budget is spent. */
  evaluator: Evaluator;
  /** The only randomness that gives the same trial on every host. */
  random: Random;
  /** For a solver that brings its own generator. Each restart gets another. */
  seed: number;
  /** For the code that runs users' solvers. */
  running?: RunningTrial;
}

export interface Answer extends Schedule {
  /** The count of a solver that scores candidates without the evaluator; `null` when it is unknown. */
  evaluations?: number | null;
  /** How the objective improved, from a solver that scores candidates without the evaluator. */
  bestSoFar?: readonly BestSoFarPoint[];
}

/** A solver that returns nothing answers with the best candidate that it scored. */
// biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement must fit
export type SolverOutput = Answer | void;

export type SchedulingSolver = Solver<Instance, SolverContext, SolverOutput>;

export interface SolverDefinition<Declared extends Parameters>
  extends Omit<SchedulingSolver, "version" | "parameters" | "deterministic" | "solve"> {
  /** Default 1. */
  version?: number;
  parameters?: Declared;
  /** Default false. */
  deterministic?: boolean;
  solve(context: SolverContext<ParamsOf<Declared>>): SolverOutput | Promise<SolverOutput>;
}

/**
 * Declares a scheduling solver, with `params` typed from its `parameters`.
 *
 * ```ts
 * export default defineSolver({
 *   name: "climb",
 *   description: "Keeps every random move that helps",
 *   parameters: { steps: { type: "integer", description: "Moves to try", default: 1000, min: 1 } },
 *   solve({ instance: { tasks, machines }, params, evaluator, random }) {
 *     const cursor = evaluator.cursor(new Int32Array(tasks));
 *     for (let step = 0; step < params.steps; step++) {
 *       if (cursor.tryMove(random.below(tasks), random.below(machines)) <= cursor.cost) cursor.accept();
 *     }
 *   },
 * });
 * ```
 */
export function defineSolver<const Declared extends Parameters = Record<never, never>>(
  definition: SolverDefinition<Declared>,
): SchedulingSolver {
  // Planning checks every configuration against `parameters`, which is what makes the narrower `params` true.
  return { version: 1, parameters: {}, deterministic: false, ...definition } as SchedulingSolver;
}
