/** Formulas that imitate the tuning of two applications. */
import { buildSpace, type Params, Random } from "@sweeplab/core";
import { mean, square, sum } from "@sweeplab/stats";
import { dip } from "./formulas.ts";
import { noiseOf, type Scenario, times } from "./scenario.ts";

const HELD_OUT = 200;
const DATA_SETS = 20;
const ROUTINGS = 50;

const traitsOf = (kind: string, training: number): number[][] =>
  times(training + HELD_OUT, (instance) => {
    const random = Random.of(kind, instance);
    return times(5, () => random.normal());
  });

const dataSets = traitsOf("data set", DATA_SETS);

function boostingError(params: Params, dataSet: number): number {
  const [hardness = 0, rows = 0, width = 0, a = 0, b = 0] = dataSets[dataSet]!;
  const ratio = (name: string, best: number): number => Math.log(Number(params[name]) / best);
  const fit = ratio("rate", 0.04) + 0.8 * ratio("rounds", 700);
  const size = params.growth === "leaf" ? ratio("leaves", 45) : 0.6 * (Number(params.depth) - 7);
  const restraint = 0.5 * ratio("leafRows", 25) + 0.25 * ratio("ridge", 3) - 0.6 * size;
  const sampling: Record<string, () => number> = {
    all: () => 0.1,
    bagging: () => 0.2 * dip((Number(params.bagShare) - 0.7 - 0.05 * a) / 0.25),
    gradient: () => 0.04 + 0.2 * dip(ratio("topShare", 0.25)),
  };
  const excess = sum([
    0.9 * dip((fit - 0.3 * rows) / 1.6),
    0.2 * dip(Math.max(0, ratio("rate", 0.02)) / 1.8),
    0.35 * dip((size - 0.4 * rows) / 1.5),
    0.3 * dip((restraint + 0.3 * b) / 1.3),
    0.08 * dip(ratio("leafRows", 25) / 1.5),
    params.growth === "leaf" ? 0 : 0.05 + 0.03 * width,
    sampling[String(params.sampling)]!(),
    0.2 * dip((Number(params.columns) - 0.45 + 0.1 * width) / 0.35),
    0.25 * dip(Math.max(0, ratio("lasso", 0.1)) / 3),
    0.25 * dip(Math.max(0, ratio("minGain", 0.01)) / 3),
    0.12 * dip((ratio("bins", 180) - 0.3 * rows) / 1.4),
  ]);
  return 0.1 * Math.exp(0.5 * hardness) * (1 + excess);
}

/** Shaped like finding defaults for boosted trees: fourteen parameters with ridges and plateaus, over data sets. */
export const boostedTrees: Scenario = {
  name: "boosted trees",
  space: buildSpace(
    {
      params: {
        rate: { min: 0.002, max: 1, log: true, default: 0.3 },
        rounds: { min: 20, max: 3000, type: "integer", log: true, default: 100 },
        growth: ["level", "leaf"],
        depth: { min: 1, max: 16, type: "integer", default: 6, when: "growth == 'level'" },
        leaves: { min: 2, max: 1024, type: "integer", log: true, default: 31, when: "growth == 'leaf'" },
        leafRows: { min: 1, max: 500, type: "integer", log: true, default: 5 },
        ridge: { min: 0.001, max: 1000, log: true, default: 1 },
        lasso: { min: 0.001, max: 100, log: true, default: 0.01 },
        minGain: { min: 0.001, max: 10, log: true, default: 0.01 },
        sampling: ["all", "bagging", "gradient"],
        bagShare: { min: 0.1, max: 1, when: "sampling == 'bagging'" },
        topShare: { min: 0.02, max: 0.8, when: "sampling == 'gradient'" },
        columns: { min: 0.05, max: 1, default: 1 },
        bins: { min: 8, max: 1024, type: "integer", log: true, default: 256 },
      },
    },
    undefined,
    "sampled",
  ),
  instances: DATA_SETS,
  deterministic: false,
  cost: (params, dataSet, seed) =>
    boostingError(params, dataSet) * Math.exp(0.06 * noiseOf(params, dataSet, seed).normal()),
  heldOutCost: (params) => mean(times(HELD_OUT, (index) => boostingError(params, DATA_SETS + index))),
};

const routings = traitsOf("routing", ROUTINGS);

/** The percentage above the best known routes. */
function routingGap(params: Params, instance: number): number {
  const [size = 0, clustering = 0, tightness = 0, a = 0, b = 0] = routings[instance]!;
  const number = (name: string): number => Number(params[name]);
  const ratio = (name: string, best: number): number => Math.log(number(name) / best);
  const acceptance: Record<string, () => number> = {
    greedy: () => 0.7,
    threshold: () => 0.15 + 0.7 * dip(ratio("slack", 0.01) / 1.5 + 0.2 * a),
    annealing: () =>
      0.6 * dip((ratio("heat", 0.05) - 0.7 * ratio("cooling", 0.0003)) / 1.5 + 0.2 * a) +
      0.3 * dip(ratio("cooling", 0.0003) / 2 + 0.2 * size),
  };
  const repair = { cheapest: 0.3, regret2: 0.08 + 0.05 * tightness, regret3: 0.03 - 0.05 * tightness, random: 0.6 };
  const removals = number("related") + number("worst") + number("string") + 0.3;
  const logGap = sum([
    0.35 * size,
    acceptance[String(params.acceptance)]!(),
    repair[params.repair as keyof typeof repair],
    0.8 * dip((ratio("removed", params.repair === "cheapest" ? 0.08 : 0.15) + 0.2 * size) / 0.9),
    1.2 * square(number("string") / removals - 0.45 - 0.08 * clustering),
    1.2 * square(number("worst") / removals - 0.1),
    0.25 * dip((ratio("bias", 5) + 0.3 * b) / 1.1),
    0.3 * dip((number("blink") - 0.04) / 0.15),
    0.3 * dip((ratio("penalty", 30) - 0.5 * tightness) / 2),
    params.adaptive === "yes" ? 0.3 * dip((ratio("reaction", 0.1) - 0.5 * ratio("segment", 100)) / 1.5) : 0.12,
  ]);
  return Math.exp(logGap);
}

/** Shaped like tuning a large neighbourhood search: fifteen parameters, and one run in twenty gets stuck. */
export const vehicleRouting: Scenario = {
  name: "vehicle routing",
  space: buildSpace(
    {
      params: {
        acceptance: ["greedy", "threshold", "annealing"],
        slack: { min: 0.0001, max: 0.5, log: true, when: "acceptance == 'threshold'" },
        heat: { min: 0.0001, max: 1, log: true, when: "acceptance == 'annealing'" },
        cooling: { min: 0.00001, max: 0.1, log: true, when: "acceptance == 'annealing'" },
        repair: ["cheapest", "regret2", "regret3", "random"],
        removed: { min: 0.01, max: 0.7, log: true, default: 0.3 },
        related: { min: 0, max: 1 },
        worst: { min: 0, max: 1 },
        string: { min: 0, max: 1 },
        bias: { min: 1, max: 50, type: "integer", log: true, default: 3 },
        blink: { min: 0, max: 0.5, default: 0.1 },
        penalty: { min: 0.1, max: 10_000, log: true, default: 1000 },
        adaptive: ["no", "yes"],
        reaction: { min: 0.01, max: 1, log: true, when: "adaptive == 'yes'" },
        segment: { min: 10, max: 2000, type: "integer", log: true, when: "adaptive == 'yes'" },
      },
    },
    undefined,
    "sampled",
  ),
  instances: ROUTINGS,
  deterministic: false,
  cost: (params, instance, seed) => {
    const random = noiseOf(params, instance, seed);
    return routingGap(params, instance) * Math.exp(0.2 * random.normal()) * (random.float() < 0.05 ? 2 : 1);
  },
  heldOutCost: (params) => mean(times(HELD_OUT, (index) => routingGap(params, ROUTINGS + index))),
};
