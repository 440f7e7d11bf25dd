import { createStrategy } from "@sweeplab/search";
import type { Figure } from "../figure.ts";
import { CUTOFF, cadicalTask, hasCadical } from "../support/contests/cadical.ts";
import { compare, recordedPeers } from "../support/contests/compare.ts";
import { cadical, PEER_SPEND } from "../support/contests/contests.ts";
import { finalCost } from "../support/contests/curves.ts";
import { OUR_STRATEGY, searchCurve } from "../support/contests/searches.ts";

const SPEND = PEER_SPEND / 2;

async function ours(_: string, seed: number): Promise<number> {
  const strategy = createStrategy(
    { strategy: OUR_STRATEGY, seed, spend: SPEND, trials: (2 * SPEND) / CUTOFF },
    cadicalTask.scope,
  );
  return finalCost(await searchCurve(cadicalTask, strategy, { seed, work: SPEND }));
}

export default async function measure(): Promise<Figure[]> {
  const [name, unit] = ["CaDiCaL's held-out PAR10, for half the better peer's spend", "conflicts"];
  if (!hasCadical()) return [{ name, samples: [], unit, detail: "needs cadical" }];
  return [
    await compare({ name, unit, peers: recordedPeers(cadical), tasks: cadical.tasks(), ours, theirs: finalCost }),
  ];
}
