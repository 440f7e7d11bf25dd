import { buildSpace, type Params, type Space } from "@sweeplab/core";
import { square, sum } from "@sweeplab/stats";
import { conditionalColony, noisyTraining } from "./formulas.ts";
import { type Scenario, times } from "./scenario.ts";

const noiseless = (name: string, space: Space, cost: Scenario["heldOutCost"]): Scenario => ({
  name,
  space,
  instances: 1,
  deterministic: true,
  cost,
  heldOutCost: cost,
});

/** The range is lopsided, so that its middle, the default, is not the optimum. */
function classic(name: string, size: number, min: number, max: number, cost: (point: number[]) => number): Scenario {
  const names = times(size, (axis) => `x${axis}`);
  const params = Object.fromEntries(names.map((axis) => [axis, { min, max }]));
  const space = buildSpace({ params }, undefined, "sampled");
  return noiseless(name, space, (values: Params) => cost(names.map((axis) => Number(values[axis]))));
}

/** Functions that one trial evaluates exactly. Each has a positive cost, so that tuners compare by ratio. */
export const noiselessScenarios: Scenario[] = [
  noiseless("training", noisyTraining.space, noisyTraining.heldOutCost),
  noiseless("colony", conditionalColony.space, conditionalColony.heldOutCost),
  classic("Rosenbrock", 4, -5, 10, (point) =>
    sum(point.slice(1).map((next, axis) => 100 * square(next - square(point[axis]!)) + square(1 - point[axis]!))),
  ),
  classic("Rastrigin", 6, -3, 8, (point) => sum(point.map((x) => 10 + square(x) - 10 * Math.cos(2 * Math.PI * x)))),
];
