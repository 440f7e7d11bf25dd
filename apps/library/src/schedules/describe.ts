import type { Budget, Objective, Params, Timeline } from "@sweeplab/core";
import { checkSchedule, type Instance, metricsOf, type Schedule, scheduling } from "@sweeplab/scheduling";

/** The trial that a schedule came from. */
export interface ScheduleOrigin {
  instance: string;
  solver: string;
  params: Params;
  budget: Budget;
  seed: number;
  objective: Objective;
  value: number;
}

export interface MachineLoad {
  id: string;
  /** How many it runs. */
  tasks: number;
  /** Seconds. */
  busy: number;
  finish: number;
}

/** One schedule in full, as plain data. */
export interface DescribedSchedule extends ScheduleOrigin {
  metrics: Record<string, number>;
  lowerBound: number;
  /** makespan / lowerBound − 1, or null when the bound is 0. */
  gap: number | null;
  /** A zero-based machine per task, and the order in which machines take their tasks. */
  assignment: number[];
  order: number[];
  machines: MachineLoad[];
  /** In instance order. */
  tasks: { id: string; machine: string; start: number; finish: number }[];
}

export async function describeSchedule(
  origin: ScheduleOrigin,
  instance: Instance,
  schedule: Schedule,
): Promise<DescribedSchedule> {
  const { assignment, order } = checkSchedule(instance, schedule);
  const timeline = scheduling.chart!(instance, schedule);
  const metrics = metricsOf(instance, schedule);
  const lowerBound = await scheduling.lowerBound!(instance);
  return {
    ...origin,
    metrics,
    lowerBound,
    gap: lowerBound > 0 ? metrics.makespan! / lowerBound - 1 : null,
    assignment: [...assignment],
    order: [...order],
    machines: loadsOf(timeline),
    tasks: timeline.bars.map(({ lane, label, start, end }) => ({
      id: label,
      machine: timeline.lanes[lane]!,
      start,
      finish: end,
    })),
  };
}

export function loadsOf({ lanes, bars }: Timeline): MachineLoad[] {
  const loads = lanes.map((id) => ({ id, tasks: 0, busy: 0, finish: 0 }));
  for (const { lane, start, end } of bars) {
    const load = loads[lane]!;
    load.tasks++;
    load.busy += end - start;
    load.finish = Math.max(load.finish, end);
  }
  return loads;
}
