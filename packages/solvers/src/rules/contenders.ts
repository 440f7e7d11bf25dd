import { arrivalOrder, type Instance } from "@sweeplab/scheduling";
import FlatQueue from "flatqueue";
import { NO_TASK } from "../operators/constants.ts";
import { ascendingIndexes } from "./sorting.ts";

/**
 * Of the independent tasks not yet placed, the two that could finish soonest on one machine.
 * Either may be `NO_TASK`. The time at which the machine is free must never go back.
 */
export interface Contenders {
  /** The shortest of those released by then. */
  released(freeAt: number): number;
  /** Of the others, the one with the least release + time. */
  coming(freeAt: number): number;
}

/** One per machine. They follow `placed` as the caller fills it in. */
export function contendersOf(instance: Instance, placed: Uint8Array): Contenders[] {
  const { tasks, machines, times, speeds, release } = instance;
  const shared = speeds && ascendingIndexes(speeds.length);
  const arrivals = arrivalOrder(instance);
  const column = new Float64Array(tasks);
  return Array.from({ length: machines }, (_, machine) => {
    if (shared && !release) return new AllReleased(shared, placed);
    for (let task = 0; task < tasks; task++) column[task] = times[task * machines + machine]!;
    const shortest = shared ?? ascendingIndexes(column);
    if (!release) return new AllReleased(shortest, placed);
    for (let task = 0; task < tasks; task++) column[task]! += release[task]!;
    return new Arriving({ shortest, soonest: ascendingIndexes(column), arrivals }, release, placed);
  });
}

class AllReleased implements Contenders {
  private position = 0;

  constructor(
    private readonly shortest: Int32Array,
    private readonly placed: Uint8Array,
  ) {}

  released(): number {
    while (this.placed[this.shortest[this.position]!]) this.position++;
    return this.shortest[this.position]!;
  }

  coming(): number {
    return NO_TASK;
  }
}

class Arriving implements Contenders {
  private readonly waiting = new FlatQueue<number>();
  /** Per task: its position in `orders.shortest`, which settles equal times. */
  private readonly rank: Int32Array;
  private arrived = 0;
  private passed = 0;

  constructor(
    private readonly orders: Record<"shortest" | "soonest" | "arrivals", Int32Array>,
    private readonly release: Float64Array,
    private readonly placed: Uint8Array,
  ) {
    this.rank = new Int32Array(placed.length);
    for (let position = 0; position < placed.length; position++) this.rank[orders.shortest[position]!] = position;
  }

  released(freeAt: number): number {
    const { waiting, placed, release } = this;
    for (; this.arrived < placed.length; this.arrived++) {
      const task = this.orders.arrivals[this.arrived]!;
      if (release[task]! > freeAt) break;
      if (!placed[task]) waiting.push(task, this.rank[task]!);
    }
    while (waiting.length > 0 && placed[waiting.peek()!]) waiting.pop();
    return waiting.peek() ?? NO_TASK;
  }

  coming(freeAt: number): number {
    for (; this.passed < this.placed.length; this.passed++) {
      const task = this.orders.soonest[this.passed]!;
      if (!this.placed[task] && this.release[task]! > freeAt) return task;
    }
    return NO_TASK;
  }
}
