import { defineSolver, orderBy } from "@sweeplab/scheduling";
import { RULE_DETAILS } from "./rules/details.ts";
import { byFinish, placeInTurn } from "./rules/in-turn.ts";
import { placeBySoonestFinish } from "./rules/soonest-finish.ts";

export const maxMin = defineSolver({
  name: "max-min",
  description: "Always places the task whose soonest finish is latest",
  details: ["Ibarra and Kim (1977), as compared by Braun et al. (2001). Ties go to the lowest index.", RULE_DETAILS],
  deterministic: true,
  solve({ instance }) {
    const { speeds, edges, release } = instance;
    if (!speeds || edges || release) return placeBySoonestFinish(instance, 1);
    // The longest task finishes last on every machine, so the order is known beforehand.
    const keys = speeds.length.map((length) => -length);
    return placeInTurn(instance, orderBy(instance, keys), byFinish);
  },
});
