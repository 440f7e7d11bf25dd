import { defineSolver } from "sweeplab";

export default defineSolver({
  name: "climb",
  description: "Moves a random task to a random machine, and keeps the move unless it does much harm",
  parameters: {
    steps: { type: "integer", description: "Moves to try", default: 5000, min: 1 },
    slack: { type: "real", description: "Harm accepted at first", default: 0.01, min: 0, tune: { min: 0, max: 0.1 } },
  },
  solve({ instance: { tasks, machines }, params, evaluator, random }) {
    const cursor = evaluator.cursor(new Int32Array(tasks));
    for (let left = params.steps; left > 0; left--) {
      const tolerated = cursor.cost + (Math.abs(cursor.cost) * params.slack * left) / params.steps;
      if (cursor.tryMove(random.below(tasks), random.below(machines)) <= tolerated) cursor.accept();
    }
    // Returning nothing answers with the best schedule scored.
  },
});
