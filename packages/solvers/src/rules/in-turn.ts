import type { Instance } from "@sweeplab/scheduling";
import { lowestOf } from "../operators/lowest.ts";
import { type OrderedSchedule, PartialSchedule } from "./partial-schedule.ts";

/** Gives each task in turn the machine with the lowest score. */
export function placeInTurn(
  instance: Instance,
  order: Int32Array,
  score: (partial: PartialSchedule, task: number, machine: number) => number,
): OrderedSchedule {
  const partial = new PartialSchedule(instance);
  for (const task of order) {
    const machine = lowestOf(instance.machines, (candidate) => score(partial, task, candidate));
    partial.place(task, machine);
  }
  return partial.schedule;
}

export const byFinish = (partial: PartialSchedule, task: number, machine: number): number =>
  partial.finishOn(task, machine);
