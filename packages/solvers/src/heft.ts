import { defineSolver, type Instance } from "@sweeplab/scheduling";
import { RULE_DETAILS } from "./rules/details.ts";
import { insertByRank } from "./rules/insertion.ts";
import type { OrderedSchedule } from "./rules/partial-schedule.ts";
import { upwardRanks } from "./rules/ranks.ts";

export const heft = defineSolver({
  name: "heft",
  description: "Heterogeneous earliest finish time: the standard list scheduler for task graphs",
  details: ["Topcuoglu, Hariri and Wu (2002), with insertion into idle gaps.", RULE_DETAILS],
  deterministic: true,
  solve: ({ instance }) => heftSchedule(instance),
});

export function heftSchedule(instance: Instance): OrderedSchedule {
  return insertByRank(instance, upwardRanks(instance));
}
