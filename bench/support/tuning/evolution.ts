import { buildSpace, type Params, Random } from "@sweeplab/core";
import { square, sum } from "@sweeplab/stats";
import { type Scenario, times } from "./scenario.ts";

const VARIABLES = 6;
const EVALUATIONS = 500;
const INSTANCES = 30;
const HELD_OUT = 600;

/** Shifted, skewed and rippled bowls, each to a different degree. */
const landscapes = times(INSTANCES + HELD_OUT, (instance) => {
  const random = Random.of("landscape", instance);
  const centre = times(VARIABLES, () => random.between(-3, 3));
  const [skew, ripple] = [random.between(0, 0.9), random.between(0, 1.5)];
  return (point: readonly number[]): number => {
    let [total, previous] = [0, 0];
    for (let axis = 0; axis < VARIABLES; axis++) {
      previous = point[axis]! - centre[axis]! + skew * previous;
      total += square(previous) + 4 * ripple * square(previous - Math.round(previous));
    }
    return total;
  };
});

/** Differential evolution (Storn and Price 1997), returning the logarithm of the lowest value found. */
function evolve(params: Params, instance: number, seed: number): number {
  const random = new Random("5eed".repeat(8), Math.imul(instance, 0x9e3779b1) ^ seed);
  const landscape = landscapes[instance]!;
  const { size, weight, crossover, dither, pull = 0 } = params as Record<string, number>;
  const points = times(size!, () => times(VARIABLES, () => random.between(-5, 5)));
  const values = points.map(landscape);
  let best = values.indexOf(Math.min(...values));
  for (let spent = size!; spent < EVALUATIONS; spent++) {
    const target = spent % size!;
    const first = random.below(size!);
    const [a, b] = [points[first]!, points[(first + 1 + random.below(size! - 1)) % size!]!];
    const base = points[params.base === "random" ? random.below(size!) : params.base === "best" ? best : target]!;
    const scale = weight! * (1 + dither! * random.between(-1, 1));
    const forced = random.below(VARIABLES);
    const child = points[target]!.map((kept, axis) => {
      if (axis !== forced && random.float() >= crossover!) return kept;
      const moved = base[axis]! + pull * (points[best]![axis]! - base[axis]!) + scale * (a[axis]! - b[axis]!);
      if (Math.abs(moved) <= 5) return moved;
      return params.bounds === "clip" ? 5 * Math.sign(moved) : random.between(-5, 5);
    });
    const value = landscape(child);
    if (value > values[target]!) continue;
    [points[target], values[target]] = [child, value];
    if (value < values[best]!) best = target;
  }
  return Math.log10(values[best]! + 1e-6);
}

/** A real algorithm with real noise. */
export const differentialEvolution: Scenario = {
  name: "differential evolution",
  space: buildSpace(
    {
      params: {
        size: { min: 4, max: 100, type: "integer", log: true, default: 30 },
        weight: { min: 0.05, max: 1.5, default: 0.8 },
        crossover: { min: 0, max: 1, default: 0.9 },
        dither: { min: 0, max: 1, default: 0 },
        base: ["random", "best", "target"],
        pull: { min: 0, max: 1, when: "base != 'best'", default: 0 },
        bounds: ["clip", "redraw"],
      },
    },
    undefined,
    "sampled",
  ),
  instances: INSTANCES,
  deterministic: false,
  cost: evolve,
  heldOutCost: (params) => sum(times(HELD_OUT, (index) => evolve(params, INSTANCES + index, 0))) / HELD_OUT,
};
