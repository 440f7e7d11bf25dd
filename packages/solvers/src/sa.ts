import type { Random } from "@sweeplab/core";
import { type Cursor, defineSolver, type SolverContext } from "@sweeplab/scheduling";
import { accepts, cooled } from "./operators/annealing.ts";
import { ROUNDING } from "./operators/constants.ts";
import { otherMachine, randomAssignment, scaled } from "./operators/draws.ts";
import { Horizon, stepsParameter } from "./operators/horizon.ts";
import { ONE_MACHINE_AND_ORDER, STEP_SHARES } from "./operators/no-effect.ts";
import { isOrderOpen, nearbyPosition, ORDER_BY_SEARCH, ruleOrder, shiftShareParameter } from "./operators/ordering.ts";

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
      default: 0.03,
      above: 0,
      tune: { min: 0.001, max: 3, log: true },
    },
    endTemperature: {
      type: "real",
      description: "In the same unit",
      default: 0.0001,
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
    shiftShare: shiftShareParameter,
  },
  noEffect: [ONE_MACHINE_AND_ORDER, ...STEP_SHARES],
  solve(context) {
    const { params, evaluator } = context;
    const horizon = new Horizon(context, params.steps);
    const walk = new Walk(context);
    let unit = 0;
    while (horizon.stepsLeft > 0) {
      evaluator.iterate();
      const steps = Math.min(STEPS_PER_LEVEL, horizon.stepsLeft);
      if (unit === 0) unit = walk.measureRise(steps);
      else walk.anneal(steps, unit * cooled(params.startTemperature, params.endTemperature, horizon.progress));
    }
  },
});

/** A schedule and its random neighbours. */
class Walk {
  private readonly cursor: Cursor;
  private readonly random: Random;
  /** Two per step, drawn a level at a time. */
  private readonly words = new Int32Array(2 * STEPS_PER_LEVEL);
  /** A level is shifts, then swaps, then moves: drawing the kind of each step would cost a third of the speed. */
  private readonly shiftsEnd: number;
  private readonly swapsEnd: number;

  constructor({
    instance,
    objective,
    params,
    evaluator,
    random,
  }: SolverContext<{ swapShare: number; shiftShare: number }>) {
    this.cursor = evaluator.cursor(randomAssignment(instance, random), ruleOrder(instance, objective));
    this.random = random;
    this.shiftsEnd = isOrderOpen(instance, objective) ? Math.round(STEPS_PER_LEVEL * params.shiftShare) : 0;
    this.swapsEnd = Math.round(this.shiftsEnd + (STEPS_PER_LEVEL - this.shiftsEnd) * params.swapShare);
  }

  /** Descends, and returns the median rise among the steps that it turned down; 0 without any. */
  measureRise(steps: number): number {
    const { cursor } = this;
    const rises: number[] = [];
    this.random.fill(this.words);
    for (let step = 0; step < steps; step++) {
      const rise = this.tryStep(step) - cursor.cost;
      if (rise <= 0) cursor.accept();
      else if (rise > ROUNDING * Math.abs(cursor.cost)) rises.push(rise);
    }
    return rises.sort((a, b) => a - b)[rises.length >> 1] ?? 0;
  }

  anneal(steps: number, temperature: number): void {
    const { cursor, random } = this;
    random.fill(this.words);
    for (let step = 0; step < steps; step++) {
      if (accepts(random, this.tryStep(step) - cursor.cost, temperature)) cursor.accept();
    }
  }

  private tryStep(step: number): number {
    const { cursor, words } = this;
    const tasks = cursor.assignment.length;
    const task = scaled(words[2 * step]!, tasks);
    const word = words[2 * step + 1]!;
    if (step >= this.shiftsEnd && step < this.swapsEnd) return cursor.trySwap(task, scaled(word, tasks));
    const source = cursor.assignment[task]!;
    const target = otherMachine(word, cursor.busy.length, source);
    if (step >= this.swapsEnd) return cursor.tryMove(task, target);
    // Half the shifts also change machine, since a task often fits elsewhere only at another time.
    return cursor.tryPlace(task, step & 1 ? target : source, nearbyPosition(this.random, cursor.sequence, task));
  }
}
