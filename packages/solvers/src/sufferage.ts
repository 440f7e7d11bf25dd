import { defaultOrder, defineSolver } from "@sweeplab/scheduling";
import { RULE_DETAILS } from "./rules/details.ts";
import { placeGreedily } from "./rules/greedy.ts";
import { byFinish, placeInTurn } from "./rules/in-turn.ts";
import { PartialSchedule } from "./rules/partial-schedule.ts";
import { BySufferage } from "./rules/sufferage/index.ts";

export const sufferage = defineSolver({
  name: "sufferage",
  description: "Always places the task that would lose most on its second-best machine",
  details: ["Maheswaran et al. (1999), read as one task per step. Ties go to the lowest index.", RULE_DETAILS],
  deterministic: true,
  solve({ instance }) {
    if (instance.machines === 1) return placeInTurn(instance, defaultOrder(instance), byFinish);
    const partial = new PartialSchedule(instance);
    return placeGreedily(partial, new BySufferage(partial));
  },
});
