import type {
  Budget,
  GivenInstance,
  Objective,
  Parameters,
  Params,
  ParamsOf,
  PlainValue,
  Random,
  Solver,
} from "@sweeplab/core";

/** What a solver of `problem: custom` is handed. */
export interface CustomContext<Given = Params> {
  params: Given;
  /** A name as the sweep file gives it, or the path of a copy of the instance's file. */
  instance: string | number;
  seed: number;
  /** A stream that follows from the instance and the seed alone. */
  random: Random;
  /** Keeping to it is up to the solver. */
  budget: Budget;
  objective: Objective;
  /** The trial's own. */
  readonly folder: string;
  /** 1, unless the trial carries on from a checkpoint in its folder. */
  firstStep: number;
  /** The entry's `steps:`. */
  steps: number | undefined;
  /** For a run-time objective: how long this trial may run. */
  cutoff: number | undefined;
  /** Reports the next step. It rejects when the trial is to stop, so await it. */
  report(metrics: number | Record<string, unknown>): Promise<void>;
}

/**
 * The objective's value, or metrics that include those which the objective names, and perhaps a `bestSoFar` curve.
 * With no answer, the last report stands for it.
 */
export type CustomAnswer = number | Record<string, unknown> | undefined;

export type CustomSolver = Solver<GivenInstance, CustomContext, CustomAnswer>;

export interface CustomSolverDefinition<Declared extends Parameters<PlainValue>> {
  parameters: Declared;
  /** Default false. */
  deterministic?: boolean;
  solve(context: CustomContext<ParamsOf<Declared>>): CustomAnswer | Promise<CustomAnswer> | Promise<void>;
}

/** Declares a solver of `problem: custom`, with `params` typed from its `parameters`. */
export function defineCustomSolver<const Declared extends Parameters<PlainValue>>(
  definition: CustomSolverDefinition<Declared>,
): CustomSolverDefinition<Declared> {
  return definition;
}
