import type { BackgroundLoad, Instance, Schedule } from "../instance.ts";
import { defaultOrder, parentsOf } from "../precedence.ts";
import { type CheckedSchedule, checkOrder, copyIndexes } from "./schedule-check.ts";
import { Totals } from "./totals.ts";

/** When `work` seconds at advertised speed, begun at `start`, end on a machine with this load. */
export function finishUnderLoad({ from, share }: BackgroundLoad, start: number, work: number): number {
  let period = 0;
  for (let last = from.length - 1; period < last; ) {
    const middle = (period + last + 1) >> 1;
    if (from[middle]! <= start) period = middle;
    else last = middle - 1;
  }
  let now = start;
  let left = work;
  for (; period + 1 < from.length; period++) {
    const capacity = (from[period + 1]! - now) * share[period]!;
    if (left <= capacity) break;
    left -= capacity;
    now = from[period + 1]!;
  }
  return now + left / share[period]!;
}

/** When each task starts and finishes, in seconds. One object serves many schedules of its instance in turn. */
export class Timeline {
  readonly start: Float64Array;
  readonly finish: Float64Array;
  /** Per machine: when its last task ends. */
  readonly freeAt: Float64Array;

  constructor(private readonly instance: Instance) {
    this.start = new Float64Array(instance.tasks);
    this.finish = new Float64Array(instance.tasks);
    this.freeAt = new Float64Array(instance.machines);
  }

  /** Plays a valid schedule, and fills in all of `totals`. The first `settled` tasks of the order keep their starts. */
  play(assignment: Int32Array, order: Int32Array, totals: Totals, settled: number = 0): void {
    const { tasks, machines, times, release, priority, load, edges } = this.instance;
    const { start, finish, freeAt } = this;
    const { busy, counts } = totals;
    const parents = edges && parentsOf(this.instance);
    for (let machine = 0; machine < machines; machine++) freeAt[machine] = busy[machine] = counts[machine] = 0;
    let makespan = 0;
    let responseSum = 0;
    let weightedSum = 0;
    for (let position = 0; position < tasks; position++) {
      const task = order[position]!;
      const machine = assignment[task]!;
      const released = release ? release[task]! : 0;
      let begin = position < settled ? start[task]! : freeAt[machine]!;
      if (released > begin) begin = released;
      if (parents && position >= settled) {
        for (let slot = parents.first[task]!, end = parents.first[task + 1]!; slot < end; slot++) {
          const parent = parents.task[slot]!;
          const arrival = finish[parent]! + (assignment[parent] === machine ? 0 : parents.cost[slot]!);
          if (arrival > begin) begin = arrival;
        }
      }
      const work = times[task * machines + machine]!;
      const end = load ? finishUnderLoad(load[machine]!, begin, work) : begin + work;
      start[task] = begin;
      finish[task] = freeAt[machine] = end;
      busy[machine]! += load ? end - begin : work;
      counts[machine]!++;
      if (end > makespan) makespan = end;
      responseSum += end - released;
      weightedSum += priority ? priority[task]! * end : end;
    }
    totals.makespan = makespan;
    totals.responseSum = responseSum;
    totals.weightedSum = weightedSum;
  }
}

/** A private copy of `schedule`, or a `ScheduleError` that says what is wrong with it. */
export function checkSchedule(instance: Instance, schedule: Schedule): CheckedSchedule {
  const { tasks, machines } = instance;
  const assignment = copyIndexes("assignment", schedule.assignment, machines, new Int32Array(tasks));
  if (schedule.order == null) return { assignment, order: defaultOrder(instance) };
  const order = copyIndexes("order", schedule.order, tasks, new Int32Array(tasks));
  checkOrder(instance, order, new Int32Array(tasks));
  return { assignment, order };
}

/** Checks a schedule and plays it. `totals.busy` is the load per machine. */
export function timelineOf(
  instance: Instance,
  schedule: Schedule,
): { start: Float64Array; finish: Float64Array; totals: Totals } {
  const { assignment, order } = checkSchedule(instance, schedule);
  const timeline = new Timeline(instance);
  const totals = new Totals(instance);
  timeline.play(assignment, order, totals);
  return { start: timeline.start, finish: timeline.finish, totals };
}
