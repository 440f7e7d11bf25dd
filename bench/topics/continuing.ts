import { createStrategy, type Evidence } from "@sweeplab/search";
import { median, rankSumTest } from "@sweeplab/stats";
import { type Figure, rounded } from "../figure.ts";
import { cpuSeconds } from "../support/stopwatch.ts";
import { conditionalColony, noisyTraining } from "../support/tuning/formulas.ts";
import { noiselessScenarios } from "../support/tuning/noiseless.ts";
import { type Scenario, times } from "../support/tuning/scenario.ts";
import { heldOutCosts, ownWinners, tune } from "../support/tuning/tune.ts";

const SEEDS = times(20, (index) => index + 1);
const SCENARIOS = { race: [noisyTraining, conditionalColony], tpe: noiselessScenarios };
const RESUMED = 100_000;
type Adaptive = keyof typeof SCENARIOS;

function compared(name: string, costs: number[], baseline: number[]): Figure {
  const { p } = rankSumTest([[costs, baseline]]);
  const detail = `median ${rounded(median(costs))} against ${rounded(median(baseline))}, p = ${p.toPrecision(2)}`;
  return { name, samples: costs.map((cost) => cost / median(baseline)), unit: "×", target: { atMost: 1 }, detail };
}

/** Held-out costs of searches whose trials are raised to each of `steps` in turn. */
async function inSteps(scenario: Scenario, strategy: Adaptive, steps: number[]): Promise<number[]> {
  const costs: number[] = [];
  for (const seed of SEEDS) {
    let adopted: Evidence[] = [];
    for (const trials of steps) {
      const { results, winner } = await tune(scenario, { strategy, trials, seed, parallel: 16, adopted });
      adopted = results;
      if (trials === steps.at(-1)) costs.push(await scenario.heldOutCost(winner));
    }
  }
  return costs;
}

async function quality(scenario: Scenario, strategy: Adaptive): Promise<Figure[]> {
  const name = `${strategy}'s cost, ${scenario.name}`;
  const steps = (...trials: number[]): Promise<number[]> => inSteps(scenario, strategy, trials);
  const figures = [
    compared(`${name}, in four steps over at once`, await steps(250, 500, 750, 1000), await steps(1000)),
    compared(`${name}, 200 raised by 20 over 200`, await steps(200, 220), await steps(200)),
  ];
  for (const parallel of [16, 256]) {
    const costs = async (slowness?: () => number): Promise<number[]> =>
      heldOutCosts(scenario, await ownWinners(scenario, { strategy, trials: 1000, parallel, slowness }, SEEDS));
    const label = `${name}, ${parallel} slots, heard on arrival over in order`;
    figures.push(compared(label, await costs(() => 1), await costs()));
  }
  return figures;
}

async function longSearch(strategy: Adaptive): Promise<Figure[]> {
  const settings = { strategy, trials: RESUMED, seed: 1 };
  const scenario = SCENARIOS[strategy][0]!;
  const { asked, busy } = await tune(scenario, { ...settings, parallel: 256, slowness: () => 1 });
  const seconds = await cpuSeconds(() => createStrategy(settings, { ...scenario, seeds: undefined }, { asked }));
  return [
    { name: `256 slots busy with ${strategy}`, samples: [100 * busy], unit: "%", target: { atLeast: 95 } },
    {
      name: `resuming ${rounded(RESUMED)} trials of ${strategy}`,
      samples: [seconds],
      unit: "CPU-s",
      target: { atMost: 2.5 },
    },
  ];
}

export default async function continuing(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const strategy of ["race", "tpe"] as const) {
    figures.push(...(await longSearch(strategy)));
    for (const scenario of SCENARIOS[strategy]) figures.push(...(await quality(scenario, strategy)));
  }
  return figures;
}
