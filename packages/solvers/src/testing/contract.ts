import assert from "node:assert/strict";
import { checkParameter, Random, resolveObjective, type TrialScore } from "@sweeplab/core";
import {
  FEATURES,
  type Feature,
  type Instance,
  lowerBound,
  type Metric,
  metricDirections,
  metricsOf,
  refuseObjective,
  type Schedule,
  type SchedulingSolver,
  sampleInstance,
  scheduling,
} from "@sweeplab/scheduling";
import { ROUNDING } from "../operators/constants.ts";
import { type TrialOptions, trial } from "./trial.ts";

/** One promise that every scheduling solver keeps. `run` rejects if the solver breaks it. */
export interface ContractCase {
  name: string;
  run(): Promise<void>;
}

const BUDGET = { evaluations: 300 };

const sample = (tasks: number, machines: number, ...features: Feature[]): Instance =>
  sampleInstance(Random.of("contract", tasks, machines, features), tasks, machines, features);

const shapes = (): Record<string, Instance> => ({
  "machines with speeds": sample(23, 4, "speeds"),
  "a matrix of times": sample(23, 11),
  "a task graph": sample(23, 4, "edges"),
  "release times and priorities": sample(23, 4, "release", "priority"),
  "background load": sample(23, 4, "speeds", "release", "load"),
  "everything at once": sample(23, 4, ...FEATURES),
  "one task": sample(1, 3, "speeds"),
  "one machine": sample(7, 1, "speeds"),
  "one task on one machine": sample(1, 1),
  "fewer tasks than machines": sample(3, 9),
  "some zero-length tasks": sample(12, 3, "speeds", "zeros", "edges"),
  "only zero-length tasks": { tasks: 6, machines: 3, times: new Float64Array(18) },
});

/**
 * The cases that every scheduling solver must pass, with its default parameters, for any test runner:
 *
 * ```ts
 * for (const { name, run } of solverContract(mine)) test(name, run);
 * ```
 *
 * What the solver refuses is passed over.
 */
export function solverContract(solver: SchedulingSolver): ContractCase[] {
  const instances = shapes();
  const usable = (): Instance[] => {
    const accepted = Object.values(instances).filter((instance) => accepts(solver, instance, "makespan"));
    assert.ok(accepted.length > 0, `${solver.name} refuses every instance of the contract`);
    return accepted;
  };
  const each = (check: (solver: SchedulingSolver, instance: Instance) => Promise<void>) => async () => {
    for (const instance of usable()) await check(solver, instance);
  };
  const scheduleCases = Object.entries(instances)
    .filter(([, instance]) => accepts(solver, instance, "makespan"))
    .map(([shape, instance]) => ({
      name: `gives a valid schedule, never below the bound: ${shape}`,
      run: () => checkAnswer(solver, instance),
    }));
  return [
    { name: "declares legal defaults and tuning ranges", run: async () => checkDeclarations(solver) },
    ...scheduleCases,
    { name: "gives the same result for the same seed, and leaves the instance alone", run: each(checkRepeatable) },
    { name: "respects a budget of evaluations, with and without restarts", run: each(checkBudget) },
    { name: "answers for every objective that it accepts", run: () => checkObjectives(solver) },
  ];
}

function accepts(
  solver: SchedulingSolver,
  instance: Instance,
  written: NonNullable<TrialOptions["objective"]>,
): boolean {
  const objective = resolveObjective(written, metricDirections);
  return !refuseObjective(instance, objective) && !solver.refuses?.(instance, objective);
}

const scheduleOf = (outcome: TrialScore): Schedule => outcome.solution!() as Schedule;

function checkDeclarations({ parameters }: SchedulingSolver): void {
  for (const [name, parameter] of Object.entries(parameters)) {
    checkParameter(parameters, name, parameter.default);
    if (parameter.type === "choice" || !parameter.tune) continue;
    const { min, max, log } = parameter.tune;
    checkParameter(parameters, name, min);
    checkParameter(parameters, name, max);
    assert.ok(min < max && (!log || min > 0), `${name} cannot be tuned from ${min} to ${max}`);
  }
}

async function checkAnswer(solver: SchedulingSolver, instance: Instance): Promise<void> {
  const outcome = await trial(solver, instance, { budget: BUDGET });
  assert.deepEqual(metricsOf(instance, scheduleOf(outcome)), outcome.metrics);
  const bound = lowerBound(instance);
  assert.ok(outcome.value >= bound * (1 - ROUNDING), `makespan ${outcome.value} is below the bound ${bound}`);
}

async function checkRepeatable(solver: SchedulingSolver, instance: Instance): Promise<void> {
  const before = scheduling.encode(instance);
  const run = async (seed: number): Promise<unknown> => {
    const outcome = await trial(solver, instance, { budget: BUDGET, seed });
    return { ...outcome, traceMicroseconds: undefined, solution: scheduleOf(outcome) };
  };
  const first = await run(1);
  const other = await run(2);
  assert.deepEqual(await run(1), first, "a seed gave two results; draw only from `random`, and keep no state");
  if (solver.deterministic) assert.deepEqual(other, first, "it is declared deterministic, yet the seed matters");
  assert.deepEqual(scheduling.encode(instance), before, "it changed the instance, which later trials share");
}

async function checkBudget(solver: SchedulingSolver, instance: Instance): Promise<void> {
  for (const budget of [{ evaluations: 1 }, { evaluations: 37 }, { evaluations: 37, restart: true }] as const) {
    const { evaluations = 0 } = await trial(solver, instance, { budget });
    assert.ok(evaluations <= budget.evaluations, `it used ${evaluations} of ${budget.evaluations} evaluations`);
  }
}

async function checkObjectives(solver: SchedulingSolver): Promise<void> {
  // A rule may leave a machine idle, and then has no load_ratio.
  const metrics = (Object.keys(metricDirections) as Metric[]).filter((metric) => metric !== "load_ratio");
  for (const instance of [sample(23, 4, "priority", "price", "power"), sample(23, 4, ...FEATURES)]) {
    for (const objective of [...metrics, { weights: { makespan: 1, cost: 0.2 } }]) {
      if (!accepts(solver, instance, objective)) continue;
      const outcome = await trial(solver, instance, { objective, budget: BUDGET });
      const scored = metricsOf(instance, scheduleOf(outcome));
      const expected = typeof objective === "string" ? scored[objective]! : scored.makespan! + 0.2 * scored.cost!;
      assert.ok(Math.abs(outcome.value - expected) <= ROUNDING * expected, `value ${outcome.value} is not ${expected}`);
    }
  }
}
