// A solver follows one cost. To reach different parts of a front, it is given a weighted sum of the objectives.
import { type Objective, objectivesOf, type Params, sharesOf } from "@sweeplab/core";
import type { Instance } from "../instance.ts";
import { perInstance } from "../per-instance.ts";
import { defaultOrder } from "../precedence.ts";
import { type Metric, metricsOf } from "./metrics.ts";

type Scores = Partial<Record<Metric, number>>;

/** Each task in turn goes where `rate` × its time is lowest, and among equals to where it would end first. */
function greedyScores(instance: Instance, rate: (machine: number) => number): Scores {
  const { tasks, machines, times } = instance;
  const assignment = new Int32Array(tasks);
  const busy = new Float64Array(machines);
  for (const task of defaultOrder(instance)) {
    let best = { machine: 0, charge: Infinity, end: Infinity };
    for (let machine = 0; machine < machines; machine++) {
      const time = times[task * machines + machine]!;
      const [charge, end] = [rate(machine) * time, busy[machine]! + time];
      if (charge < best.charge || (charge === best.charge && end < best.end)) best = { machine, charge, end };
    }
    assignment[task] = best.machine;
    busy[best.machine] = best.end;
  }
  return metricsOf(instance, { assignment });
}

/** Quick schedules near the ends of a front: a balanced one, and the cheapest in money and in energy. */
const extremesOf = perInstance((instance) => {
  const { price, busyPower, idlePower } = instance;
  return {
    balanced: greedyScores(instance, () => 0),
    cost: greedyScores(instance, (machine) => price?.[machine] ?? 0),
    energy: greedyScores(instance, (machine) => (busyPower?.[machine] ?? 0) - (idlePower?.[machine] ?? 0)),
  };
});

/**
 * The amount of a metric that counts as 1 in the sum. Its size alone would crowd the schedules at the quick end, since
 * makespan varies far more than cost does, and its spread over the extremes would crowd them at the cheap end. So it
 * is the geometric mean of the two.
 */
function unitOf(metric: Metric, instance: Instance, metrics: readonly Metric[]): number {
  const extremes = extremesOf(instance);
  const schedules = [
    extremes.balanced,
    ...metrics.flatMap((one) => (one === "cost" || one === "energy" ? extremes[one] : [])),
  ];
  const values = schedules.flatMap((scores) => scores[metric] ?? []);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (!(most > 0)) return 1;
  const size = least || most;
  return Math.sqrt(size * (most - least || size));
}

/** The single objective that a solver with these parameters follows on this instance. */
export function tradeOffOf(instance: Instance, objective: Objective, params: Params): Objective {
  const objectives = objectivesOf(objective);
  const metrics = objectives.map(({ name }) => name as Metric);
  const shares = sharesOf(objective, params);
  const terms = objectives.map((one, at) => ({ ...one, share: shares[at]! })).filter(({ share }) => share > 0);
  if (terms.length === 1) return { direction: terms[0]!.direction, weights: { [terms[0]!.name]: 1 } };
  const weights = terms.map(({ name, direction, share }) => [
    name,
    (direction === "maximize" ? -share : share) / unitOf(name as Metric, instance, metrics),
  ]);
  return { direction: "minimize", weights: Object.fromEntries(weights) };
}
