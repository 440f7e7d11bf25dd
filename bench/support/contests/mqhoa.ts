// MQHOA's λ, population and minScale, on the machines and task lengths of its paper.
import { buildSpace, type Params, type TrialScore } from "@sweeplab/core";
import { generateInstances, lowerBound } from "@sweeplab/scheduling";
import { mean } from "@sweeplab/stats";
import { mqhoa } from "../../../packages/solvers/src/mqhoa.ts";
import { trial } from "../../../packages/solvers/src/testing/trial.ts";
import { solverSeed, times } from "../tuning/scenario.ts";
import type { Entrant } from "./contest.ts";
import { steppedTrial } from "./stepped.ts";
import type { Task } from "./task.ts";

const [TRAINING, HELD_OUT] = [12, 200];
const EVALUATIONS = 3000;
const STEPS = 20;

const GRID = {
  lambda: [1.005, 1.01, 1.02, 1.05, 1.1, 1.2, 1.5, 2],
  population: [2, 4, 8, 16, 32, 64, 100],
  minScale: [0.1, 0.15, 0.25, 0.5, 1],
};
const settings = GRID.lambda.flatMap((lambda) =>
  GRID.population.flatMap((population) => GRID.minScale.map((minScale) => ({ lambda, population, minScale }))),
);
export const GRID_TRIALS = settings.length * TRAINING;

const instances = [
  ...generateInstances({
    generate: "cloud",
    tasks: 100,
    mips: [1700, 2800, 3600, 500, 1200],
    length: { min: 1000, max: 4000 },
    shuffle: true,
    count: TRAINING + HELD_OUT,
  }),
].map(({ instance }) => instance);

/** Restarts make every setting spend the same. */
const solve = (params: Params, index: number, seed: number): Promise<TrialScore> =>
  trial(mqhoa, instances[index]!, { params, budget: { evaluations: EVALUATIONS, restart: true }, seed: seed + index });

/** In percent. */
const gapOf = (makespan: number, index: number): number => 100 * (makespan / lowerBound(instances[index]!) - 1);

async function meanGap(params: Params, first: number, count: number, seed: number): Promise<number> {
  const gap = async (index: number): Promise<number> => gapOf((await solve(params, index, seed)).value, index);
  return mean(await Promise.all(times(count, (offset) => gap(first + offset))));
}

const heldOutCost = (params: Params): Promise<number> => meanGap(params, TRAINING, HELD_OUT, 0);

/** The solver's own ranges, which the grid spans. A trial's steps are equal shares of its evaluations. */
export const mqhoaTask: Task = {
  name: "100 tasks",
  scope: {
    space: buildSpace({ params: "tune" }, mqhoa.parameters, "sampled"),
    instances: TRAINING,
    seeds: undefined,
    deterministic: false,
    steps: STEPS,
  },
  objectives: 1,
  async run({ params, instance, seed, limit = {} }, run) {
    const trace = (await solve(params, instance, solverSeed(run, TRAINING * seed))).trace!;
    // A trace lists the evaluations, iterations and value of each improvement.
    const valueBy = (evaluations: number): number =>
      trace[trace.findLastIndex((at, index) => index % 3 === 0 && at <= evaluations) + 2]!;
    return steppedTrial(
      times(STEPS, (index) => valueBy(((index + 1) * EVALUATIONS) / STEPS)),
      STEPS,
      limit,
    );
  },
  heldOutCost,
};

/** Runs every setting once on every training instance, and picks the lowest mean gap. */
export const fullGrid: Entrant = {
  settings: { ...GRID, instances: TRAINING, evaluations: EVALUATIONS },
  async record(_, seed) {
    const gaps: number[] = [];
    for (const params of settings) gaps.push(await meanGap(params, 0, TRAINING, solverSeed(seed, TRAINING)));
    const winner = settings[gaps.indexOf(Math.min(...gaps))]!;
    return { version: String(mqhoa.version), curve: [[GRID_TRIALS, await heldOutCost(winner)], [GRID_TRIALS]] };
  },
};
