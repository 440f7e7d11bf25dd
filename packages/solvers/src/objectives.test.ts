import { Random } from "@sweeplab/core";
import { type Feature, type Metric, metricDirections, sampleInstance } from "@sweeplab/scheduling";
import { describe, expect, test } from "vitest";
import { ga } from "./ga.ts";
import { iga } from "./iga.ts";
import { mqhoa } from "./mqhoa.ts";
import { mqhoaPlus } from "./mqhoa-plus.ts";
import { pso } from "./pso.ts";
import { random } from "./random.ts";
import { sa } from "./sa.ts";
import { saiga } from "./saiga.ts";
import { bruteForce } from "./testing/brute-force.ts";
import { trial } from "./testing/trial.ts";

const metrics = Object.keys(metricDirections) as Metric[];
const kinds: [string, Feature[]][] = [
  ["independent tasks", ["priority", "price", "power"]],
  ["a task graph", ["priority", "price", "power", "edges"]],
];

describe.each([mqhoa, mqhoaPlus, pso, ga, iga, sa, saiga])("$name", (solver) => {
  test.each(kinds)("beats the best of 50 random schedules on every objective, for %s", async (_, features) => {
    const instance = sampleInstance(Random.of("objectives"), 60, 6, features);
    // At the paper's last scale of one machine, mqhoa is little more than random search.
    const params = solver === mqhoa ? { population: 5, minScale: 0.2 } : {};
    for (const objective of metrics) {
      const sign = metricDirections[objective] === "maximize" ? -1 : 1;
      const found = await trial(solver, instance, { objective, params, budget: { evaluations: 3000, restart: true } });
      const floor = await trial(random, instance, { objective, params: { samples: 50 } });
      expect(sign * found.value, objective).toBeLessThan(sign * floor.value);
    }
  });
});

test.each<[Metric, Feature[]]>([
  ["mean_completion", ["speeds"]],
  ["mean_completion", []],
  ["weighted_completion", ["speeds", "priority"]],
  ["weighted_completion", ["priority", "edges"]],
  ["mean_response", ["release", "load"]],
  ["makespan", ["release"]],
  ["makespan", ["edges"]],
])("solvers that choose the order find the optimum of %s with %j", async (objective, features) => {
  const instance = sampleInstance(Random.of("optimum"), 5, 2, features);
  const expected = bruteForce(instance)[objective]!;
  for (const [solver, params] of [
    [sa, { steps: 500 }],
    [mqhoaPlus, { steps: 200 }],
    [saiga, {}],
  ] as const) {
    const { value } = await trial(solver, instance, {
      objective,
      params,
      budget: { evaluations: 4000, restart: true },
    });
    expect(value, solver.name).toBeCloseTo(expected, 9);
  }
});

test.each([sa, mqhoaPlus])("$name spends a whole budget, or just its own steps", async (solver) => {
  const instance = sampleInstance(Random.of("steps"), 20, 4);
  const budget = { evaluations: 120_000 };
  expect(await trial(solver, instance, { budget })).toMatchObject({ ...budget, stopped: "budget" });
  const params = { steps: 777 };
  expect(await trial(solver, instance, { budget, params })).toMatchObject({ evaluations: 777, stopped: "finished" });
});

test("the filter of iga improves the balance", async () => {
  const instance = sampleInstance(Random.of("filter"), 80, 8);
  const loadRatio = async (filterShare: number) => {
    const seeds = [1, 2, 3, 4, 5, 6, 7, 8];
    const outcomes = await Promise.all(
      seeds.map((seed) => trial(iga, instance, { seed, params: { filterShare, generations: 50 } })),
    );
    return outcomes.reduce((sum, outcome) => sum + outcome.metrics!.load_ratio!, 0);
  };
  expect(await loadRatio(0.5)).toBeLessThan(await loadRatio(0));
});
