// Tasks that show whether a design is fitted to the quirks of YAHPO's surrogates, whose optima often lie on a bound.
import { buildSpace } from "@sweeplab/core";
import { square } from "@sweeplab/stats";
import { classic, coupledScenarios, noiselessScenarios } from "../tuning/noiseless.ts";
import { noiseOf, type Scenario } from "../tuning/scenario.ts";
import { callPython } from "./python-programs.ts";
import { fullTrial, scenarioTask, type Task } from "./task.ts";

/** Branin's function (Dixon and Szegő 1978) less its minimum, with its second variable moved to the first's range. */
const branin = classic("Branin", 2, -5, 10, ([x = 0, y = 0]) => {
  const valley = y + 5 - (5.1 * square(x / Math.PI)) / 4 + (5 * x) / Math.PI - 6;
  return square(valley) + 10 * (1 - 1 / (8 * Math.PI)) * (Math.cos(x) + 1);
});

const named = (name: string): Scenario =>
  [...noiselessScenarios, ...coupledScenarios].find((scenario) => scenario.name === name)!;

const withNoise = (scenario: Scenario, deviation: number): Scenario => ({
  ...scenario,
  name: `noisy ${scenario.name}`,
  deterministic: false,
  cost: async (params, instance, seed) =>
    (await scenario.heldOutCost(params)) + deviation * noiseOf(params, instance, seed).normal(),
});

/** Each has its minimum, 0, inside its ranges. */
export const functionTasks: Task[] = [
  branin,
  named("Hartmann"),
  named("Rosenbrock"),
  withNoise(branin, 2),
  withNoise(named("Hartmann"), 0.2),
].map(scenarioTask);

const modelTask = (model: string, params: Parameters<typeof buildSpace>[0]["params"]): Task => ({
  name: model,
  scope: { space: buildSpace({ params }, undefined, "sampled"), instances: 1, seeds: undefined, deterministic: true },
  objectives: 1,
  run: async (trial) => fullTrial([await callPython("sklearn_models.py", { model, params: trial.params })]),
});

export const modelTasks: Task[] = [
  modelTask("SVC on digits", {
    kernel: ["poly", "rbf", "sigmoid"],
    C: { min: 0.001, max: 1000, log: true },
    gamma: { min: 0.00001, max: 10, log: true },
    degree: { min: 1, max: 6, type: "integer", when: "kernel == 'poly'" },
    coef0: { min: -2, max: 2, when: "kernel != 'rbf'" },
  }),
  modelTask("boosted trees on diabetes", {
    learning_rate: { min: 0.001, max: 1, log: true },
    n_estimators: { min: 5, max: 100, type: "integer", log: true },
    max_depth: { min: 1, max: 8, type: "integer" },
    min_samples_leaf: { min: 1, max: 50, type: "integer", log: true },
    subsample: { min: 0.2, max: 1 },
    max_features: { min: 0.1, max: 1 },
  }),
];
