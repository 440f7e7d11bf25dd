import type { Objective } from "@sweeplab/core";
import { type Instance, leastCost, lowerBound, type Metric, metricsIn, perInstance, sum } from "@sweeplab/scheduling";

/* What the objective's terms say about a good schedule, before any is tried. */

/** The metric's weight in the cost, where lower is better; 0 if it has no part in it. */
export function weightOf({ weights, direction }: Objective, metric: Metric): number {
  return (direction === "maximize" ? -1 : 1) * (weights[metric] ?? 0);
}

export const hasAny = (objective: Objective, ...metrics: Metric[]): boolean =>
  metrics.some((metric) => weightOf(objective, metric) !== 0);

/** Whether the cost asks for equal busy times and nothing else, so that their height is no concern. */
export const wantsBalanceOnly = (objective: Objective): boolean =>
  metricsIn(objective).every((metric) =>
    metric === "utilisation"
      ? weightOf(objective, metric) < 0
      : (metric === "imbalance" || metric === "load_ratio") && weightOf(objective, metric) > 0,
  );

/** Per machine: what a busy second adds to the cost through `cost` and `energy`. */
export function busyRates({ machines, price, busyPower, idlePower }: Instance, objective: Objective): Float64Array {
  return Float64Array.from({ length: machines }, (_, machine) => {
    const watts = (busyPower?.[machine] ?? 0) - (idlePower?.[machine] ?? 0);
    return weightOf(objective, "cost") * (price?.[machine] ?? 0) + weightOf(objective, "energy") * watts;
  });
}

/** About what a second of makespan adds to the cost. */
export function makespanRate(instance: Instance, objective: Objective): number {
  const idleWatts = instance.idlePower ? sum(instance.idlePower) : 0;
  const direct = weightOf(objective, "makespan") + weightOf(objective, "energy") * idleWatts;
  const throughUtilisation = hasAny(objective, "utilisation") ? 1 / (makespanFloor(instance) || 1) : 0;
  return direct - weightOf(objective, "utilisation") * throughUtilisation;
}

/** The lower bound, rounded up when every schedule takes whole seconds. */
export const makespanFloor = perInstance((instance) => {
  const { times, edges, release, load } = instance;
  const isWhole = !load && [times, edges?.cost, release].every((values) => values?.every(Number.isInteger) ?? true);
  return isWhole ? Math.ceil(lowerBound(instance)) : lowerBound(instance);
});

/** No schedule costs less. */
export function costFloor(instance: Instance, objective: Objective): number {
  return metricsIn(objective).reduce(
    (total, metric) => total + weightOf(objective, metric) * idealOf(metric, instance),
    0,
  );
}

function idealOf(metric: Metric, instance: Instance): number {
  const { tasks, machines, price, busyPower } = instance;
  switch (metric) {
    case "makespan":
      return makespanFloor(instance);
    case "load_ratio":
    case "utilisation":
      return 1;
    case "count_deviation":
      return Math.sqrt((tasks % machines) * (machines - (tasks % machines))) / machines;
    case "cost":
      return price ? leastCharge(instance, price) : 0;
    case "energy":
      return busyPower ? leastCharge(instance, busyPower) : 0;
    default:
      return 0;
  }
}

/** Σ rate × time, with each task where that is least. */
export function leastCharge(instance: Instance, rates: Float64Array): number {
  return sum(new Float64Array(instance.tasks).map((_, task) => leastCost(instance, rates, task)));
}
