import type { Params } from "@sweeplab/core";
import type { Observation, Proposal, SearchScope } from "@sweeplab/search";
import { type Scenario, solverSeed } from "../tuning/scenario.ts";

/** What came of one proposal. */
export interface Outcome {
  seen: Observation;
  /** One per objective. */
  costs: number[];
  /** What it takes from the budget when run from its start: full trials, or a run-time objective's own unit. */
  work: number;
  /** How long it occupies a slot. */
  seconds: number;
}

/** Something to tune. Our strategies and the peers get every result from this one implementation. */
export interface Task {
  name: string;
  scope: SearchScope;
  objectives: number;
  /** `run` is the tuner's seed, so that repeats share no lucky draws. */
  run(proposal: Omit<Proposal, "id">, run: number): Promise<Outcome>;
  /** The true worth of a winner, where trials are noisy or see only some instances. */
  heldOutCost?(params: Params): number | Promise<number>;
}

export const fullTrial = (costs: number[], seconds = 1): Outcome => ({
  seen: { cost: costs[0]!, ...(costs.length > 1 && { otherCosts: costs.slice(1) }) },
  costs,
  work: 1,
  seconds,
});

export function scenarioTask({ name, space, instances, deterministic, cost, heldOutCost }: Scenario): Task {
  return {
    name,
    scope: { space, instances, deterministic, seeds: undefined },
    objectives: 1,
    run: async ({ params, instance, seed }, run) => fullTrial([await cost(params, instance, solverSeed(run, seed))]),
    heldOutCost: deterministic && instances === 1 ? undefined : heldOutCost,
  };
}
