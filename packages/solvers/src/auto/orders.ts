import type { Objective } from "@sweeplab/core";
import { type Instance, orderBy, type Schedule, sum, timelineOf } from "@sweeplab/scheduling";
import { isOrderOpen, ruleOrder } from "../operators/ordering.ts";
import { hasAny, weightOf } from "./terms.ts";

/** Smith's rule (1956): when no task waits, each machine best runs its tasks by rising time per weight. */
export class SmithRule {
  private readonly perWeight: Float64Array;

  /** Nothing if the rule does not hold, or if one order serves every assignment. */
  static for(instance: Instance, objective: Objective): SmithRule | undefined {
    const { edges, release, load } = instance;
    const holds = !edges && !release && !load;
    return holds && isOrderOpen(instance, objective) ? new SmithRule(instance, objective) : undefined;
  }

  private constructor(
    private readonly instance: Instance,
    objective: Objective,
  ) {
    const priority = instance.priority ?? new Float64Array(instance.tasks).fill(1);
    const plain = (weightOf(objective, "mean_completion") + weightOf(objective, "mean_response")) / instance.tasks;
    const perPriority = hasAny(objective, "weighted_completion")
      ? weightOf(objective, "weighted_completion") / sum(priority)
      : 0;
    this.perWeight = priority.map((own) => 1 / Math.max(plain + perPriority * own, 1e-100));
  }

  keyOf(task: number, machine: number): number {
    return this.instance.times[task * this.instance.machines + machine]! * this.perWeight[task]!;
  }
}

/** The schedule's assignment, in the best order for it if that is known, and otherwise in order of time. */
export function reordered(instance: Instance, objective: Objective, schedule: Schedule): Schedule {
  const { assignment } = schedule;
  const smith = SmithRule.for(instance, objective);
  if (smith) {
    const keys = Float64Array.from(assignment, (machine, task) => smith.keyOf(task, machine));
    return { assignment, order: orderBy(instance, keys) };
  }
  if (!isOrderOpen(instance, objective)) return { assignment, order: ruleOrder(instance, objective) };
  const { start, finish } = timelineOf(instance, schedule);
  const middles = start.map((time, task) => time + finish[task]!);
  return { assignment, order: orderBy(instance, middles) };
}
