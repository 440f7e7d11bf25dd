import type { Instance } from "../instance.ts";
import { indexError } from "./schedule-check.ts";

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

  /** Fills in `busy` as if no machine had background load, and `makespan` as if no task ever waited. */
  addTimes(assignment: Int32Array): void {
    const { machines, times } = this.instance;
    const busy = this.busy;
    for (let machine = 0; machine < machines; machine++) busy[machine] = 0;
    for (let task = 0, row = 0; task < assignment.length; task++, row = (row + machines) | 0) {
      const machine = assignment[task]!;
      if (machine >>> 0 >= busy.length) throw indexError(`assignment[${task}]`, machine, machines);
      busy[machine]! += times[(row + machine) | 0]!;
    }
    this.makespan = highest(busy);
  }

  countTasks(assignment: Int32Array): void {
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
