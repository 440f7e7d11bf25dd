// Each peer at the best settings that we found for it. docs/benchmarks.md says what else was tried.
import type { PythonSettings } from "./peer-tuner.ts";

const tpeOptions = { multivariate: true, group: true, constant_liar: true };

export const optunaGp = { library: "optuna", sampler: "GPSampler" } satisfies PythonSettings;
export const optunaTpe = { library: "optuna", sampler: "TPESampler", options: tpeOptions } satisfies PythonSettings;
export const smacForest = {
  library: "smac",
  facade: "HyperparameterOptimizationFacade",
  retrainAfter: 8,
  initial: 10,
} satisfies PythonSettings;
