import type { Timeline } from "@sweeplab/core";
import type { Instance, Schedule } from "./instance.ts";
import { timelineOf } from "./scoring/timeline.ts";

/** A lane per machine and a bar per task, in instance order. */
export function chartOf(instance: Instance, schedule: Schedule): Timeline {
  const { start, finish } = timelineOf(instance, schedule);
  return {
    lanes: Array.from({ length: instance.machines }, (_, machine) => instance.machineIds?.[machine] ?? String(machine)),
    bars: Array.from(schedule.assignment, (lane, task) => ({
      lane,
      label: instance.taskIds?.[task] ?? String(task),
      start: start[task]!,
      end: finish[task]!,
    })),
  };
}
