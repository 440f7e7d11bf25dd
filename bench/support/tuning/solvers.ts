import { buildSpace, type Params, Random } from "@sweeplab/core";
import { generateInstances } from "@sweeplab/scheduling";
import { mean, square, sum } from "@sweeplab/stats";
import { pso } from "../../../packages/solvers/src/pso.ts";
import { trial } from "../../../packages/solvers/src/testing/trial.ts";
import { noiseOf, type Scenario, times } from "./scenario.ts";

const TRAINING = 30;
const HELD_OUT = 300;

const clouds = [
  ...generateInstances({
    generate: "cloud",
    tasks: 30,
    machines: 6,
    mips: { min: 500, max: 3600 },
    length: { min: 1000, max: 4000 },
    count: TRAINING + HELD_OUT,
  }),
].map(({ instance }) => instance);

/** The makespan, as a percentage above a perfectly even load. */
async function excessMakespan(params: Params, index: number, seed: number): Promise<number> {
  const instance = clouds[index]!;
  const { value } = await trial(pso, instance, { params, budget: { evaluations: 600 }, seed: seed + index });
  return 100 * (value / evenLoad(instance) - 1);
}

function evenLoad({ times: runTimes, tasks, machines }: (typeof clouds)[number]): number {
  const rates = times(machines, (machine) => 1 / sum(times(tasks, (task) => runTimes[task * machines + machine]!)));
  return 1 / sum(rates);
}

/** A built-in solver with `params: tune`, really run. */
export const particleSwarm: Scenario = {
  name: "built-in pso",
  space: buildSpace({ params: "tune" }, pso.parameters, "sampled"),
  instances: TRAINING,
  deterministic: false,
  cost: excessMakespan,
  heldOutCost: async (params) =>
    mean(await Promise.all(times(HELD_OUT, (index) => excessMakespan(params, TRAINING + index, 0)))),
};

const FORMULAS = 100;

/** A fixed random effect for each value of a choice, or pair of values. */
const effects = new Map<string, number>();
function effectOf(...values: unknown[]): number {
  const key = values.join();
  if (!effects.has(key)) effects.set(key, Random.of("effect", key).normal());
  return effects.get(key)!;
}

function logRunTime(params: Params, formula: number): number {
  const { branching, phase, deletion, restarts } = params;
  const ratio = (name: string, best: number): number => Math.log(Number(params[name]) / best);
  const family = formula % 4;
  return sum([
    effectOf("size", formula),
    0.25 * effectOf("branching", branching) + 0.1 * effectOf("branching", branching, family),
    0.15 * effectOf("phase", phase) + 0.12 * effectOf("pair", branching, phase),
    0.15 * effectOf("deletion", deletion) + 0.1 * effectOf("pair", deletion, restarts),
    0.25 * Math.abs(ratio("interval", restarts === "luby" ? 60 : 400) + 0.3 * effectOf("interval", family)),
    restarts === "geometric" ? 0.8 * Math.abs(ratio("growth", 1.3)) : 0.15,
    0.12 * square(ratio("decay", 0.04) + 0.4 * effectOf("decay", branching)),
    0.1 * square(ratio("kept", 0.3) - 0.3 * ratio("interval", 200)),
    Math.min(0.6, 6 * Math.abs(Number(params.randomness) - 0.02)),
  ]);
}

/** Shaped like tuning a SAT solver: interacting choices, kinks, a hundred instances and chaotic run times. */
export const satSolver: Scenario = {
  name: "SAT solver",
  space: buildSpace(
    {
      params: {
        branching: ["vsids", "chb", "lrb", "vmtf", "berkmin", "static"],
        phase: ["saved", "false", "true", "random", "target"],
        deletion: ["activity", "glue", "size"],
        restarts: ["geometric", "luby", "fixed"],
        interval: { min: 10, max: 10_000, type: "integer", log: true, default: 100 },
        growth: { min: 1.05, max: 4, log: true, default: 1.5, when: "restarts == 'geometric'" },
        decay: { min: 0.001, max: 0.5, log: true, default: 0.05 },
        kept: { min: 0.02, max: 0.95, default: 0.5 },
        randomness: { min: 0, max: 0.2, default: 0.05 },
      },
    },
    undefined,
    "sampled",
  ),
  instances: FORMULAS,
  deterministic: false,
  cost: (params, formula, seed) => logRunTime(params, formula) + 0.4 * noiseOf(params, formula, seed).normal(),
  heldOutCost: (params) => mean(times(HELD_OUT, (index) => logRunTime(params, FORMULAS + index))),
};
