import type { Instance } from "../instance.ts";

/** The pairs of a task and a machine that are nearly the task's cheapest, where cost is weight × time. */
export interface Shortlist {
  /** The weights that it was made for. */
  weights: Float64Array;
  /** Per machine: the total time of the tasks for which no other machine comes close. */
  settled: Float64Array;
  /** The other tasks: the pairs of the k-th are at the indexes from `first[k]` up to `first[k + 1]`. */
  first: number[];
  machine: number[];
  time: number[];
}

/** The weighted time of a task on its cheapest machine. */
export function leastCost({ machines, times }: Instance, weights: Float64Array, task: number): number {
  let least = Infinity;
  for (let machine = 0, cell = task * machines; machine < machines; machine++, cell++) {
    const cost = weights[machine]! * times[cell]!;
    if (cost < least) least = cost;
  }
  return least;
}

/** Looks at `sample` evenly spaced tasks, and keeps the pairs within `factor` of each task's cheapest. */
export function shortlistOf(instance: Instance, weights: Float64Array, factor: number, sample: number): Shortlist {
  const { tasks, machines, times } = instance;
  const list: Shortlist = { weights, settled: new Float64Array(machines), first: [0], machine: [], time: [] };
  for (let index = 0; index < sample; index++) {
    const task = Math.floor((index * tasks) / sample);
    const limit = factor * leastCost(instance, weights, task);
    if (limit === 0) continue;
    for (let machine = 0, cell = task * machines; machine < machines; machine++, cell++) {
      if (weights[machine]! * times[cell]! > limit) continue;
      list.machine.push(machine);
      list.time.push(times[cell]!);
    }
    if (list.time.length - list.first.at(-1)! === 1) list.settled[list.machine.pop()!]! += list.time.pop()!;
    else list.first.push(list.time.length);
  }
  return list;
}
