// With several objectives, a solver that follows the harness's cost has a parameter for each objective after the
// first. It says how much of that cost is this objective, so that sweeping it moves the solver along the front.
import { plainValue } from "./numerals.ts";
import { type Objective, objectivesOf } from "./objective.ts";
import type { Parameters, Params } from "./parameters.ts";

const weightName = (metric: string): string => `weight_${metric}`;

export const weightParameters = ({ others = [] }: Objective): Parameters =>
  Object.fromEntries(
    others.map(({ name }) => [
      weightName(name),
      {
        type: "real",
        description: `The share of ${name} in what the solver minimises; the objectives before it get the rest`,
        default: 0.5,
        min: 0,
        max: 1,
        tune: { min: 0, max: 1 },
      },
    ]),
  );

/** Each objective's share, which add up to 1. Without the parameters, the first objective has it all. */
export function sharesOf(objective: Objective, params: Params): number[] {
  let shares = [1];
  for (const { name } of objective.others ?? []) {
    const weight = Number(plainValue(params[weightName(name)] ?? 0));
    shares = [...shares.map((share) => share * (1 - weight)), weight];
  }
  return shares;
}

/** An even sum of all the objectives, for asking what a solver can handle or what could affect it. */
export function evenSumOf(objective: Objective): Objective {
  if (!objective.others) return objective;
  const weights = objectivesOf(objective).map(({ name, direction }) => [name, direction === "maximize" ? -1 : 1]);
  return { direction: "minimize", weights: Object.fromEntries(weights) };
}
