import type { Instance } from "../instance.ts";

/** The few sums over a schedule from which every metric follows. */
export class Totals {
  /** Per machine: seconds spent running tasks. */
  readonly busy: Float64Array;
  /** Per machine: the number of tasks. */
  readonly counts: Int32Array;
  makespan = 0;
  /** Σ (finish − release) */
  responseSum = 0;
  /** Σ priority × finish */
  weightedSum = 0;

  constructor(readonly instance: Instance) {
    this.busy = new Float64Array(instance.machines);
    this.counts = new Int32Array(instance.machines);
  }

  countTasks(assignment: ArrayLike<number>): void {
    const counts = this.counts.fill(0);
    for (let task = 0; task < assignment.length; task++) counts[assignment[task]!]!++;
  }
}

export function highest(values: Float64Array): number {
  let found = -Infinity;
  for (let index = 0; index < values.length; index++) if (values[index]! > found) found = values[index]!;
  return found;
}

export function lowest(values: Float64Array): number {
  let found = Infinity;
  for (let index = 0; index < values.length; index++) if (values[index]! < found) found = values[index]!;
  return found;
}

export function sum(values: Float64Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index]!;
  return total;
}
