import { buildSpace, Random, SpaceRules, valueAt } from "@sweeplab/core";
import { createStrategy, type Evidence } from "@sweeplab/search";
import { mean, meanInterval, square, sum } from "@sweeplab/stats";
import { type Figure, rounded } from "../figure.ts";
import { SEEDS } from "../support/contests/contest.ts";
import { gp } from "../support/contests/contests.ts";
import { PeerTuner } from "../support/contests/peer-tuner.ts";
import { OUR_STRATEGY } from "../support/contests/searches.ts";
import { simulate, type Tuner } from "../support/contests/simulate.ts";
import { fullTrial, scenarioTask, type Task } from "../support/contests/task.ts";
import { withModules } from "../support/python.ts";
import { cpuSeconds } from "../support/stopwatch.ts";
import { noiselessScenarios } from "../support/tuning/noiseless.ts";
import { times } from "../support/tuning/scenario.ts";

/** Enough to include a fit of our model. */
const TIMED = 20;

/** The CPU milliseconds of this process for each trial. */
async function trialTimes(task: Task, tuner: Tuner, seed: number, work: number): Promise<number[]> {
  const results = simulate(task, tuner, { seed, work });
  const milliseconds: number[] = [];
  while (milliseconds.length < work) milliseconds.push(1000 * (await cpuSeconds(() => results.next())));
  return milliseconds;
}

/** Both sides are timed from trial 90 to trial 110, on eight parameters. */
async function againstGp(): Promise<Figure[]> {
  const [task, before] = [scenarioTask(noiselessScenarios[0]!), 100 - TIMED / 2];
  const work = before + TIMED;
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (const seed of SEEDS) {
    const strategy = createStrategy({ strategy: OUR_STRATEGY, seed, trials: work }, task.scope);
    ours.push(mean((await trialTimes(task, strategy, seed, work)).slice(before)));
    // Its untimed trials are random, which saves minutes. The last is not, since later fits start from the first.
    const peer = await PeerTuner.start({ ...gp, options: { n_startup_trials: before - 1 } }, task, seed, work);
    let untimed = 0;
    for await (const { spent } of simulate(task, peer, { seed, work })) if (spent === before) untimed = peer.cpuSeconds;
    theirs.push((1000 * (peer.cpuSeconds - untimed)) / TIMED);
  }
  const shown = (values: number[]): string => {
    const { low, high } = meanInterval(values)!;
    return `${rounded(mean(values))} ms (${rounded(low)} to ${rounded(high)})`;
  };
  return [
    {
      name: "CPU per proposal at 100 trials, against GPSampler's",
      samples: [mean(ours) / mean(theirs)],
      unit: "×",
      target: { atMost: 0.1 },
      detail: `means with 95% intervals: ${shown(ours)} and ${shown(theirs)}`,
    },
  ];
}

/** A bowl of 100 parameters, after this many random trials. */
async function atSize(earlier: number): Promise<Figure> {
  const ranges = Object.fromEntries(times(100, (axis) => [`x${axis}`, { min: -1, max: 2 }]));
  const space = buildSpace({ params: ranges }, undefined, "sampled");
  const cost = (params: Evidence["params"]): number => sum(Object.values(params).map((x) => square(Number(x))));
  const scope = { space, instances: 1, seeds: undefined, deterministic: true };
  const task: Task = { name: "bowl", scope, objectives: 1, run: async ({ params }) => fullTrial([cost(params)]) };
  const [rules, random] = [new SpaceRules(space), Random.of("bowl")];
  const adopted = times(earlier, (): Evidence => {
    const params = rules.assemble((dimension) => valueAt(dimension, random.float()))!;
    return { params, instance: 0, seed: 1, cost: cost(params) };
  });
  const strategy = createStrategy({ strategy: OUR_STRATEGY, seed: 1, trials: earlier + 5 * TIMED }, scope, { adopted });
  const samples = await trialTimes(task, strategy, 1, 5 * TIMED);
  return { name: `CPU per proposal at ${rounded(earlier)} trials and 100 parameters`, samples, unit: "ms" };
}

export default async (): Promise<Figure[]> => [
  ...(await withModules("optuna, torch", againstGp)),
  await atSize(1000),
  await atSize(10_000),
];
