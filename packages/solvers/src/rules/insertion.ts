import { type Instance, orderBy } from "@sweeplab/scheduling";
import { lowestOf } from "../operators/lowest.ts";
import { type OrderedSchedule, PartialSchedule } from "./partial-schedule.ts";

/** The times at which one machine has nothing to do, in order. The last stretch never ends. */
class IdleStretches {
  private readonly starts = [0];
  private readonly ends = [Infinity];

  /** When the first stretch that can hold the task would start it. */
  startOf(ready: number, time: number): number {
    return Math.max(ready, this.starts[this.firstFit(ready, time)]!);
  }

  occupy(start: number, time: number): void {
    const index = this.firstFit(start, time);
    const pieces = [
      { start: this.starts[index]!, end: start },
      { start: start + time, end: this.ends[index]! },
    ].filter((piece) => piece.start < piece.end);
    this.starts.splice(index, 1, ...pieces.map((piece) => piece.start));
    this.ends.splice(index, 1, ...pieces.map((piece) => piece.end));
  }

  private firstFit(ready: number, time: number): number {
    const { starts, ends } = this;
    let index = 0;
    for (let last = ends.length - 1; index < last; ) {
      const middle = (index + last) >> 1;
      if (ends[middle]! < ready + time) index = middle + 1;
      else last = middle;
    }
    while (starts[index]! + time > ends[index]!) index++;
    return index;
  }
}

/**
 * Takes tasks by falling rank, parents first, and puts each where it finishes soonest, also in a gap
 * between earlier ones. A task in `pinned` goes to the machine given there. A `surcharge`, in seconds, is
 * added to each finish before they are compared.
 */
export function insertByRank(
  instance: Instance,
  ranks: Float64Array,
  pinned?: ReadonlyMap<number, number>,
  surcharge: (task: number, machine: number) => number = () => 0,
): OrderedSchedule {
  const partial = new PartialSchedule(instance);
  const idle = Array.from({ length: instance.machines }, () => new IdleStretches());
  const startOn = (task: number, machine: number): number =>
    idle[machine]!.startOf(partial.readyOn(task, machine), partial.timeOn(task, machine));
  // Unlike its start, a task's middle also sorts one of no length before the task that follows it.
  const middles = new Float64Array(instance.tasks);
  const keys = ranks.map((rank) => -rank);
  for (const task of orderBy(instance, keys)) {
    const machine =
      pinned?.get(task) ??
      lowestOf(
        instance.machines,
        (other) => startOn(task, other) + partial.timeOn(task, other) + surcharge(task, other),
      );
    const [start, time] = [startOn(task, machine), partial.timeOn(task, machine)];
    idle[machine]!.occupy(start, time);
    partial.place(task, machine, start + time);
    middles[task] = start + time / 2;
  }
  return { assignment: partial.schedule.assignment, order: orderBy(instance, middles) };
}
