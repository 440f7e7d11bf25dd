import type { MetricDirections, Objective } from "@sweeplab/core";
import type { Instance, Schedule } from "../instance.ts";
import { perInstance } from "../per-instance.ts";
import { timelineOf } from "./timeline.ts";
import { highest, lowest, sum, type Totals } from "./totals.ts";

export const metricDirections = {
  makespan: "minimize",
  mean_completion: "minimize",
  weighted_completion: "minimize",
  mean_response: "minimize",
  imbalance: "minimize",
  load_ratio: "minimize",
  count_deviation: "minimize",
  utilisation: "maximize",
  cost: "minimize",
  energy: "minimize",
} as const satisfies MetricDirections;

export type Metric = keyof typeof metricDirections;

const METRICS = Object.keys(metricDirections) as Metric[];

const releaseSum = perInstance(({ release }) => (release ? sum(release) : 0));
const prioritySum = perInstance(({ priority, tasks }) => (priority ? sum(priority) : tasks));

export const formulas: Readonly<Record<Metric, (totals: Totals) => number>> = {
  makespan: ({ makespan }) => makespan,
  mean_completion: ({ responseSum, instance }) => (responseSum + releaseSum(instance)) / instance.tasks,
  weighted_completion: ({ weightedSum, instance }) => weightedSum / prioritySum(instance),
  mean_response: ({ responseSum, instance }) => responseSum / instance.tasks,
  imbalance({ busy }) {
    const total = sum(busy);
    return total > 0 ? (highest(busy) - lowest(busy)) / (total / busy.length) : 0;
  },
  load_ratio({ busy }) {
    const least = lowest(busy);
    return least > 0 ? highest(busy) / least : Infinity;
  },
  count_deviation({ counts, instance: { tasks, machines } }) {
    let squares = 0;
    for (let machine = 0; machine < machines; machine++) squares += counts[machine]! * counts[machine]!;
    // Whole numbers up to the root, so that equal counts give exactly 0.
    return Math.sqrt(machines * squares - tasks * tasks) / machines;
  },
  // A schedule that takes no time wastes none.
  utilisation: ({ busy, makespan }) => (makespan > 0 ? sum(busy) / (busy.length * makespan) : 1),
  cost({ busy, instance: { price } }) {
    let money = 0;
    if (price) for (let machine = 0; machine < busy.length; machine++) money += busy[machine]! * price[machine]!;
    return money;
  },
  energy({ busy, makespan, instance: { busyPower, idlePower } }) {
    let joules = 0;
    for (let machine = 0; machine < busy.length; machine++) {
      if (busyPower) joules += busy[machine]! * busyPower[machine]!;
      if (idlePower) joules += (makespan - busy[machine]!) * idlePower[machine]!;
    }
    return joules;
  },
};

/** What the instance lacks for `metric` to mean anything, if it does. */
function lackFor(metric: Metric, instance: Instance): string | undefined {
  if (metric === "cost" && !instance.price) return "machines with a price";
  if (metric === "energy" && !instance.busyPower && !instance.idlePower) return "machines with busyPower or idlePower";
  if (metric === "weighted_completion" && prioritySum(instance) <= 0) return "a task with a priority above 0";
  if (metric === "load_ratio" && instance.tasks < instance.machines) return "at least as many tasks as machines";
  return undefined;
}

export const metricsIn = ({ weights }: Objective): Metric[] => Object.keys(weights) as Metric[];

/** Why no solver could optimise `objective` on this instance. */
export function refuseObjective(instance: Instance, objective: Objective): string | undefined {
  const metric = metricsIn(objective).find((name) => lackFor(name, instance));
  return metric && `${metric} needs ${lackFor(metric, instance)}; change the instance or the objective`;
}

const applicableTo = perInstance((instance) => METRICS.filter((metric) => !lackFor(metric, instance)));

/** Every metric that has a value for these totals. */
export function metricsFrom(totals: Totals): Partial<Record<Metric, number>> {
  const metrics: Partial<Record<Metric, number>> = {};
  for (const metric of applicableTo(totals.instance)) {
    const value = formulas[metric](totals);
    if (Number.isFinite(value)) metrics[metric] = value;
  }
  return metrics;
}

/** Checks a schedule and gives every metric that has a value for it. */
export function metricsOf(instance: Instance, schedule: Schedule): Partial<Record<Metric, number>> {
  return metricsFrom(timelineOf(instance, schedule).totals);
}

/** Whether `metric` changes with the order of tasks, and so takes a timeline to find. */
export function dependsOnOrder(metric: Metric, { edges, release, load, idlePower }: Instance): boolean {
  const tasksWait = edges !== undefined || release !== undefined;
  switch (metric) {
    case "count_deviation":
      return false;
    case "imbalance":
    case "load_ratio":
    case "cost":
      return load !== undefined;
    case "energy":
      return load !== undefined || (tasksWait && idlePower !== undefined);
    case "makespan":
    case "utilisation":
      return load !== undefined || tasksWait;
    default:
      return true;
  }
}
