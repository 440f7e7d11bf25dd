import type { Instance } from "@sweeplab/scheduling";
import { PAST_LAST_TASK } from "./greedy.ts";

/** Box b holds boxes 2b and 2b + 1. */
export const ROOT = 1;

/** The first leaf of a tree that has room for this many tasks. */
export const firstLeafFor = (tasks: number, tasksPerLeaf: number): number =>
  1 << (32 - Math.clz32(Math.ceil(tasks / tasksPerLeaf) - 1));

/** Per box: the lowest index of its ready tasks, which wins a tie. */
export class LowestTasks {
  private readonly tasks: Int32Array;

  constructor(boxes: number) {
    this.tasks = new Int32Array(boxes).fill(PAST_LAST_TASK);
  }

  of(box: number): number {
    return this.tasks[box]!;
  }

  isEmpty(box: number): boolean {
    return this.tasks[box] === PAST_LAST_TASK;
  }

  add(box: number, task: number): void {
    this.tasks[box] = Math.min(this.tasks[box]!, task);
  }

  /** Updates a leaf that has only the tasks `left`, and the boxes that hold it. */
  keepOnly(leaf: number, left: readonly number[]): void {
    const { tasks } = this;
    tasks[leaf] = left.reduce((lowest, task) => Math.min(lowest, task), PAST_LAST_TASK);
    for (let box = leaf >> 1; box >= ROOT; box >>= 1) tasks[box] = Math.min(tasks[2 * box]!, tasks[2 * box + 1]!);
  }
}

/** Per box and column: the least and the most of the values of the box's ready tasks. */
export class Extremes {
  readonly least: Float64Array;
  readonly most: Float64Array;

  constructor(
    /** A row per task. */
    readonly values: Float64Array,
    boxes: number,
    private readonly columns: number,
  ) {
    this.least = new Float64Array(boxes * columns).fill(Infinity);
    this.most = new Float64Array(boxes * columns).fill(-Infinity);
  }

  /** Widens a box to cover a row of the values. */
  cover(box: number, row: number): void {
    const { values, least, most, columns } = this;
    for (let at = box * columns, from = row * columns, end = at + columns; at < end; at++, from++) {
      if (values[from]! < least[at]!) least[at] = values[from]!;
      if (values[from]! > most[at]!) most[at] = values[from]!;
    }
  }

  /** Takes a row out of a leaf, which keeps the rows `left`, and out of the boxes that hold it. */
  uncover(leaf: number, row: number, left: readonly number[]): void {
    const { values, least, most, columns } = this;
    for (let column = 0, at = leaf * columns; column < columns; column++, at++) {
      const value = values[row * columns + column]!;
      if (value > least[at]! && value < most[at]!) continue;
      least[at] = Infinity;
      most[at] = -Infinity;
      for (const other of left) {
        least[at] = Math.min(least[at]!, values[other * columns + column]!);
        most[at] = Math.max(most[at]!, values[other * columns + column]!);
      }
    }
    this.shrinkAbove(leaf);
  }

  private shrinkAbove(leaf: number): void {
    const { least, most, columns } = this;
    for (let box = leaf >> 1, hasShrunk = true; box >= ROOT && hasShrunk; box >>= 1) {
      hasShrunk = false;
      for (let at = box * columns, half = 2 * at, end = at + columns; at < end; at++, half++) {
        const low = Math.min(least[half]!, least[half + columns]!);
        const high = Math.max(most[half]!, most[half + columns]!);
        if (low !== least[at] || high !== most[at]) hasShrunk = true;
        least[at] = low;
        most[at] = high;
      }
    }
  }
}

/** Halves the tasks again and again, each time by the column that varies most among them against its whole range. */
export function leavesOfTasks({ tasks, machines, times, release }: Instance, firstLeaf: number): Int32Array {
  const columns = Array.from({ length: machines }, (_, machine) => (task: number) => times[task * machines + machine]!);
  if (release) columns.push((task) => release[task]!);
  const rangesOf = (group: Int32Array): number[] =>
    columns.map((column) => {
      let [least, most] = [Infinity, -Infinity];
      for (const task of group) {
        least = Math.min(least, column(task));
        most = Math.max(most, column(task));
      }
      return most - least;
    });
  const all = Int32Array.from({ length: tasks }, (_, task) => task);
  const whole = rangesOf(all);
  const leafOf = new Int32Array(tasks);
  const split = (group: Int32Array, box: number): void => {
    if (box >= firstLeaf) {
      for (const task of group) leafOf[task] = box;
      return;
    }
    const shares = rangesOf(group).map((range, index) => range / whole[index]! || 0);
    const column = columns[shares.indexOf(Math.max(...shares))]!;
    group.sort((a, b) => column(a) - column(b) || a - b);
    split(group.subarray(0, group.length >> 1), 2 * box);
    split(group.subarray(group.length >> 1), 2 * box + 1);
  };
  split(all, ROOT);
  return leafOf;
}
