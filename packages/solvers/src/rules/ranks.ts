import { childrenOf, defaultOrder, type Instance, parentsOf } from "@sweeplab/scheduling";

/* The ranks of Topcuoglu, Hariri and Wu (2002): path lengths in mean times and edge costs. */

function meanTimes({ tasks, machines, times }: Instance): Float64Array {
  const means = new Float64Array(tasks);
  for (let task = 0; task < tasks; task++) {
    let total = 0;
    for (let cell = task * machines; cell < (task + 1) * machines; cell++) total += times[cell]!;
    means[task] = total / machines;
  }
  return means;
}

/** Per task: the longest path from its start to the end of the graph. */
export function upwardRanks(instance: Instance): Float64Array {
  const children = childrenOf(instance);
  const ranks = meanTimes(instance);
  for (const task of defaultOrder(instance).toReversed()) {
    let longest = 0;
    for (let slot = children.first[task]!; slot < children.first[task + 1]!; slot++) {
      longest = Math.max(longest, children.cost[slot]! + ranks[children.task[slot]!]!);
    }
    ranks[task]! += longest;
  }
  return ranks;
}

/** Per task: the longest path from the start of the graph to its own start. */
export function downwardRanks(instance: Instance): Float64Array {
  const parents = parentsOf(instance);
  const means = meanTimes(instance);
  const ranks = new Float64Array(instance.tasks);
  for (const task of defaultOrder(instance)) {
    for (let slot = parents.first[task]!; slot < parents.first[task + 1]!; slot++) {
      const parent = parents.task[slot]!;
      ranks[task] = Math.max(ranks[task]!, ranks[parent]! + means[parent]! + parents.cost[slot]!);
    }
  }
  return ranks;
}
