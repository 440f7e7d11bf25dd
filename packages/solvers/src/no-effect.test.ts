import {
  defaultParams,
  hashData,
  type Parameter,
  type Params,
  Random,
  resolveObjective,
  whyNoEffect,
} from "@sweeplab/core";
import {
  type Feature,
  type Metric,
  metricDirections,
  type SchedulingSolver,
  sampleInstance,
} from "@sweeplab/scheduling";
import { describe, expect, test } from "vitest";
import { solvers } from "./index.ts";
import { type TrialOptions, trial } from "./testing/trial.ts";

interface Case {
  machines: number;
  features: Feature[];
  objective: NonNullable<TrialOptions["objective"]>;
  /** In place of the defaults. The case is for the solvers that declare them all. */
  params?: Params;
}

/** An effect may take several runs to show. Where none is expected, every run is made, so fewer keep the test quick. */
const SEEDS = { expectingEffect: 12, expectingNone: 2 };
const SHAPES: Feature[][] = [["speeds"], [], ["edges"], ["speeds", "release"], ["load"], ["release", "load"]];
const OBJECTIVES: Case["objective"][] = [
  ...(Object.keys(metricDirections) as Metric[]),
  { weights: { makespan: 1, count_deviation: 1 } },
  { weights: { makespan: 1, mean_completion: 1 } },
];
const SWITCHES: Params[] = [
  { crossoverRate: 0 },
  { uniformShare: 1 },
  { cooling: 1 },
  { shiftShare: 1 },
  { learningRate: 0 },
  { population: 1, minScale: 1, pull: 0.8 },
  { population: 1, minScale: 4, pull: 0.8 },
  { minScale: 4 },
];

const CASES: Case[] = [
  ...SHAPES.flatMap((features) => OBJECTIVES.map((objective) => ({ machines: 5, features, objective }))),
  ...SHAPES.filter((features) => !features.includes("load")).flatMap((features) =>
    OBJECTIVES.map((objective) => ({ machines: 1, features, objective })),
  ),
  // For other objectives, whether one loaded machine has a better order than the rule's varies by instance.
  { machines: 1, features: ["load"], objective: "energy" },
  { machines: 1, features: ["load"], objective: "mean_completion" },
  { machines: 1, features: ["release", "load"], objective: "makespan" },
  { machines: 1, features: ["release", "load"], objective: "weighted_completion" },
  { machines: 2, features: ["speeds"], objective: "makespan" },
  { machines: 2, features: ["speeds"], objective: "mean_completion" },
  { machines: 2, features: ["release", "load"], objective: "weighted_completion" },
  { machines: 2, features: [], objective: "makespan", params: { chromosome: "tasks" } },
  { machines: 2, features: [], objective: "makespan", params: { minScale: 0.3, lambda: 1.1 } },
  { machines: 2, features: [], objective: "makespan", params: { population: 1, minScale: 0.3, pull: 0.8 } },
  ...SWITCHES.flatMap((params): Case[] => [
    { machines: 5, features: ["speeds"], objective: "makespan", params },
    { machines: 5, features: ["release", "load"], objective: "mean_response", params },
  ]),
];

/** Small populations reach their later iterations within the budget. */
const SMALL: Params = { population: 6 };

/** The ends of the tuning range; for a limit on effort, a value that ends the run before the budget does. */
function valuesOf(name: string, parameter: Parameter): readonly Params[string][] {
  if (parameter.type === "choice") return parameter.choices;
  if (["generations", "iterations", "patience", "levels", "steps", "samples"].includes(name)) return [1, 30];
  return [parameter.tune!.min, parameter.tune!.max];
}

/** The parameters that are declared to have no effect, and those that changed no run. */
async function examine(solver: SchedulingSolver, { machines, features, objective, params: given = {} }: Case) {
  // With few tasks, the counts are level before most parameters come into play.
  const tasks = objective === "count_deviation" && machines > 1 ? 600 : 40;
  const instance = sampleInstance(Random.of("effect"), tasks, machines, [...features, "priority", "price", "power"]);
  const resolved = resolveObjective(objective, metricDirections);
  const found = { declared: [] as string[], measured: [] as string[] };
  if (solver.refuses?.(instance, resolved)) return found;

  const base = { ...defaultParams(solver.parameters), ...SMALL, ...given };
  const run = async (params: Params, seed: number): Promise<string> => {
    const { value, trace, solution } = await trial(solver, instance, {
      objective,
      params,
      seed,
      budget: { evaluations: 400 },
    });
    // On one machine, equally good orders differ in how their sums round.
    if (machines === 1) return value.toPrecision(9);
    // How iterations are numbered is no effect.
    return hashData([trace?.filter((_, index) => index % 3 !== 1), solution!()]);
  };
  const usual: string[] = [];
  const hasEffect = async (name: string, parameter: Parameter, seeds: number): Promise<boolean> => {
    for (let seed = 0; seed < seeds; seed++) {
      usual[seed] ??= await run(base, seed);
      for (const value of valuesOf(name, parameter)) {
        if ((await run({ ...base, [name]: value }, seed)) !== usual[seed]) return true;
      }
    }
    return false;
  };
  for (const [name, parameter] of Object.entries(solver.parameters)) {
    // On one machine its swaps change nothing, but they draw random numbers, so runs differ as between seeds.
    if (solver.name === "mqhoa-plus" && name === "swapShare" && machines === 1) continue;
    const fixed = { ...base, [name]: undefined };
    const isDeclared = whyNoEffect(solver, name, { instance, objective: resolved, fixed }) !== undefined;
    if (isDeclared) found.declared.push(name);
    const seeds = isDeclared ? SEEDS.expectingNone : SEEDS.expectingEffect;
    if (!(await hasEffect(name, parameter, seeds))) found.measured.push(name);
  }
  return found;
}

describe.each(solvers.filter(({ parameters }) => Object.keys(parameters).length > 0))("$name", (solver) => {
  test("each parameter has an effect, except where it is declared to have none", async () => {
    for (const one of CASES) {
      if (!Object.keys(one.params ?? {}).every((name) => name in solver.parameters)) continue;
      const { declared, measured } = await examine(solver, one);
      expect.soft(measured.join(), JSON.stringify(one)).toBe(declared.join());
    }
  }, 120_000);

  test("names only its own parameters as having no effect", () => {
    const named = solver.noEffect?.flatMap(({ parameters = [] }) => parameters);
    expect(Object.keys(solver.parameters)).toEqual(expect.arrayContaining(named ?? []));
  });
});
