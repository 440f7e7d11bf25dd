import { defineSolver } from "@sweeplab/scheduling";
import { placeGreedily } from "./rules/greedy.ts";
import { RULE_DETAILS } from "./rules/plan.ts";

export const sufferage = defineSolver({
  name: "sufferage",
  description: "Always places the task that would lose most on its second-best machine",
  details: ["Maheswaran et al. (1999), read as one task per step. Ties go to the lowest index.", RULE_DETAILS],
  deterministic: true,
  // In a matrix, tasks with alike times can still differ in this, so a tree of them would pass over none.
  solve: ({ instance }) => placeGreedily(instance, { first: -1, second: 1 }, instance.speeds ? undefined : Infinity),
});
