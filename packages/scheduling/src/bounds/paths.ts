import type { Instance } from "../instance.ts";
import { childrenOf, defaultOrder, parentsOf } from "../precedence.ts";
import { finishUnderLoad } from "../scoring/timeline.ts";
import { lowest } from "../scoring/totals.ts";

/** What no schedule can beat even if no task ever waited for a machine. */
export interface Paths {
  /** Per task: it cannot start earlier. */
  heads: Float64Array;
  /** The critical path, with the communication that no choice of machines avoids. */
  longest: number;
}

export function forwardPaths(instance: Instance): Paths {
  const { tasks, machines, times, edges, release, load } = instance;
  const parents = parentsOf(instance);
  const heads = new Float64Array(tasks);
  const soonest = new Float64Array(tasks);
  // Per task and machine; only children look back at it.
  const finishes = new Float64Array(edges ? times.length : 0);
  const starts = new Float64Array(machines);
  let longest = 0;
  for (const task of defaultOrder(instance)) {
    starts.fill(release?.[task] ?? 0);
    for (let slot = parents.first[task]!; slot < parents.first[task + 1]!; slot++) {
      const parent = parents.task[slot]!;
      const fromElsewhere = soonest[parent]! + parents.cost[slot]!;
      for (let machine = 0; machine < machines; machine++) {
        starts[machine] = Math.max(starts[machine]!, Math.min(finishes[parent * machines + machine]!, fromElsewhere));
      }
    }
    let least = Infinity;
    for (let machine = 0, cell = task * machines; machine < machines; machine++, cell++) {
      const start = starts[machine]!;
      const finish = load ? finishUnderLoad(load[machine]!, start, times[cell]!) : start + times[cell]!;
      if (edges) finishes[cell] = finish;
      if (finish < least) least = finish;
    }
    heads[task] = lowest(starts);
    soonest[task] = least;
    longest = Math.max(longest, least);
  }
  return { heads, longest };
}

/** Per task: the least time from its finish to the end of the schedule. */
export function tailsOf(instance: Instance): Float64Array {
  const { tasks, machines, times, edges } = instance;
  const tails = new Float64Array(tasks);
  if (!edges) return tails;
  const children = childrenOf(instance);
  const fromStart = new Float64Array(tasks);
  for (const task of defaultOrder(instance).toReversed()) {
    for (let slot = children.first[task]!; slot < children.first[task + 1]!; slot++) {
      tails[task] = Math.max(tails[task]!, fromStart[children.task[slot]!]!);
    }
    fromStart[task] = tails[task]! + lowest(times.subarray(task * machines, (task + 1) * machines));
  }
  return tails;
}
