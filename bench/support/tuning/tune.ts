import type { Params } from "@sweeplab/core";
import { createStrategy, maxUntold, type Proposal, type SearchSettings } from "@sweeplab/search";
import { type Scenario, solverSeed } from "./scenario.ts";

/** Drives one of our strategies as the coordinator does, and returns its winner before any confirmation. */
async function tune(scenario: Scenario, settings: SearchSettings & { parallel: number }): Promise<Params> {
  const strategy = createStrategy(settings, { ...scenario, seeds: undefined });
  const proposals: Proposal[] = [];
  for (let told = 0; ; told++) {
    while (proposals.length - told < maxUntold(settings)) {
      const proposal = strategy.ask();
      if (!proposal) break;
      proposals.push(proposal);
    }
    const oldest = proposals[told];
    if (!oldest) return strategy.finalists(1)[0]!;
    const cost = await scenario.cost(oldest.params, oldest.instance, solverSeed(settings.seed, oldest.seed));
    strategy.tell(oldest.id, { cost });
  }
}

export async function ownWinners(
  scenario: Scenario,
  settings: Omit<SearchSettings, "seed"> & { parallel: number },
  seeds: readonly number[],
): Promise<Params[]> {
  const winners: Params[] = [];
  for (const seed of seeds) winners.push(await tune(scenario, { ...settings, seed }));
  return winners;
}

export const heldOutCosts = (scenario: Scenario, winners: readonly Params[]): Promise<number[]> =>
  Promise.all(winners.map((winner) => scenario.heldOutCost(winner)));
