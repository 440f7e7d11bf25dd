import { type Budget, type Params, paramsToJson, type Stage } from "@sweeplab/core";
import { budgetText } from "@sweeplab/store";
import type { Series } from "../results/results.ts";
import type { TrialSet } from "./trial-set.ts";

/** One configuration's trials. The same parameters under another budget are another configuration. */
export function trialsOf(
  { solver, params, budget }: { solver: string; params: Params; budget: Budget },
  stage?: Stage,
): TrialSet {
  return { solver, params: paramsToJson(params), budget: budgetText(budget), stage };
}

/** The search of the solver that has this series, under its budget. */
export function searchOf({ configuration: { solver, budget } }: Series): TrialSet {
  return { stage: "search", solver, budget: budgetText(budget) };
}
