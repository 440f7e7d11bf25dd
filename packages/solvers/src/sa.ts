import { type Cursor, defineSolver } from "@sweeplab/scheduling";
import { accepts, cooled } from "./operators/annealing.ts";
import { otherMachine, randomAssignment } from "./operators/draws.ts";
import { Horizon, stepsParameter } from "./operators/horizon.ts";
import { isOrderOpen, nearbyPosition, ORDER_BY_SEARCH, ruleOrder } from "./operators/ordering.ts";

/** Steps at one temperature, which count as an iteration. */
const STEPS_PER_LEVEL = 100;

export const sa = defineSolver({
  name: "sa",
  description: "Simulated annealing over moves, swaps and shifts in the order, from a random start",
  details: [
    "It cools geometrically over its steps or the budget. Temperatures are in units of a typical rise in cost, which it measures in its first steps, so they suit any instance and objective. The SAIGA paper's table of parameters is lost; all of these are our choices.",
    ORDER_BY_SEARCH,
  ],
  parameters: {
    steps: stepsParameter,
    startTemperature: {
      type: "real",
      description: "As a share of the median rise in cost",
      default: 0.1,
      above: 0,
      tune: { min: 0.001, max: 3, log: true },
    },
    endTemperature: {
      type: "real",
      description: "In the same unit",
      default: 0.001,
      above: 0,
      tune: { min: 0.00001, max: 0.03, log: true },
    },
    swapShare: {
      type: "real",
      description: "The share of swaps among changes of machine",
      default: 0.5,
      min: 0,
      max: 1,
      tune: { min: 0, max: 0.95 },
    },
    shiftShare: {
      type: "real",
      description: "The share of steps that shift a task in the order, where that can help",
      default: 0.3,
      min: 0,
      max: 1,
      tune: { min: 0, max: 0.8 },
    },
  },
  solve(context) {
    const { instance, objective, params, evaluator, random } = context;
    const { tasks, machines } = instance;
    const horizon = new Horizon(context, params.steps);
    const cursor = evaluator.cursor(randomAssignment(instance, random), ruleOrder(instance, objective));
    const shiftsBelow = isOrderOpen(instance, objective) ? params.shiftShare : 0;
    const swapsBelow = shiftsBelow + (1 - shiftsBelow) * params.swapShare;

    const tryNeighbour = (): number => {
      const task = random.below(tasks);
      const kind = random.float();
      const machine = cursor.assignment[task]!;
      if (kind >= swapsBelow) return cursor.tryMove(task, otherMachine(random, machines, machine));
      if (kind >= shiftsBelow) return cursor.trySwap(task, random.below(tasks));
      // Half the shifts also change machine, since a task often fits elsewhere only at another time.
      const target = kind < shiftsBelow / 2 ? machine : otherMachine(random, machines, machine);
      return cursor.tryPlace(task, target, nearbyPosition(random, cursor.sequence, task));
    };

    let unit = 0;
    while (!horizon.isReached) {
      evaluator.iterate();
      if (unit === 0) {
        unit = medianRise(cursor, tryNeighbour, horizon);
        continue;
      }
      const temperature = unit * cooled(params.startTemperature, params.endTemperature, horizon.progress);
      for (let step = 0; step < STEPS_PER_LEVEL && !horizon.isReached; step++) {
        if (accepts(random, tryNeighbour() - cursor.cost, temperature)) cursor.accept();
      }
    }
  },
});

/** Descends for one level, and returns the median rise among the steps that it turned down; 0 without any. */
function medianRise(cursor: Cursor, tryNeighbour: () => number, horizon: Horizon): number {
  const rises: number[] = [];
  for (let step = 0; step < STEPS_PER_LEVEL && !horizon.isReached; step++) {
    const rise = tryNeighbour() - cursor.cost;
    if (rise <= 0) cursor.accept();
    else if (rise > 1e-9 * Math.abs(cursor.cost)) rises.push(rise);
  }
  return rises.sort((a, b) => a - b)[rises.length >> 1] ?? 0;
}
