// Our `ga`, `pso` and `sa` against pagmo's, on the makespan of independent tasks. All start from random schedules.
import { join } from "node:path";
import { type Params, setTrialClock } from "@sweeplab/core";
import type { Instance, SchedulingSolver } from "@sweeplab/scheduling";
import { mean, median } from "@sweeplab/stats";
import { ga } from "../../packages/solvers/src/ga.ts";
import { minMin } from "../../packages/solvers/src/min-min.ts";
import { pso } from "../../packages/solvers/src/pso.ts";
import { sa } from "../../packages/solvers/src/sa.ts";
import { trial } from "../../packages/solvers/src/testing/trial.ts";
import { type Figure, rounded } from "../figure.ts";
import { type BraunMatrix, braunInstance, gapOf } from "../support/braun.ts";
import { inTemporaryFolder } from "../support/command.ts";
import { evaluationRate } from "../support/evaluation-rate.ts";
import { compilePagmo, runPagmo, type TimedRun } from "../support/pagmo.ts";
import { cpuSeconds } from "../support/stopwatch.ts";

/** The CPU time of one run. */
const SECONDS = Number(process.env.SWEEPLAB_BENCH_SECONDS ?? 0.5);
const SPEED_SEEDS = [1, 2, 3];
const QUALITY_SEEDS = [1, 2, 3, 4, 5];
const PILOT_SEED = 100;

/** `evaluations` is the budget of our trials. */
const SPEED_SIZES = [
  { tasks: 512, machines: 16, evaluations: 50_000 },
  { tasks: 4096, machines: 64, evaluations: 10_000 },
];
const QUALITY_MATRICES: BraunMatrix[] = [
  { class: "u_c_hihi", tasks: 512, machines: 16, file: "u_c_hihi.0" },
  { class: "u_i_hihi", tasks: 512, machines: 16, file: "u_i_hihi.0" },
  { class: "u_c_hihi", tasks: 1024, machines: 32, file: "A.u_c_hihi" },
  { class: "u_s_hihi", tasks: 4096, machines: 64 },
];

interface Contest {
  solver: SchedulingSolver;
  /** Keeps our solver going until its budget ends. */
  endless?: Params;
  /** Settings that are alike on both sides. `effort` multiplies our budget of evaluations. */
  speed: { ours?: Params; theirs: string; effort: number; atLeast: number; caveat?: string };
  /** As many settings for each side, chosen on other instances. A pilot run on each instance picks one of them. */
  quality: { ours: Params[]; theirs: string[] };
}

const CONTESTS: Contest[] = [
  {
    solver: ga,
    endless: { generations: 1e9 },
    speed: { ours: { population: 100 }, theirs: "100 single 1 2", effort: 1, atLeast: 2 },
    quality: {
      ours: [
        {},
        { population: 2, mutations: 2 },
        { population: 4, elites: 2, mutations: 2, selection: "tournament" },
        { population: 10, selection: "tournament" },
        { population: 40, selection: "tournament", crossover: "uniform" },
      ],
      theirs: ["2 single 1 2", "2 single 2 2", "4 single 2 2", "8 exponential 4 4", "20 single 2 2"],
    },
  },
  {
    solver: pso,
    endless: { iterations: 1e9 },
    speed: { ours: { population: 100 }, theirs: "100 0.728 2 1 1 1", effort: 1, atLeast: 2 },
    quality: {
      ours: [
        {},
        { population: 30, maxSpeed: 0.1 },
        { population: 30, inertia: 0.5, maxSpeed: 0.3 },
        { population: 100, inertia: 0.4 },
        { population: 100, inertia: 0.4, maxSpeed: 0.3 },
      ],
      theirs: [
        "20 0.7298 2.05 0.5 5 2",
        "60 0.7298 2.05 0.2 5 1",
        "30 0.5 2 0.3 1 1",
        "100 0.4 2 1 1 1",
        "100 0.4 2 0.3 1 1",
      ],
    },
  },
  {
    solver: sa,
    speed: {
      theirs: "0.1 0.001 20",
      effort: 10,
      atLeast: 10,
      caveat: "ours evaluates only what a move changes, and pagmo's the whole schedule",
    },
    quality: {
      ours: [
        {},
        { startTemperature: 0.01 },
        { startTemperature: 0.003 },
        { startTemperature: 0.001, endTemperature: 0.00001 },
        { startTemperature: 0.0003, endTemperature: 0.00001 },
      ],
      // pagmo narrows its moves after each level, until most stay on their machine. Few levels do best.
      theirs: ["1 0.01 4", "0.1 0.001 20", "0.1 0.001 3", "0.03 0.03 1", "0.01 0.01 1"],
    },
  },
];

async function speed(program: string, contest: Contest, instance: Instance, evaluations: number): Promise<Figure> {
  const { solver, endless, speed: settings } = contest;
  const options = { params: { ...endless, ...settings.ours }, budget: { evaluations: evaluations * settings.effort } };
  const ours: number[] = [];
  const theirs: number[] = [];
  for (const seed of SPEED_SEEDS) {
    const run = await runPagmo(program, `${solver.name} ${settings.theirs}`, instance, { seconds: SECONDS, seed });
    theirs.push(run.evaluations / run.seconds);
    ours.push(await evaluationRate(solver, instance, options, SECONDS));
  }
  const rates = `${rounded(median(ours))} and ${rounded(median(theirs))} evaluations per CPU-second`;
  return {
    name: `${solver.name}'s speed against pagmo's, ${instance.tasks} × ${instance.machines}`,
    samples: ours.map((rate, repeat) => rate / theirs[repeat]!),
    unit: "×",
    target: { atLeast: settings.atLeast },
    detail: settings.caveat ? `${rates}; ${settings.caveat}` : rates,
  };
}

/** A trial whose budget runs on this process's CPU clock, as that of pagmo's driver does. */
async function runOurs(solver: SchedulingSolver, instance: Instance, params: Params, seed: number): Promise<TimedRun> {
  setTrialClock(() => {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  });
  const run = { evaluations: 0, makespan: Infinity };
  const seconds = await cpuSeconds(async () => {
    const { value, evaluations } = await trial(solver, instance, { params, budget: { seconds: SECONDS }, seed });
    Object.assign(run, { evaluations, makespan: value });
  });
  setTrialClock(() => performance.now());
  return { ...run, seconds };
}

/** Picks the settings that do best on the pilot's seed, and runs them on the others. */
async function withBestSettings<Settings>(
  candidates: Settings[],
  run: (settings: Settings, seed: number) => Promise<TimedRun>,
): Promise<{ settings: Settings; runs: TimedRun[] }> {
  const pilots: number[] = [];
  for (const settings of candidates) pilots.push((await run(settings, PILOT_SEED)).makespan);
  const settings = candidates[pilots.indexOf(Math.min(...pilots))]!;
  const runs: TimedRun[] = [];
  for (const seed of QUALITY_SEEDS) runs.push(await run(settings, seed));
  return { settings, runs };
}

async function quality(program: string, contest: Contest, instance: Instance, name: string): Promise<Figure[]> {
  const { solver, endless, quality: candidates } = contest;
  const sides = {
    our: await withBestSettings(candidates.ours, (params, seed) =>
      runOurs(solver, instance, { ...endless, ...params }, seed),
    ),
    "pagmo's": await withBestSettings(candidates.theirs, (settings, seed) =>
      runPagmo(program, `${solver.name} ${settings}`, instance, { seconds: SECONDS, seed }),
    ),
  };
  return Object.entries(sides).map(([whose, { settings, runs }]) => {
    const meanOf = (key: keyof TimedRun): string => rounded(mean(runs.map((run) => run[key])));
    return {
      name: `${whose} ${solver.name}'s gap to the LP bound on ${name}`,
      samples: runs.map(({ makespan }) => gapOf(makespan, instance)),
      unit: "%",
      detail: `${meanOf("seconds")} CPU s and ${meanOf("evaluations")} evaluations, with ${JSON.stringify(settings)}`,
    };
  });
}

async function measure(folder: string): Promise<Figure[]> {
  const program = join(folder, "pagmo");
  if (!(await compilePagmo(program))) {
    const detail = "needs g++ and Debian's libpagmo-dev, or conda-forge's pagmo-devel at PAGMO_PREFIX";
    return [{ name: "ga, pso and sa against pagmo", samples: [], unit: "×", detail }];
  }
  const figures: Figure[] = [];
  for (const { evaluations, ...size } of SPEED_SIZES) {
    const { instance } = await braunInstance({ class: "u_i_hihi", ...size });
    for (const contest of CONTESTS) figures.push(await speed(program, contest, instance, evaluations));
  }
  for (const matrix of QUALITY_MATRICES) {
    const { name, instance } = await braunInstance(matrix);
    const samples = [gapOf((await trial(minMin, instance)).value, instance)];
    figures.push({ name: `for scale, min-min's gap to the LP bound on ${name}`, samples, unit: "%" });
    for (const contest of CONTESTS) figures.push(...(await quality(program, contest, instance, name)));
  }
  return figures;
}

export default (): Promise<Figure[]> => inTemporaryFolder(measure);
