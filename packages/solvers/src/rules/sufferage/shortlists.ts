import type { Claim } from "../greedy.ts";
import type { PartialSchedule } from "../partial-schedule.ts";

/** Longer lists are renewed less often, but each reading of them costs more. */
const LISTED_MACHINES = 6;
const ABSENT = -1;

/**
 * Ready tasks, each with the few machines that were its soonest when its whole row was last read. Finish times only
 * rise, so no unlisted machine can finish it sooner than the best unlisted one could then. That bounds its sufferage
 * from the list alone, and the row is read again only when the bound could win.
 */
export class Shortlists {
  private size = 0;
  private readonly length: number;
  /** Per slot: a task, its two soonest listed machines in 16 bits each, and its bound. A step reads little else. */
  private readonly tasks: Int32Array;
  private readonly pairs: Int32Array;
  private readonly bounds: Float64Array;
  /** Per task. */
  private readonly slots: Int32Array;
  private readonly soonestUnlisted: Float64Array;
  /** Per task and place in its list. */
  private readonly machines: Uint16Array;
  private readonly times: Float64Array;
  /** The list being made, with one place more. */
  private readonly ranked: { machines: Uint16Array; finishes: Float64Array };

  constructor(private readonly partial: PartialSchedule) {
    const { tasks, machines } = partial.instance;
    this.length = Math.min(machines, LISTED_MACHINES);
    this.tasks = new Int32Array(tasks);
    this.pairs = new Int32Array(tasks);
    this.bounds = new Float64Array(tasks);
    this.slots = new Int32Array(tasks).fill(ABSENT);
    this.soonestUnlisted = new Float64Array(tasks);
    this.machines = new Uint16Array(tasks * this.length);
    this.times = new Float64Array(tasks * this.length);
    this.ranked = { machines: new Uint16Array(this.length + 1), finishes: new Float64Array(this.length + 1) };
  }

  add(task: number): void {
    this.tasks[this.size] = task;
    this.slots[task] = this.size;
    this.renew(this.size++);
  }

  /** Whether the task was there. */
  delete(task: number): boolean {
    const slot = this.slots[task]!;
    if (slot === ABSENT) return false;
    const last = --this.size;
    for (const column of [this.tasks, this.pairs, this.bounds]) column[slot] = column[last]!;
    this.slots[this.tasks[slot]!] = slot;
    this.slots[task] = ABSENT;
    return true;
  }

  /** Improves on `best`. No machine but `changed` may have got a task since the last search. */
  search(best: Claim, changed: number): void {
    const { tasks, pairs, bounds, size } = this;
    let needed = best.urgency;
    for (let slot = 0; slot < size; slot++) {
      const pair = pairs[slot]!;
      const isStale = (pair & 0xffff) === changed || pair >> 16 === changed;
      if (!isStale && bounds[slot]! < needed) continue;
      const isExact = this.rebound(slot);
      if (!best.losesTo(bounds[slot]!, tasks[slot]!)) continue;
      if (!isExact) this.renew(slot);
      best.consider(bounds[slot]!, tasks[slot]!);
      needed = best.urgency;
    }
  }

  /** Whether the new bound is the sufferage itself. */
  private rebound(slot: number): boolean {
    const { partial, machines, times, length } = this;
    const { freeAt } = partial;
    const task = this.tasks[slot]!;
    const ready = partial.readyEverywhere(task);
    let first = Infinity;
    let second = Infinity;
    let pair = 0;
    for (let at = task * length, end = at + length; at < end; at++) {
      const machine = machines[at]!;
      const finish = freeAt[machine]! < ready ? partial.finishOn(task, machine) : freeAt[machine]! + times[at]!;
      if (finish < first) {
        second = first;
        first = finish;
        pair = (pair << 16) | machine;
      } else if (finish < second) {
        second = finish;
        pair = (machine << 16) | (pair & 0xffff);
      }
    }
    const unlisted = this.soonestUnlisted[task]!;
    this.pairs[slot] = pair;
    this.bounds[slot] = second - Math.min(first, unlisted);
    return second <= unlisted;
  }

  private renew(slot: number): void {
    const { partial, length } = this;
    const { freeAt, instance } = partial;
    const { times } = instance;
    const { machines, finishes } = this.ranked;
    const task = this.tasks[slot]!;
    const ready = partial.readyEverywhere(task);
    const row = task * freeAt.length;
    for (let place = 0; place <= length; place++) finishes[place] = Infinity;
    let unlisted = Infinity;
    for (let machine = 0; machine < freeAt.length; machine++) {
      let finish = freeAt[machine]! + times[row + machine]!;
      if (finish >= unlisted) continue;
      if (freeAt[machine]! < ready) finish = partial.finishOn(task, machine);
      if (finish >= unlisted) continue;
      let place = length;
      for (; place > 0 && finishes[place - 1]! > finish; place--) {
        finishes[place] = finishes[place - 1]!;
        machines[place] = machines[place - 1]!;
      }
      finishes[place] = finish;
      machines[place] = machine;
      unlisted = finishes[length]!;
    }
    for (let place = 0; place < length; place++) {
      this.machines[task * length + place] = machines[place]!;
      this.times[task * length + place] = times[row + machines[place]!]!;
    }
    this.soonestUnlisted[task] = unlisted;
    this.pairs[slot] = machines[0]! | (machines[1]! << 16);
    this.bounds[slot] = finishes[1]! - finishes[0]!;
  }
}
