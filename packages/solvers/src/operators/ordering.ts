import type { NumberParameter, Objective, Random } from "@sweeplab/core";
import {
  defaultOrder,
  dependsOnOrder,
  highest,
  type Instance,
  lowest,
  type Metric,
  metricsIn,
  orderBy,
  parentsOf,
  perInstance,
  type Sequence,
} from "@sweeplab/scheduling";
import { upwardRanks } from "../rules/ranks.ts";

/** What `details` say about the order of tasks. */
export const ORDER_BY_RULE =
  "It searches assignments only. Where order matters, tasks run in an order fixed by rule for the objective: shortest first for completion times, earliest release or longest remaining path first for makespan.";
export const ORDER_BY_SEARCH =
  "It chooses the order of tasks as well as their machines, starting from a rule that suits the objective.";

export const shiftShareParameter = {
  type: "real",
  description: "The share of steps that shift a task in the order, where that can help",
  default: 0.3,
  min: 0,
  max: 1,
  tune: { min: 0, max: 0.8 },
} as const satisfies NumberParameter;

const COMPLETION_METRICS: readonly Metric[] = ["mean_completion", "weighted_completion", "mean_response"];

const shortestTimes = perInstance(({ tasks, machines, times }) =>
  new Float64Array(tasks).map((_, task) => lowest(times.subarray(task * machines, (task + 1) * machines))),
);

/** By when each task could finish if it took `durations` and never waited for a machine. */
function byEarliestFinish(instance: Instance, durations: Float64Array): Int32Array {
  const parents = parentsOf(instance);
  const finish = new Float64Array(instance.tasks);
  for (const task of defaultOrder(instance)) {
    let start = instance.release?.[task] ?? 0;
    for (let slot = parents.first[task]!; slot < parents.first[task + 1]!; slot++) {
      start = Math.max(start, finish[parents.task[slot]!]!);
    }
    finish[task] = start + durations[task]!;
  }
  return orderBy(instance, finish);
}

const shortestFirst = perInstance((instance) => byEarliestFinish(instance, shortestTimes(instance)));

/** Smith's rule: by time per priority, here in units of the highest priority so that it adds to release times. */
const smithOrder = perInstance((instance) => {
  const { priority } = instance;
  if (!priority) return shortestFirst(instance);
  const top = highest(priority);
  const durations = shortestTimes(instance).map((time, task) => time && (time * top) / priority[task]!);
  return byEarliestFinish(instance, durations);
});

const makespanOrder = perInstance((instance) => {
  if (instance.release)
    return byEarliestFinish(instance, instance.edges ? shortestTimes(instance) : new Float64Array(instance.tasks));
  return orderBy(
    instance,
    upwardRanks(instance).map((seconds) => -seconds),
  );
});

const orderedMetrics = (instance: Instance, objective: Objective): Metric[] =>
  metricsIn(objective).filter((metric) => dependsOnOrder(metric, instance));

/** A good order for any assignment; none when order cannot change the objective. It is shared, so copy to change it. */
export function ruleOrder(instance: Instance, objective: Objective): Int32Array | undefined {
  const metrics = orderedMetrics(instance, objective);
  if (metrics.length === 0) return undefined;
  if (metrics.includes("weighted_completion")) return smithOrder(instance);
  return metrics.some((metric) => COMPLETION_METRICS.includes(metric))
    ? shortestFirst(instance)
    : makespanOrder(instance);
}

/** False when `ruleOrder` is known to be optimal for every assignment, so that trying others would waste the budget. */
export function isOrderOpen(instance: Instance, objective: Objective): boolean {
  const metrics = orderedMetrics(instance, objective);
  if (metrics.length === 0) return false;
  if (instance.edges || metrics.length > 1) return true;
  const isCompletion = COMPLETION_METRICS.includes(metrics[0]!);
  if (instance.load) return isCompletion || instance.release !== undefined;
  return isCompletion && (instance.release !== undefined || !instance.speeds);
}

/** Whether, on an instance with one machine, no order is better than `ruleOrder`. */
export function isRuleBestOnOneMachine(instance: Instance, objective: Objective): boolean {
  if (!isOrderOpen(instance, objective)) return true;
  const { edges, release, load } = instance;
  // One machine is always in balance, and without release times it works without a break in any order.
  const unchanging: Metric[] = ["imbalance", "load_ratio"];
  if (!release) unchanging.push("makespan", "utilisation", "cost", "energy");
  const metrics = orderedMetrics(instance, objective).filter((metric) => !unchanging.includes(metric));
  const hasOnly = (...allowed: Metric[]): boolean => metrics.every((metric) => allowed.includes(metric));
  if (edges) return metrics.length === 0;
  if (release) return hasOnly("makespan");
  return hasOnly("mean_completion", "mean_response") || (!load && hasOnly("weighted_completion"));
}

/** A legal position for `task`. Every order of magnitude of distance is as likely, since most good shifts are short. */
export function nearbyPosition(
  random: Random,
  sequence: Pick<Sequence, "positions" | "earliest" | "latest">,
  task: number,
): number {
  const position = sequence.positions[task]!;
  const before = position - sequence.earliest(task);
  const after = sequence.latest(task) - position;
  const goesBack = after === 0 || (before > 0 && random.int32() < 0);
  const room = goesBack ? before : after;
  const distance = Math.min(room, Math.floor(Math.exp(random.float() * Math.log(room + 1))));
  return goesBack ? position - distance : position + distance;
}
