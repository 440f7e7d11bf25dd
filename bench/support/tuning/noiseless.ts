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
export function classic(
  name: string,
  size: number,
  min: number,
  max: number,
  cost: (point: number[]) => number,
): Scenario {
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

/** The wells of Hartmann's function of six variables (Dixon and Szegő 1978), and the depth of its lowest point. */
const WELLS = [
  { depth: 1, steepness: [10, 3, 17, 3.5, 1.7, 8], centre: [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886] },
  { depth: 1.2, steepness: [0.05, 10, 17, 0.1, 8, 14], centre: [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991] },
  { depth: 3, steepness: [3, 3.5, 1.7, 10, 17, 8], centre: [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.665] },
  { depth: 3.2, steepness: [17, 8, 0.05, 10, 0.1, 14], centre: [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381] },
];
const DEEPEST = 3.32237;

function hartmann(point: number[]): number {
  const drops = WELLS.map(
    ({ depth, steepness, centre }) =>
      depth * Math.exp(-sum(point.map((x, axis) => steepness[axis]! * square(x - centre[axis]!)))),
  );
  return DEEPEST - sum(drops);
}

/** Neither of these can be solved one parameter at a time. */
export const coupledScenarios: Scenario[] = [
  classic("Hartmann", 6, 0, 1, hartmann),
  classic(
    "Dixon-Price",
    5,
    -6,
    10,
    (point) =>
      square(point[0]! - 1) + sum(point.slice(1).map((x, axis) => (axis + 2) * square(2 * square(x) - point[axis]!))),
  ),
];
