// What several workloads make their inputs from.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Writable } from "node:stream";
import type { SweepUpload } from "@sweeplab/server/client";
import { each } from "../../growth.ts";

/** Of a grid, and of a table of results, at a scale of 1. */
export const TRIALS = 2000;

export const nowhere = (): Writable => new Writable({ write: (_chunk, _encoding, done) => done() });

/** Gives the path. */
export function write(path: string, ...lines: unknown[]): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, lines.join("\n"));
  return path;
}

/** Gives the path. */
export const writeSweep = (name: string, sweep: object): string => write(`${name}.json`, JSON.stringify(sweep));

export const uploadOf = (fileName: string, paths: string[] = []): SweepUpload => ({
  fileName,
  text: readFileSync(fileName, "utf8"),
  files: paths.map((path) => [path, new Blob([readFileSync(path)])]),
});

const upTo = (count: number, from: number): object => ({ min: from, max: from + count - 1, step: 1 });

export const twoSolvers = (configurations: number): object[] => [
  { solver: "sa", params: { steps: upTo(configurations / 2, 5) } },
  { solver: "random", params: { samples: upTo(configurations / 2, 5) } },
];

/** Near-empty trials of built-in solvers. Sweeps with different values of `seed` share none. */
export const scheduling = (solvers: object[], instances: number, seeds: number, seed: number, tasks = 10): object => ({
  seeds,
  budget: { evaluations: 5 },
  instances: [{ generate: "cloud", tasks: [tasks, 2 * tasks], count: instances / 2, seed }],
  solvers,
});

export const smallSweep = (seed: number): object => scheduling([{ solver: "fcfs" }], 2, 1, 100 + seed);

/** Real parameters p0, p1 and so on, for a search. */
export const ranges = (count: number, range: object = { min: -1, max: 1 }): object =>
  Object.fromEntries(each(count, (at) => [`p${at}`, range]));

/** One parameter, for a grid. */
export const points = (count: number): object => ({ p0: { min: 0, max: 1, points: count } });

export const instanceNames = (count: number): string[] => each(count, (index) => `i${index}`);

/** Writes a module in which `body` sees the trial's context, and `loss`: a bowl over its parameters, with some noise. */
export function writeModule(name: string, body = "return { value: loss, parts: 1 / loss };"): string {
  write(
    `${name}.mjs`,
    'import { existsSync, writeFileSync } from "node:fs";',
    "export default async ({ params, random, steps, firstStep, report, folder, cutoff }) => {",
    "  const bowl = Object.keys(params).sort().reduce((sum, name, at) => sum + (params[name] * params[name]) / (at + 1), 1);",
    "  const loss = bowl * (2 + Math.sin(1e4 * bowl * random.float()) / 10);",
    body,
    "};",
  );
  return `./${name}.mjs`;
}

/** Writes a sweep of one entry, whose module is made of `body`. Gives its path. */
export function writeCustom(name: string, entry: object, rest: object = {}, body?: string): string {
  const solvers = [{ name: "own", module: writeModule(name, body), version: name, ...entry }];
  return writeSweep(name, { problem: "custom", seeds: 1, solvers, ...rest });
}
