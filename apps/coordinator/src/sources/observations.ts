import { costOf, curveOf, InputError, type Plan, type PlanEntry } from "@sweeplab/core";
import type { Observation } from "@sweeplab/search";
import type { LimitedResults, TrialResult } from "@sweeplab/store";

/** What a strategy is told of a result. */
export function observationOf(result: TrialResult, plan: Plan, entry: PlanEntry, stored: LimitedResults): Observation {
  const { value, status } = result;
  const { direction, others } = plan.objective;
  const otherValues: number[] = others && value !== null ? JSON.parse(result.otherValues!) : [];
  if (plan.aggregate === "geomean" && value !== null && Math.min(value, ...otherValues) <= 0) {
    throw new InputError(
      `a search by aggregate geomean needs values above zero, but a trial gave ${Math.min(value, ...otherValues)}; use mean or rank, for which the results are kept`,
    );
  }
  if (result.cap !== undefined) return { cost: result.cap, isCut: true };
  const otherCosts = otherValues.map((other, index) => costOf(other, others![index]!.direction));
  const ended = { cost: costOf(value, direction), ...(others && { otherCosts }) };
  const { spendOn } = plan.search.strategy === "grid" ? {} : plan.search;
  if (spendOn !== undefined && value !== null) {
    const spent = stored.metricOf(result.attempt, spendOn);
    if (spent !== undefined && spent >= 0) return { ...ended, spent };
    throw new InputError(
      `the search spends ${spendOn}, but trial ${result.attempt} reported no such time; its results are kept`,
    );
  }
  if (entry.solver.steps === undefined) return ended;
  const steps = stored.stepsOf(result.attempt).filter(([step]) => step <= (result.step ?? Infinity));
  const [curve, step] = [curveOf(steps, direction), steps.at(-1)?.[0]];
  if (status !== "pruned") return { ...ended, curve, step };
  return { cost: curve.at(-1)?.[1] ?? Infinity, isCut: true, curve, step };
}
