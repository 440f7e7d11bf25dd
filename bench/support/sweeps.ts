import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa, type ResultPromise } from "execa";
import { builtCli } from "./command.ts";

const FREE_SOLVER = "export default ({ params: { a, b, c, d, e } }) => a * a + b * b + c * c + d * d + e * e;";

const SLEEPING_SOLVER = `import { setTimeout } from "node:timers/promises";
export default ({ params: { ms } }) => setTimeout(ms, ms);`;

/** The built command, run in `folder` as a user would run it. */
export function sweeplab(folder: string, ...args: (string | number)[]): ResultPromise<{ cwd: string }> {
  return execa(process.execPath, [builtCli(), ...args.map(String)], { cwd: folder });
}

export async function queryOne<Row>(folder: string, sql: string): Promise<Row> {
  const { stdout } = await sweeplab(folder, "query", sql, "--format", "json");
  return (JSON.parse(stdout) as Row[])[0]!;
}

/** Seconds spent inside solvers, and from the first result to the last. */
export function solverSeconds(folder: string): Promise<{ inside: number; span: number }> {
  const sql = "SELECT sum(seconds) AS inside, (max(finished_at) - min(finished_at)) / 1000.0 AS span FROM attempts";
  return queryOne(folder, sql);
}

export function writeSweep(folder: string, sweep: object): void {
  writeFileSync(join(folder, "sweep.json"), JSON.stringify(sweep));
  writeFileSync(join(folder, "free.mjs"), FREE_SOLVER);
  writeFileSync(join(folder, "sleeping.mjs"), SLEEPING_SOLVER);
}

/** Trials of a built-in solver that scores one random schedule of five tasks: 100 configurations × 10 instances × seeds. */
export function nearEmptySweep(trials: number): object {
  const params = { population: { min: 2, max: 101, step: 1 } };
  return {
    seeds: trials / 1000,
    budget: { evaluations: 1 },
    instances: [{ generate: "cloud", tasks: 5, mips: [1000, 2000], length: { min: 1000, max: 4000 }, count: 10 }],
    solvers: [{ solver: "ga", params }],
  };
}

/** A user's function of five parameters that costs nothing, where every trial is a configuration of its own. */
export function freeFunctionSweep(points: number, code: object = { module: "./free.mjs" }): object {
  const params = Object.fromEntries([..."abcde"].map((name) => [name, { min: -1, max: 1, points }]));
  return { problem: "custom", seeds: 1, solvers: [{ name: "free", ...code, params }] };
}

export function sleepingSweep(ms: number[], seeds: number): object {
  return { problem: "custom", seeds, solvers: [{ name: "sleeping", module: "./sleeping.mjs", params: { ms } }] };
}

/** Starts workers, calls `work` once all are ready, and stops them afterwards. */
export async function withWorkers<T>(
  folder: string,
  count: number,
  flags: (string | number)[],
  work: (workers: ResultPromise<{ cwd: string }>[]) => Promise<T>,
): Promise<T> {
  const workers = Array.from({ length: count }, () => sweeplab(folder, "worker", "--allow-code", ...flags));
  const endings = Promise.allSettled(workers);
  try {
    await Promise.all(workers.map((worker) => new Promise((ready) => worker.stderr.once("data", ready))));
    return await work(workers);
  } finally {
    for (const worker of workers) worker.kill("SIGTERM");
    await endings;
  }
}
