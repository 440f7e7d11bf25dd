import type { Objective } from "@sweeplab/core";
import { type Instance, leastCost, type Metric, metricsIn, sum } from "@sweeplab/scheduling";
import type { Relaxation } from "./relaxation.ts";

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

interface Setting {
  instance: Instance;
  objective: Objective;
  relaxation: Relaxation;
}

/** About what a second of makespan adds to the cost. */
export function makespanRate({ instance, objective, relaxation }: Setting): number {
  const idleWatts = instance.idlePower ? sum(instance.idlePower) : 0;
  const direct = weightOf(objective, "makespan") + weightOf(objective, "energy") * idleWatts;
  const throughUtilisation = hasAny(objective, "utilisation") ? 1 / (relaxation.floor || 1) : 0;
  return direct - weightOf(objective, "utilisation") * throughUtilisation;
}

/** No schedule costs less. */
export function costFloor({ instance, objective, relaxation }: Setting): number {
  return metricsIn(objective).reduce(
    (total, metric) => total + weightOf(objective, metric) * idealOf(metric, instance, relaxation),
    0,
  );
}

function idealOf(metric: Metric, instance: Instance, relaxation: Relaxation): number {
  const { tasks, machines, price, busyPower } = instance;
  switch (metric) {
    case "makespan":
      return relaxation.floor;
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
