import { buildSpace, type Params, Random } from "@sweeplab/core";
import { square, sum } from "@sweeplab/stats";
import { noiseOf, type Scenario, times } from "./scenario.ts";

const HELD_OUT = 200;

/** Saturates like a real solver's loss: far from the best setting, one bad value is much like another. */
export const dip = (distance: number): number => square(distance) / (1 + square(distance));

function validationLoss(params: Params): number {
  const number = (name: string): number => Number(params[name]);
  const batch = Math.log2(number("batch") / 64);
  const step = Math.log10(number("rate") / (1 - number("momentum")) / 0.03) - 0.25 * batch;
  const capacity = Math.log2(number("width") / 300) + 0.5 * (number("layers") - 5);
  const restraint = 0.5 * Math.log10(number("decay") / 0.0003) + 4 * (number("dropout") - 0.2) - 0.3 * capacity;
  const instability = Math.max(0, step - 0.6 - 2 * number("warmup"));
  return (
    0.1 +
    0.3 * dip(step / 1.2) +
    0.1 * dip(capacity / 2.5) +
    0.1 * dip(restraint / 1.2) +
    0.04 * dip(batch / 2) +
    0.04 * dip((number("layers") - 5) / 3) +
    0.04 * dip((number("momentum") - 0.85) / 0.4) +
    0.03 * dip((number("dropout") - 0.2) / 0.3) +
    0.5 * dip(instability)
  );
}

/** Shaped like training a network: one instance, eight interacting parameters, and noise of 15% on every run. */
export const noisyTraining: Scenario = {
  name: "noisy training",
  space: buildSpace(
    {
      params: {
        rate: { min: 0.00001, max: 1, log: true, default: 0.001 },
        momentum: { min: 0, max: 0.99, default: 0.5 },
        batch: { min: 8, max: 1024, type: "integer", log: true, default: 32 },
        width: { min: 16, max: 2048, type: "integer", log: true, default: 128 },
        layers: { min: 1, max: 12, type: "integer", default: 2 },
        decay: { min: 0.000001, max: 0.1, log: true, default: 0.0001 },
        dropout: { min: 0, max: 0.8, default: 0.5 },
        warmup: { min: 0, max: 0.3, default: 0.1 },
      },
    },
    undefined,
    "sampled",
  ),
  instances: 1,
  deterministic: false,
  cost: (params, instance, seed) => validationLoss(params) * Math.exp(0.15 * noiseOf(params, instance, seed).normal()),
  heldOutCost: validationLoss,
};

const COLONY_INSTANCES = 40;

/** Each instance has its own difficulty and moves the best settings a little. */
const colonyTraits = times(COLONY_INSTANCES + HELD_OUT, (instance) => {
  const random = Random.of("colony", instance);
  return times(6, () => random.normal());
});

function tourExcess(params: Params, instance: number): number {
  const number = (name: string): number => Number(params[name]);
  const [difficulty = 0, a = 0, b = 0, c = 0, d = 0, e = 0] = colonyTraits[instance]!;
  const variants: Record<string, () => { loss: number; evaporation: number }> = {
    as: () => ({ loss: 0.9, evaporation: 0.5 }),
    mmas: () => ({ loss: 0.3 + 0.1 * d, evaporation: 0.2 }),
    eas: () => ({ loss: 0.35 + dip(Math.log(number("elitists") / 100) / 2), evaporation: 0.5 }),
    ras: () => ({ loss: 0.2 + dip(Math.log(number("ranks") / 8) / 1.5), evaporation: 0.4 }),
    acs: () => ({ loss: 0.05 - 0.05 * d + 1.2 * dip((number("q0") - 0.8 - 0.05 * e) / 0.4), evaporation: 0.7 }),
  };
  const { loss, evaporation } = variants[String(params.variant)]!();
  const search = { none: 2.5, two: 0.6, twoHalf: 0.35, three: 0.1 }[String(params.search)]!;
  const neighbours = params.search === "none" ? 0 : 0.6 * dip(Math.log(number("neighbours") / 12) + 0.15 * e);
  const balance = Math.log((number("alpha") + 0.2) / 1.5) - 0.6 * Math.log((number("beta") + 1) / 4);
  const total = sum([
    0.5,
    loss,
    search,
    neighbours,
    params.skip === "no" ? 0.15 : 0,
    1.5 * dip(balance + 0.2 * a),
    0.6 * dip((number("beta") - 3 - 0.8 * b) / 4),
    0.8 * dip((number("rho") - evaporation - 0.08 * c) / 0.5),
    0.7 * dip(Math.log(number("ants") / 18) / 1.3 + 0.15 * difficulty),
    0.2 * dip((number("candidates") - 20) / 20),
  ]);
  return total * Math.exp(0.4 * difficulty);
}

/** Shaped like tuning an ant colony: twelve parameters, five of them conditional, over unlike instances. */
export const conditionalColony: Scenario = {
  name: "conditional colony",
  space: buildSpace(
    {
      params: {
        variant: { choices: ["as", "mmas", "eas", "ras", "acs"], default: "mmas" },
        search: { choices: ["none", "two", "twoHalf", "three"], default: "two" },
        alpha: { min: 0, max: 5, default: 1 },
        beta: { min: 0, max: 10, default: 2 },
        rho: { min: 0.01, max: 1, default: 0.5 },
        ants: { min: 5, max: 100, type: "integer", log: true, default: 50 },
        candidates: { min: 5, max: 50, type: "integer", default: 30 },
        q0: { min: 0, max: 1, when: "variant == 'acs'" },
        ranks: { min: 1, max: 100, type: "integer", when: "variant == 'ras'" },
        elitists: { min: 1, max: 750, type: "integer", when: "variant == 'eas'" },
        neighbours: { min: 5, max: 50, type: "integer", default: 20, when: "search != 'none'" },
        skip: { choices: ["no", "yes"], default: "yes", when: "search != 'none'" },
      },
    },
    undefined,
    "sampled",
  ),
  instances: COLONY_INSTANCES,
  deterministic: false,
  cost: (params, instance, seed) =>
    tourExcess(params, instance) * Math.exp(0.12 * noiseOf(params, instance, seed).normal()),
  heldOutCost: (params) => sum(times(HELD_OUT, (index) => tourExcess(params, COLONY_INSTANCES + index))) / HELD_OUT,
};
