import { defineSolver } from "@sweeplab/scheduling";
import { arrivalOrder, byFinish, placeInTurn, RULE_DETAILS } from "./rules/plan.ts";

export const mct = defineSolver({
  name: "mct",
  description: "Minimum completion time: each task in arrival order goes where it finishes soonest",
  details: ["As compared by Braun et al. (2001). Ties go to the lowest index.", RULE_DETAILS],
  deterministic: true,
  solve: ({ instance }) => placeInTurn(instance, arrivalOrder(instance), byFinish),
});
