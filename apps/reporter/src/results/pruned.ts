// A pruned trial has no value, so it is in no ranking or test. It still cost work, and shows where the results are poor.
import { groupBy, stepCost } from "@sweeplab/core";
import { median, sum } from "@sweeplab/stats";
import { CurveReader, type SteppedTrial, steppedTrialsOf } from "@sweeplab/store";
import { thinned } from "../figures/thinned.ts";
import type { StoredSweep } from "./from-store.ts";
import type { Configuration, Instance, Pruning } from "./results.ts";

/** A median hardly moves past this many curves. */
const MAX_REFERENCES = 30;

/** Fewer curves cannot tell a ratio from a difference. */
const MIN_TO_CHOOSE = 3;

/** For each entry and budget that has pruned trials. `isObjective` says whether the report's metric is what steps hold. */
export function readPruning(
  { store, revision }: StoredSweep,
  configurationOf: (entry: number, id: number) => Configuration,
  instances: readonly Instance[],
  isObjective: boolean,
): Pruning[] {
  const { entries } = revision.plan;
  const reader = new CurveReader(store);
  const costAt = (trial: SteppedTrial, step: number): number | undefined => {
    const value = reader.at(trial, step)?.value;
    return value === undefined ? undefined : stepCost(value, revision.direction);
  };
  const lanes = groupBy(steppedTrialsOf(store, revision.id), ({ entry, budget }) => `${entry} ${budget}`);
  return [...lanes.values()].flatMap((trials): Pruning[] => {
    const { entry, configuration: first } = trials[0]!;
    const fullSteps = entries[entry]!.solver.steps;
    if (fullSteps === undefined || !trials.some(({ status }) => status === "pruned")) return [];
    const { solver, budget } = configurationOf(entry, first);
    const workUntil = new Map<number, number>();
    let work = 0;
    for (const { configuration, status, steps } of trials) {
      work += status === "ok" ? 1 : steps / fullSteps;
      if (!workUntil.has(configuration)) workUntil.set(configuration, work);
    }
    const byInstance = isObjective ? [...groupBy(trials, ({ instance }) => instance)] : [];
    const estimates = byInstance.flatMap(([position, own]) =>
      estimateEnds(own, costAt, (value) => stepCost(value, revision.direction)).map(({ trial, cost }) => {
        return { configuration: configurationOf(entry, trial.configuration), instance: instances[position]!, cost };
      }),
    );
    return [{ solver, budget, work, workUntil, estimates }];
  });
}

type Continuation = (midway: number) => number;

/** By the references' typical ratio, unless a cost is not positive or their typical difference describes them better. */
function continuationOf(references: readonly { midway: number; end: number }[], isPositive: boolean): Continuation {
  const difference = median(references.map(({ end, midway }) => end - midway));
  const byDifference: Continuation = (cost) => cost + difference;
  if (!isPositive || references.some(({ midway }) => midway <= 0)) return byDifference;
  const ratio = median(references.map(({ end, midway }) => end / midway));
  const byRatio: Continuation = (cost) => cost * ratio;
  const missOf = (way: Continuation): number => sum(references.map(({ end, midway }) => Math.abs(way(midway) - end)));
  return references.length >= MIN_TO_CHOOSE && missOf(byDifference) < missOf(byRatio) ? byDifference : byRatio;
}

/**
 * Continues each pruned trial on one instance by as much as the full trials typically gained from its last step on. None
 * is put ahead of the best full trial.
 */
function estimateEnds(
  trials: readonly SteppedTrial[],
  costAt: (trial: SteppedTrial, step: number) => number | undefined,
  costOf: (value: number) => number,
): { trial: SteppedTrial; cost: number }[] {
  const full = trials.flatMap((trial) => (trial.value === null ? [] : [{ trial, end: costOf(trial.value) }]));
  const ends = full.map(({ end }) => end);
  const best = ends.reduce((a, b) => Math.min(a, b), Infinity);
  const pruned = groupBy(
    trials.filter(({ status }) => status === "pruned"),
    ({ steps }) => steps,
  );
  const estimates = [...pruned].flatMap(([step, own]) => {
    const references = thinned(full, MAX_REFERENCES)
      .map(({ trial, end }) => ({ end, midway: costAt(trial, step) ?? Infinity }))
      .filter(({ midway }) => midway < Infinity);
    if (references.length === 0) return [];
    const continued = continuationOf(references, best > 0);
    return own.flatMap((trial) => {
      const cost = costAt(trial, step);
      return cost === undefined ? [] : [{ trial, cost: Math.max(best, continued(cost)) }];
    });
  });
  // An infinite cost would pass for a failure.
  const worst = [...ends, ...estimates.map(({ cost }) => cost)]
    .filter(Number.isFinite)
    .reduce((a, b) => Math.max(a, b), best);
  return estimates.map(({ trial, cost }) => ({ trial, cost: Math.min(cost, worst) }));
}
