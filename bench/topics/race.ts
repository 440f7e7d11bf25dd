import { median, rankSumTest } from "@sweeplab/stats";
import type { Figure } from "../figure.ts";
import { boostedTrees, vehicleRouting } from "../support/tuning/applications.ts";
import { differentialEvolution } from "../support/tuning/evolution.ts";
import { conditionalColony, noisyTraining } from "../support/tuning/formulas.ts";
import { findIrace, findOptuna, type Peer, peerWinners } from "../support/tuning/peers.ts";
import { type Scenario, times } from "../support/tuning/scenario.ts";
import { particleSwarm, satSolver } from "../support/tuning/solvers.ts";
import { heldOutCosts, ownWinners } from "../support/tuning/tune.ts";

const SEEDS = times(20, (index) => index + 1);
const [OURS, THEIRS] = [1000, 2000];

/** The peers' settings did best in a pilot on the first three scenarios, with other seeds. */
const IRACE_SETTINGS = { testType: "t-test", firstTest: 3 };
const optunaSettings = (scenario: Scenario): object => ({
  multivariate: true,
  blocks: 30,
  threshold: scenario === differentialEvolution ? 0.1 : 0.3,
});

/** Results on these were known while `race` was designed, so they may flatter it. */
const SCENARIOS = [
  noisyTraining,
  conditionalColony,
  differentialEvolution,
  particleSwarm,
  satSolver,
  boostedTrees,
  vehicleRouting,
];

interface PeerCosts {
  name: string;
  half: number[];
  full: number[];
}

async function peerCosts(peer: Peer, scenario: Scenario, settings: object): Promise<PeerCosts> {
  const winners = await peerWinners(peer, scenario, { settings, seeds: SEEDS, budgets: [OURS, THEIRS] });
  return {
    name: `${peer.name} ${peer.version}`,
    half: await heldOutCosts(scenario, winners[OURS]!),
    full: await heldOutCosts(scenario, winners[THEIRS]!),
  };
}

const shown = (costs: readonly number[]): string => median(costs).toPrecision(4);
const pValue = (a: number[], b: number[]): string => `p = ${rankSumTest([[a, b]]).p.toPrecision(2)}`;

/** The figure is 0 where `race` equals the better peer at 2,000 trials, and -1 where it equals that peer at 1,000. */
async function compare(scenario: Scenario, irace: Peer, optuna: Peer): Promise<Figure> {
  const peers = [
    await peerCosts(irace, scenario, IRACE_SETTINGS),
    await peerCosts(optuna, scenario, optunaSettings(scenario)),
  ].sort((a, b) => median(a.full) - median(b.full));
  const { half, full } = peers[0]!;
  const winners = await ownWinners(scenario, { strategy: "race", trials: OURS, parallel: 16 }, SEEDS);
  const ours = await heldOutCosts(scenario, winners);
  const doubling = Math.abs(median(half) - median(full));
  const details = peers.map(
    (peer) => `${peer.name} ${shown(peer.half)} → ${shown(peer.full)} (${pValue(peer.half, peer.full)})`,
  );
  return {
    name: `lead of race at 1,000 trials over the better peer at 2,000, ${scenario.name}`,
    samples: ours.map((cost) => (median(full) - cost) / doubling),
    unit: "× that peer's gain from doubling",
    target: { atLeast: 0 },
    detail: `median held-out cost: race ${shown(ours)} (${pValue(ours, full)}); ${details.join("; ")}`,
  };
}

export default async function race(): Promise<Figure[]> {
  const [irace, optuna] = [findIrace(), findOptuna()];
  if (!irace || !optuna) {
    const detail =
      "needs irace and jsonlite (Rscript, or SWEEPLAB_RSCRIPT) and optuna and scipy (python3, or SWEEPLAB_OPTUNA_PYTHON)";
    return [{ name: "race against irace and Optuna", samples: [], unit: "×", detail }];
  }
  const figures: Figure[] = [];
  for (const scenario of SCENARIOS) figures.push(await compare(scenario, irace, optuna));
  return figures;
}
