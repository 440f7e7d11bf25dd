// What the commands, the library and the HTTP API are timed on: a folder of inputs, at a scale of 1 or 10.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { each } from "./growth.ts";

/** Of each sweep, and of each table of results, at a scale of 1. */
export const TRIALS = 2000;

/** What one job took. */
export interface Use {
  seconds?: number;
  megabytes?: number;
}

/** By the job's name, which is the same at every scale. */
export type Uses = Map<string, Use>;

const upTo = (count: number, from = 1): object => ({ min: from, max: from + count - 1, step: 1 });

const twoSolvers = (configurations: number): object[] => [
  { solver: "sa", params: { steps: upTo(configurations / 2, 5) } },
  { solver: "random", params: { samples: upTo(configurations / 2, 5) } },
];

const scheduling = (solvers: object[], instances: number, seeds: number, seed: number, tasks = 10): object => ({
  seeds,
  budget: { evaluations: 5 },
  instances: [{ generate: "cloud", tasks: [tasks, 2 * tasks], count: instances / 2, seed }],
  solvers,
});

const custom = (params: object, search: object): object => ({
  problem: "custom",
  seeds: 1,
  instances: each(10, (index) => `i${index}`),
  solvers: [{ name: "own", module: "./own.mjs", params }],
  search,
});

const ranges = (count: number): object => Object.fromEntries(each(count, (at) => [`p${at}`, { min: -1, max: 1 }]));

/** A sweep for each way in which users' sweeps grow, by its name. No two share a trial. */
const SWEEPS: Record<string, (scale: number) => object> = {
  seeds: (scale) => scheduling(twoSolvers(20), 10, (TRIALS * scale) / 200, 1),
  instances: (scale) => scheduling(twoSolvers(10), (TRIALS * scale) / 20, 2, 2),
  configurations: (scale) => scheduling(twoSolvers((TRIALS * scale) / 8), 4, 2, 3),
  solvers: (scale) => {
    const entry = (at: number): object => ({
      name: `s${at}`,
      solver: "sa",
      params: { steps: [5 + 2 * at, 6 + 2 * at] },
    });
    return scheduling(each(4 * scale, entry), 6, TRIALS / 50, 4);
  },
  tasks: (scale) => scheduling(twoSolvers(4), 2, 5, 5, TRIALS * scale),
  parameters: (scale) => custom(ranges(5 * scale), { strategy: "random", trials: TRIALS }),
  "raced-trials": (scale) => custom(ranges(4), { strategy: "race", trials: (TRIALS * scale) / 4 }),
};

export const AXES = Object.keys(SWEEPS);

/** Row-by-row jobs grow alike whatever makes the rows, so they get one axis unless ALL_CASES=1. */
export const ROW_AXES = process.env.ALL_CASES ? AXES : ["seeds"];

/** The others have no schedules, and no sizes to group by. */
export const isScheduling = (axis: string): boolean => !("problem" in SWEEPS[axis]!(1));

/** Many of these stand for a database that a group has used for long. */
export const smallSweep = (seed: number): object => scheduling([{ solver: "fcfs" }], 2, 1, 100 + seed);

export const uploadedFiles = (scale: number): string[] => each(20 * scale, (index) => `uploads/${index}.txt`);

const OWN_SOLVER = `export default ({ params, instance, seed }) => {
  const value = Object.values(params).reduce((sum, x, at) => sum + (x * x) / (at + 1), 1);
  return { value: value * (2 + Math.sin(1e4 * value * seed + instance.slice(1)) / 10), parts: 1 / value };
};`;

const score = (...place: number[]): number =>
  100 + place.reduce((mixed, at) => ((31 * mixed + at) * 7919) % 1009, 1) / 10;

function wideTable(instances: number, solvers: number): string[] {
  const rows = each(instances, (row) => `i${row},${each(solvers, (column) => score(row, column))}`);
  return [`instance,${each(solvers, (column) => `s${column}`)}`, ...rows];
}

function longTable(solvers: number, instances: number, seeds: number): string[] {
  const runs = (solver: number, at: number): string[] =>
    each(seeds, (seed) => `s${solver},i${at},${seed},${score(solver, at, seed)}`);
  return [
    "solver,instance,seed,value",
    ...each(solvers, (solver) => each(instances, (at) => runs(solver, at))).flat(2),
  ];
}

/** Results made elsewhere, by the name of their file. */
const TABLES: Record<string, (scale: number) => string[]> = {
  "instances.csv": (scale) => wideTable(TRIALS * scale, 5),
  // Every pair of solvers is tested, so it is the pairs that grow tenfold: from 66 to 666.
  "pairs.csv": (scale) => wideTable(200, Math.round(Math.sqrt(132 * scale) + 0.5)),
  "pairs-of-runs.csv": (scale) => longTable(Math.round(Math.sqrt(132 * scale) + 0.5), 1, 100),
  "seeds.csv": (scale) => longTable(5, 4, (TRIALS * scale) / 4),
};

export const TABLE_FILES = Object.keys(TABLES);

export function writeWorkload(folder: string, scale: number): void {
  const write = (name: string, lines: unknown[]): void => writeFileSync(join(folder, name), lines.join("\n"));
  const lengths = (count: number, from: number): number[] => each(count, (task) => from + (task % 997));
  for (const [axis, sweepAt] of Object.entries(SWEEPS)) write(`${axis}.json`, [JSON.stringify(sweepAt(scale))]);
  for (const [name, tableAt] of Object.entries(TABLES)) write(name, tableAt(scale));
  write("own.mjs", [OWN_SOLVER]);
  write("tasks.txt", lengths(TRIALS * scale, 1));
  mkdirSync(join(folder, "uploads"));
  for (const [index, name] of uploadedFiles(scale).entries()) write(name, lengths(500, 1 + index));
}
