import { type Params, Random } from "@sweeplab/core";
import {
  type AskedTrial,
  createStrategy,
  type Evidence,
  maxUntold,
  type Observation,
  type Proposal,
  type SearchPast,
  type SearchSettings,
} from "@sweeplab/search";
import { type Scenario, solverSeed } from "./scenario.ts";

export interface Tuning extends SearchSettings, Pick<SearchPast, "adopted" | "hints"> {
  parallel: number;
  /**
   * With this, `parallel` slots hear results as they arrive, and a trial takes a log-normal time (σ 1.5) times this
   * factor. Without it, results are told in order.
   */
  slowness?: (params: Params) => number;
}

export interface Tuned {
  /** Before any confirmation. */
  winner: Params;
  /** The adopted trials and the new ones. */
  results: Evidence[];
  asked: AskedTrial[];
  /** The share of the slots' time in which they had a trial, up to the last start. */
  busy: number;
}

const TIME_SIGMA = 1.5;

/** Drives one of our strategies as the coordinator does, on a simulated clock. */
export async function tune(scenario: Scenario, tuning: Tuning): Promise<Tuned> {
  const { slowness, parallel, adopted = [] } = tuning;
  const strategy = createStrategy(tuning, { ...scenario, seeds: undefined }, tuning);
  const random = Random.of("times", tuning.seed);
  const limit = slowness ? parallel : maxUntold(tuning);
  const [results, asked]: [Evidence[], AskedTrial[]] = [[...adopted], []];
  /** The next to be told first. */
  const running: { proposal: Proposal; endsAt: number }[] = [];
  let heard: [number, Observation][] = [];
  let [now, worked, busy] = [0, 0, 1];
  for (;;) {
    const proposal = running.length < limit ? strategy.ask() : undefined;
    if (proposal) {
      asked.push({ ...proposal, heard });
      heard = [];
      const endsAt = now + (slowness ? slowness(proposal.params) * Math.exp(TIME_SIGMA * random.normal()) : 0);
      running.splice(running.findLastIndex((other) => other.endsAt <= endsAt) + 1, 0, { proposal, endsAt });
      if (now > 0) busy = worked / (now * limit);
      continue;
    }
    if (running.length === 0) return { winner: strategy.finalists(1)[0]!, results, asked, busy };
    worked += running.length * (running[0]!.endsAt - now);
    now = running[0]!.endsAt;
    const { id, params, instance, seed } = running.shift()!.proposal;
    const seen = { cost: await scenario.cost(params, instance, solverSeed(tuning.seed, seed)) };
    strategy.tell(id, seen);
    heard.push([id, seen]);
    results.push({ params, instance, seed, ...seen });
  }
}

export async function ownWinners(
  scenario: Scenario,
  tuning: Omit<Tuning, "seed">,
  seeds: readonly number[],
): Promise<Params[]> {
  const winners: Params[] = [];
  for (const seed of seeds) winners.push((await tune(scenario, { ...tuning, seed })).winner);
  return winners;
}

export const heldOutCosts = (scenario: Scenario, winners: readonly Params[]): Promise<number[]> =>
  Promise.all(winners.map((winner) => scenario.heldOutCost(winner)));
