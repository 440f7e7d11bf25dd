import { arrivalOrder, defineSolver } from "@sweeplab/scheduling";
import { RULE_DETAILS } from "./rules/details.ts";
import { placeInTurn } from "./rules/in-turn.ts";

export const met = defineSolver({
  name: "met",
  description: "Minimum execution time: each task goes to its fastest machine, however busy",
  details: ["As compared by Braun et al. (2001). Ties go to the lowest index.", RULE_DETAILS],
  deterministic: true,
  solve: ({ instance }) =>
    placeInTurn(instance, arrivalOrder(instance), (partial, task, machine) => partial.timeOn(task, machine)),
});
