import { type Objective, Random, resolveObjective } from "@sweeplab/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Instance } from "../instance.ts";
import { defaultOrder, orderBy } from "../precedence.ts";
import { FEATURES, sampleInstance } from "../testing/sample-instance.ts";
import type { Cursor } from "./cursors/cursor.ts";
import { Evaluator } from "./evaluator.ts";
import { IDLE_PENALTY } from "./goal.ts";
import { type Metric, metricDirections, metricsOf, refuseObjective } from "./metrics.ts";
import { timelineOf } from "./timeline.ts";
import { TrialState } from "./trial-state.ts";

interface Plain {
  assignment: number[];
  order: number[];
}

const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);

/** The metrics straight from their definitions, sharing no code with the evaluator. */
function slowMetrics(instance: Instance, { assignment, order }: Plain): Record<Metric, number> {
  const { tasks, machines, times, edges, release, priority, price, busyPower, idlePower, load } = instance;
  const start: number[] = [];
  const finish: number[] = [];
  order.forEach((task, position) => {
    const machine = assignment[task]!;
    const earlier = order.slice(0, position).filter((other) => assignment[other] === machine);
    const arrivals = [...(edges?.from ?? [])].map((parent, edge) =>
      edges!.to[edge] === task ? finish[parent]! + (assignment[parent] === machine ? 0 : edges!.cost[edge]!) : 0,
    );
    start[task] = Math.max(release?.[task] ?? 0, ...earlier.map((other) => finish[other]!), ...arrivals);
    const { from, share } = load?.[machine] ?? { from: [0], share: [1] };
    let left = times[task * machines + machine]!;
    finish[task] = start[task];
    for (let period = 0; period < from.length; period++) {
      const seconds = Math.min(Math.max(0, (from[period + 1] ?? Infinity) - finish[task]), left / share[period]!);
      finish[task] += seconds;
      left -= seconds * share[period]!;
    }
  });
  const own = Array.from({ length: machines }, (_, machine) => order.filter((task) => assignment[task] === machine));
  const busy = own.map((list) => total(list.map((task) => finish[task]! - start[task]!)));
  const weights = finish.map((_, task) => priority?.[task] ?? 1);
  const idle = busy.filter((seconds) => seconds === 0).length;
  const makespan = Math.max(...finish);
  const square = (value: number) => value * value;
  return {
    makespan,
    mean_completion: total(finish) / tasks,
    weighted_completion: total(finish.map((time, task) => time * weights[task]!)) / total(weights),
    mean_response: total(finish.map((time, task) => time - (release?.[task] ?? 0))) / tasks,
    imbalance: (Math.max(...busy) - Math.min(...busy)) / (total(busy) / machines) || 0,
    load_ratio: idle > 0 ? idle * IDLE_PENALTY : Math.max(...busy) / Math.min(...busy),
    count_deviation: Math.sqrt(total(own.map((list) => square(list.length - tasks / machines))) / machines),
    utilisation: makespan === 0 ? 1 : total(busy) / (machines * makespan),
    cost: total(busy.map((seconds, machine) => seconds * (price?.[machine] ?? 0))),
    energy: total(busy.map((on, at) => on * (busyPower?.[at] ?? 0) + (makespan - on) * (idlePower?.[at] ?? 0))),
  };
}

function slowCost(instance: Instance, { weights, direction }: Objective, schedule: Plain): number {
  const metrics = slowMetrics(instance, schedule);
  const value = total(Object.entries(weights).map(([metric, weight]) => weight * metrics[metric as Metric]));
  return direction === "maximize" ? -value : value;
}

function expectNear(actual: number, expected: number): void {
  if (!(Math.abs(actual - expected) <= 1e-9 * (1 + Math.abs(expected)))) expect(actual).toBe(expected);
}

const metrics = Object.keys(metricDirections) as Metric[];

const cases = fc
  .record({
    seed: fc.nat(),
    tasks: fc.integer({ min: 1, max: 30 }),
    machines: fc.integer({ min: 1, max: 6 }),
    features: fc.oneof(
      fc.subarray([...FEATURES]),
      fc.subarray(FEATURES.filter((feature) => feature !== "edges")),
      fc.subarray(["priority", "price", "power", "zeros"] as const),
    ),
    written: fc.oneof(
      fc.constant("makespan"),
      fc.constantFrom(...metrics),
      fc.subarray(metrics, { minLength: 1, maxLength: 3 }).map((names) => ({
        weights: Object.fromEntries(names.map((name, index) => [name, 0.5 + index])),
      })),
    ),
  })
  .map(({ seed, tasks, machines, features, written }) => {
    const random = Random.of(seed);
    const instance = sampleInstance(random, tasks, machines, features);
    const assignment = Array.from({ length: tasks }, () => random.below(machines));
    const keys = assignment.map(() => random.float());
    const schedule = { assignment, order: [...orderBy(instance, keys)] };
    return { seed, instance, schedule, objective: resolveObjective(written, metricDirections) };
  })
  .filter(({ instance, objective }) => !refuseObjective(instance, objective));

test("a full scoring, and every metric beside it, follow the definitions", () => {
  const property = fc.property(cases, ({ seed, instance, schedule, objective }) => {
    const evaluator = new Evaluator(new TrialState(instance, objective, {}));
    const expected = slowMetrics(instance, schedule);
    expectNear(
      evaluator.score((seed % 2 ? Int32Array : Uint8Array).from(schedule.assignment), schedule.order),
      slowCost(instance, objective, schedule),
    );
    for (const metric of metrics.toReversed()) expectNear(evaluator.metric(metric), expected[metric]);
    for (const [metric, value] of Object.entries(metricsOf(instance, schedule)))
      expectNear(value, expected[metric as Metric]);
    const usual = { ...schedule, order: [...defaultOrder(instance)] };
    expectNear(evaluator.score(schedule.assignment), slowCost(instance, objective, usual));
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

/** Tries a random change of a random kind, and makes the same change to a plain copy. */
function tryAny(cursor: Cursor, machines: number, random: Random): { cost: number; after: Plain } {
  const assignment = [...cursor.assignment];
  const order = [...cursor.sequence.order];
  const task = random.below(order.length);
  const machine = random.below(machines);
  const kind = random.below(4);
  const after = { assignment, order };
  if (kind === 0) {
    const other = random.below(order.length);
    [assignment[task], assignment[other]] = [assignment[other]!, assignment[task]!];
    return { cost: cursor.trySwap(task, other), after };
  }
  if (kind === 1) {
    const tasks = Array.from({ length: random.below(order.length + 1) }, () => random.below(order.length));
    const targets = tasks.map(() => random.below(machines));
    for (const [index, moved] of tasks.entries()) assignment[moved] = targets[index]!;
    return { cost: cursor.tryMoves(tasks, targets), after };
  }
  assignment[task] = machine;
  if (kind === 2) return { cost: cursor.tryMove(task, machine), after };
  const earliest = cursor.sequence.earliest(task);
  const position = earliest + random.below(cursor.sequence.latest(task) - earliest + 1);
  order.splice(position, 0, ...order.splice(order.indexOf(task), 1));
  return { cost: cursor.tryPlace(task, machine, position), after };
}

test("cursors agree with a full scoring after any changes, and the best candidate is kept", () => {
  const property = fc.property(cases, ({ seed, instance, schedule, objective }) => {
    const random = Random.of(seed, "changes");
    const evaluator = new Evaluator(new TrialState(instance, objective, {}));
    const cursors = [1, 2].map(() => evaluator.cursor(schedule.assignment, schedule.order));
    let lowest = cursors[0]!.cost;
    for (let step = 1; step <= 40; step++) {
      const cursor = cursors[random.below(8) === 0 ? 1 : 0]!;
      const { cost, after } = tryAny(cursor, instance.machines, random);
      expectNear(cost, slowCost(instance, objective, after));
      const { finish, totals } = timelineOf(instance, after);
      const ends =
        evaluator.orderMatters || instance.load
          ? totals.busy.map((_, machine) =>
              Math.max(0, ...finish.filter((_, task) => after.assignment[task] === machine)),
            )
          : totals.busy;
      for (const [machine, end] of cursor.triedEnds().entries()) expectNear(end, ends[machine]!);
      if (random.below(3) > (cost < cursor.cost ? 0 : 1)) {
        cursor.accept();
        expect({ assignment: [...cursor.assignment], order: [...cursor.sequence.order] }).toEqual(after);
        expectNear(total([...cursor.busy]), total([...evaluatorBusy(instance, objective, after)]));
      }
      lowest = Math.min(lowest, cost);
      const { assignment, order } = evaluator.best();
      expectNear(slowCost(instance, objective, { assignment: [...assignment], order: [...order] }), lowest);
    }
    expect(evaluator.evaluations).toBe(42);
  });
  fc.assert(property, { seed: 2, numRuns: 800 });
});

test.each(["makespan", "imbalance", "mean_completion"])("a huge time, once off, leaves no mark on %s", (metric) => {
  const instance = { tasks: 4, machines: 2, times: Float64Array.of(1e30, 1, 7, 7, 2, 2, 1, 1) };
  const objective = resolveObjective(metric, metricDirections);
  const order = [0, 1, 2, 3];
  const cursor = new Evaluator(new TrialState(instance, objective, {})).cursor([0, 0, 0, 1]);
  expectNear(cursor.trySwap(0, 3), slowCost(instance, objective, { assignment: [1, 0, 0, 0], order }));
  expectNear(cursor.tryMove(0, 1), slowCost(instance, objective, { assignment: [1, 0, 0, 1], order }));
  cursor.accept();
  expect([...cursor.busy]).toEqual([9, 2]);
});

const evaluatorBusy = (instance: Instance, objective: Objective, { assignment, order }: Plain) =>
  new Evaluator(new TrialState(instance, objective, {})).cursor(assignment, order).busy;

test("screened candidates count against the budget, and never past it", () => {
  const objective = resolveObjective("makespan", metricDirections);
  const evaluator = new Evaluator(new TrialState(sampleInstance(Random.of(), 3, 2), objective, { evaluations: 10 }));
  evaluator.screen(7);
  expect(evaluator.evaluations).toBe(7);
  expect(() => evaluator.screen(-1)).toThrow(/expected a whole number/);
  expect(() => evaluator.screen(4)).toThrow(/the budget is spent/);
  expect(evaluator.evaluations).toBe(10);
  expect(() => evaluator.score([0, 0, 0])).toThrow(/the budget is spent/);
});
