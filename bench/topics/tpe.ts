import { buildSpace } from "@sweeplab/core";
import { createStrategy } from "@sweeplab/search";
import { median, square, sum } from "@sweeplab/stats";
import { type Figure, rounded } from "../figure.ts";
import { cpuSeconds } from "../support/stopwatch.ts";
import { coupledScenarios, noiselessScenarios } from "../support/tuning/noiseless.ts";
import { converse, findOptuna, type Peer, peerWinners } from "../support/tuning/peers.ts";
import { type Scenario, times } from "../support/tuning/scenario.ts";
import { heldOutCosts, ownWinners } from "../support/tuning/tune.ts";

const TRIALS = 200;
const SEEDS = times(12, (index) => index + 1);
const PARAMETERS = 5;
const REPEATS = 5;
const TIMED_PROPOSALS = 100;

/** Optuna proposes one trial at a time, with whichever of its two kinds of TPE does better on the function. */
async function quality(optuna: Peer, scenario: Scenario): Promise<Figure[]> {
  const medians: number[] = [];
  for (const multivariate of [false, true]) {
    const job = { settings: { multivariate, blocks: 1 }, seeds: SEEDS, budgets: [TRIALS] };
    medians.push(median(await heldOutCosts(scenario, (await peerWinners(optuna, scenario, job))[TRIALS]!)));
  }
  const figures: Figure[] = [];
  for (const parallel of [1, 16]) {
    const winners = await ownWinners(scenario, { strategy: "tpe", trials: TRIALS, parallel }, SEEDS);
    const costs = await heldOutCosts(scenario, winners);
    figures.push({
      name: `tpe's cost over Optuna's, ${scenario.name}, ${TRIALS} trials, parallel ${parallel}`,
      samples: costs.map((cost) => cost / Math.min(...medians)),
      unit: "×",
      target: { atMost: 1 },
      detail: `median ${rounded(median(costs))}; Optuna ${medians.map(rounded).join(" and, multivariate, ")}`,
    });
  }
  return figures;
}

/** CPU seconds for one proposal and for learning its result, in several stretches after `finished` trials. */
async function ownLatencies(finished: number): Promise<number[]> {
  const params = Object.fromEntries(times(PARAMETERS, (index) => [`x${index}`, { min: -1, max: 1 }]));
  const strategy = createStrategy(
    { strategy: "tpe", trials: 2 * finished, seed: 1 },
    { space: buildSpace({ params }, undefined, "sampled"), instances: 1, seeds: undefined, deterministic: true },
  );
  const run = (trials: number): void => {
    for (let trial = 0; trial < trials; trial++) {
      const { id, params } = strategy.ask()!;
      strategy.tell(id, { cost: sum(Object.values(params).map((value) => square(Number(value)))) });
    }
  };
  run(finished);
  const latencies: number[] = [];
  while (latencies.length < REPEATS) latencies.push((await cpuSeconds(() => run(TIMED_PROPOSALS))) / TIMED_PROPOSALS);
  return latencies;
}

async function speed(optuna: Peer, finished: number): Promise<Figure> {
  let theirs = Infinity;
  for (const multivariate of [false, true]) {
    const latencies: number[] = [];
    const job = { finished, multivariate, parameters: PARAMETERS, repeats: 21 };
    await converse(optuna, job, ({ seconds }: { seconds: number }) => void latencies.push(seconds));
    theirs = Math.min(theirs, median(latencies));
  }
  const ours = await ownLatencies(finished);
  return {
    name: `tpe's proposal rate over Optuna's, after ${rounded(finished)} trials`,
    samples: ours.map((latency) => theirs / latency),
    unit: "×",
    target: { atLeast: 10 },
    detail: `${rounded(1000 * median(ours))} ms against ${rounded(1000 * theirs)} ms for Optuna ${optuna.version}`,
  };
}

export default async function tpe(): Promise<Figure[]> {
  const optuna = findOptuna();
  if (!optuna) {
    const detail = "needs Python with optuna and scipy, as python3 or in SWEEPLAB_OPTUNA_PYTHON";
    return [{ name: "tpe against Optuna", samples: [], unit: "×", detail }];
  }
  const figures = [await speed(optuna, 1000), await speed(optuna, 5000)];
  for (const scenario of [...noiselessScenarios, ...coupledScenarios])
    figures.push(...(await quality(optuna, scenario)));
  return figures;
}
