import type { Instance } from "@sweeplab/scheduling";

/** Box b holds boxes 2b and 2b + 1. */
export const ROOT = 1;

/** Per box and machine: the least and the most of one quantity among the box's ready tasks. */
export class Extremes {
  readonly least: Float64Array;
  readonly most: Float64Array;

  constructor(
    /** Per task and machine. */
    readonly values: Float64Array,
    boxes: number,
    private readonly machines: number,
  ) {
    this.least = new Float64Array(boxes * machines).fill(Infinity);
    this.most = new Float64Array(boxes * machines).fill(-Infinity);
  }

  clear(box: number): void {
    this.least.fill(Infinity, box * this.machines, (box + 1) * this.machines);
    this.most.fill(-Infinity, box * this.machines, (box + 1) * this.machines);
  }

  /** Widens a box to cover row `row` of `lows` and `highs`. */
  cover(box: number, row: number, lows: Float64Array, highs: Float64Array): void {
    const { least, most, machines } = this;
    for (let at = box * machines, from = row * machines, end = at + machines; at < end; at++, from++) {
      if (lows[from]! < least[at]!) least[at] = lows[from]!;
      if (highs[from]! > most[at]!) most[at] = highs[from]!;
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
