import { childrenOf, defaultOrder, defineSolver, type Instance } from "@sweeplab/scheduling";
import { lowestOf } from "./operators/lowest.ts";
import { RULE_DETAILS } from "./rules/details.ts";
import { insertByRank } from "./rules/insertion.ts";
import { downwardRanks, upwardRanks } from "./rules/ranks.ts";

export const cpop = defineSolver({
  name: "cpop",
  description: "Critical path on a processor: like heft, with the longest path kept on one machine",
  details: ["Topcuoglu, Hariri and Wu (2002). Of several critical paths, it takes the first.", RULE_DETAILS],
  deterministic: true,
  solve({ instance }) {
    const { machines, times } = instance;
    const upward = upwardRanks(instance);
    const path = criticalPath(instance, upward);
    const home = lowestOf(machines, (machine) =>
      path.reduce((sum, task) => sum + times[task * machines + machine]!, 0),
    );
    const ranks = downwardRanks(instance).map((downward, task) => downward + upward[task]!);
    return insertByRank(instance, ranks, new Map(path.map((task) => [task, home])));
  },
});

/** Follows the terms that made each upward rank, which needs no comparison of rounded sums. */
function criticalPath(instance: Instance, upward: Float64Array): number[] {
  const children = childrenOf(instance);
  const order = defaultOrder(instance);
  const path = [order[lowestOf(order.length, (position) => -upward[order[position]!]!)]!];
  for (const task of path) {
    const first = children.first[task]!;
    const count = children.first[task + 1]! - first;
    const next = lowestOf(count, (index) => -children.cost[first + index]! - upward[children.task[first + index]!]!);
    if (count > 0) path.push(children.task[first + next]!);
  }
  return path;
}
