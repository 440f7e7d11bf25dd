import { defineSolver } from "@sweeplab/scheduling";
import { randomAssignment } from "./operators/draws.ts";
import { ONE_MACHINE } from "./operators/no-effect.ts";

export const random = defineSolver({
  name: "random",
  description: "The best of some uniformly random assignments",
  details: [
    "The floor that any search should clear. It leaves the order of tasks alone.",
    "For random search until a budget is spent, give the budget `restart: true`.",
  ],
  parameters: {
    samples: { type: "integer", description: "Assignments to draw", default: 1, min: 1 },
  },
  noEffect: [ONE_MACHINE],
  solve({ instance, params, evaluator, random }) {
    const assignment = new Int32Array(instance.tasks);
    for (let sample = 0; sample < params.samples; sample++) {
      evaluator.score(randomAssignment(instance, random, assignment));
    }
  },
});
