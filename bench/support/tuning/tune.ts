import type { Params } from "@sweeplab/core";
import { createStrategy, type Proposal, type SearchSettings } from "@sweeplab/search";
import { type Scenario, solverSeed } from "./scenario.ts";

/** Drives one of our strategies as the coordinator does, and returns its winner before any confirmation. */
async function tune(scenario: Scenario, settings: SearchSettings): Promise<Params> {
  const strategy = createStrategy(settings, { ...scenario, seeds: undefined });
  const proposals: Proposal[] = [];
  for (let told = 0; ; told++) {
    for (let proposal = strategy.ask(); proposal; proposal = strategy.ask()) proposals.push(proposal);
    const oldest = proposals[told];
    if (!oldest) return strategy.finalists(1)[0]!;
    strategy.tell(await scenario.cost(oldest.params, oldest.instance, solverSeed(settings.seed, oldest.seed)));
  }
}

export async function ownWinners(
  scenario: Scenario,
  settings: Omit<SearchSettings, "seed">,
  seeds: readonly number[],
): Promise<Params[]> {
  const winners: Params[] = [];
  for (const seed of seeds) winners.push(await tune(scenario, { ...settings, seed }));
  return winners;
}

export const heldOutCosts = (scenario: Scenario, winners: readonly Params[]): Promise<number[]> =>
  Promise.all(winners.map((winner) => scenario.heldOutCost(winner)));
