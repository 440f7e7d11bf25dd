import { childrenOf, type Instance, parentsOf } from "@sweeplab/scheduling";
import { NO_TASK } from "../operators/constants.ts";
import type { OrderedSchedule, PartialSchedule } from "./partial-schedule.ts";

/** Above every task's index, so that any task wins a tie with it. */
export const PAST_LAST_TASK = 0x7fffffff;

/** A task's claim to be placed next. With no task given, it loses to every other. */
export class Claim {
  urgency = -Infinity;

  constructor(public task = PAST_LAST_TASK) {}

  /** Among equals, the task with the lowest index goes first. */
  losesTo(urgency: number, task: number): boolean {
    return urgency > this.urgency || (urgency === this.urgency && task < this.task);
  }

  /** Becomes this task, if that is more urgent. */
  consider(urgency: number, task: number): void {
    if (!this.losesTo(urgency, task)) return;
    this.urgency = urgency;
    this.task = task;
  }
}

/** A rule's view of the tasks whose parents are placed. */
export interface ReadyTasks {
  add(task: number): void;
  /** Places the most urgent one where it finishes soonest, and returns it. */
  placeNext(): number;
}

/** Completes an empty schedule, handing each task to `ready` as soon as it could be next. */
export function placeGreedily({ instance, schedule }: PartialSchedule, ready: ReadyTasks): OrderedSchedule {
  const children = childrenOf(instance);
  const { first } = parentsOf(instance);
  const waitingFor = first.subarray(1).map((end, task) => end - first[task]!);
  // Among identical tasks the lowest index always goes first, so each becomes ready only after the one before.
  const twins = nextTwins(instance, waitingFor);
  for (const twin of twins) if (twin !== NO_TASK) waitingFor[twin]!++;
  for (const [task, count] of waitingFor.entries()) if (count === 0) ready.add(task);

  for (let step = 0; step < instance.tasks; step++) {
    const task = ready.placeNext();
    if (twins[task] !== NO_TASK) ready.add(twins[task]!);
    for (let slot = children.first[task]!; slot < children.first[task + 1]!; slot++) {
      if (--waitingFor[children.task[slot]!]! === 0) ready.add(children.task[slot]!);
    }
  }
  return schedule;
}

/** Per task without parents: a later one with the same times and release. */
function nextTwins({ tasks, machines, times, release }: Instance, parentCounts: Int32Array): Int32Array {
  const rowOf = (task: number): Float64Array => times.subarray(task * machines, (task + 1) * machines);
  const weights = Float64Array.from({ length: machines }, (_, machine) => Math.sin(machine + 1));
  const twins = new Int32Array(tasks).fill(NO_TASK);
  const lastByDigest = new Map<number, number>();
  for (let task = 0; task < tasks; task++) {
    if (parentCounts[task]! > 0) continue;
    let digest = release?.[task] ?? 0;
    for (let machine = 0; machine < machines; machine++)
      digest += weights[machine]! * times[task * machines + machine]!;
    const last = lastByDigest.get(digest);
    lastByDigest.set(digest, task);
    if (last === undefined || release?.[last] !== release?.[task]) continue;
    if (rowOf(last).every((time, machine) => time === times[task * machines + machine])) twins[last] = task;
  }
  return twins;
}
