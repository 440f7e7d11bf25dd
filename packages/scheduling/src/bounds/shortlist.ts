import type { Instance } from "../instance.ts";

/** The pairs of a task and a machine that are nearly the task's cheapest, where cost is weight × time. */
export interface Shortlist {
  /** The weights that it was made for. */
  weights: Float64Array;
  /** Per machine: the total time of the tasks for which no other machine comes close. */
  settled: Float64Array;
  /** The other tasks: the pairs of the k-th are at the indexes from `first[k]` up to `first[k + 1]`. */
  first: number[];
  machine: Int32Array;
  time: Float64Array;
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
  const settled = new Float64Array(machines);
  const first = [0];
  // Room for every pair costs nothing: the system only provides the pages that get written.
  const [kept, time] = [new Int32Array(sample * machines), new Float64Array(sample * machines)];
  let pairs = 0;
  for (let index = 0; index < sample; index++) {
    const task = Math.floor((index * tasks) / sample);
    const limit = factor * leastCost(instance, weights, task);
    if (limit === 0) continue;
    for (let machine = 0, cell = task * machines; machine < machines; machine++, cell++) {
      if (weights[machine]! * times[cell]! > limit) continue;
      kept[pairs] = machine;
      time[pairs++] = times[cell]!;
    }
    if (pairs - first.at(-1)! > 1) first.push(pairs);
    else settled[kept[--pairs]!]! += time[pairs]!;
  }
  return { weights, settled, first, machine: kept.subarray(0, pairs), time: time.subarray(0, pairs) };
}
