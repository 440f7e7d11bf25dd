import { arrivalOrder, defineSolver } from "@sweeplab/scheduling";
import { RULE_DETAILS } from "./rules/details.ts";
import { placeInTurn } from "./rules/in-turn.ts";

export const olb = defineSolver({
  name: "olb",
  description: "Opportunistic load balancing: each task in arrival order goes to the first free machine",
  details: ["As compared by Braun et al. (2001). Ties go to the lowest index.", RULE_DETAILS],
  deterministic: true,
  solve: ({ instance }) =>
    placeInTurn(instance, arrivalOrder(instance), (partial, _, machine) => partial.freeAt[machine]!),
});
