export const cloud = (changes = {}) => ({
  generate: "cloud",
  tasks: [20, 40],
  mips: [1700, 2800, 3600, 500, 1200],
  length: { min: 1000, max: 4000 },
  ...changes,
});

/** 2 instances × (4 configurations × 3 seeds + 3 seeds + 1) = 32 quick trials. */
export const smallSweep = ({ lambda = [1.1, 2], ...changes } = {}) => ({
  name: "small",
  seeds: 3,
  instances: [cloud()],
  solvers: [
    { solver: "mqhoa", params: { lambda, population: { min: 10, max: 20, step: 10 } } },
    { solver: "pso" },
    { solver: "min-min" },
  ],
  ...changes,
});

export const sleeperValue = (x, instance, seed) =>
  (x - 0.3) * (x - 0.3) + Math.sin(seed * 12.9898 + 78.233 * x + String(instance).length) / 50;

/**
 * A user's solver that sleeps for `ms`, and gives a value that depends on all its inputs.
 * With `log`, it appends a line there as each trial starts. With `gate`, it waits until that file exists.
 */
export const SLEEPER = `
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
export default async ({ params: { x = 0, ms = 0, log, gate }, instance, seed }) => {
  if (log) appendFileSync(log, JSON.stringify({ x, seed, worker: process.ppid, solver: process.pid, at: Date.now() }) + "\\n");
  while (gate && !existsSync(gate)) await setTimeout(20);
  await setTimeout(ms);
  return (${sleeperValue})(x, instance, seed);
};
`;

/** What `TRAINER` writes as model.bin: `bytes` of text that names its trial. */
export const modelOf = (x, seed, bytes) => Buffer.alloc(bytes, `x=${x} seed=${seed};`);

/**
 * A user's solver with steps, each of which builds on the state in its folder. It ends by writing model.bin there.
 * With `log`, it appends a line there at its start. With `gate`, it waits at step 3 until that file exists.
 */
export const TRAINER = `
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
export default async ({ params: { x = 0, ms = 0, bytes = 20, log, gate }, seed, folder, firstStep, steps, report }) => {
  if (log) appendFileSync(log, JSON.stringify({ x, seed, firstStep }) + "\\n");
  let state = firstStep > 1 ? JSON.parse(readFileSync(folder + "/state.json", "utf8")) : { value: 1 };
  for (let step = firstStep; step <= steps; step++) {
    while (gate && step === 3 && !existsSync(gate)) await setTimeout(20);
    if (ms) await setTimeout(ms);
    state = { value: state.value / 2 + (x - 0.3) * (x - 0.3) + (seed % 7) / 1000, padding: "p".repeat(bytes) };
    writeFileSync(folder + "/state.json", JSON.stringify(state));
    await report(state.value);
  }
  writeFileSync(folder + "/model.bin", (${modelOf})(x, seed, bytes));
  return state.value;
};
`;

/** Needs `TRAINER` beside it as trainer.mjs. */
export const trainingSweep = (params, entry = {}, changes = {}) => ({
  name: "training",
  problem: "custom",
  seeds: 1,
  solvers: [{ name: "trainer", module: "./trainer.mjs", params, steps: 4, ...entry }],
  ...changes,
});

/** Needs `SLEEPER` beside it as sleeper.mjs. */
export const sleepingSweep = (params, { cores, ...changes } = {}) => ({
  name: "sleeping",
  problem: "custom",
  seeds: 1,
  solvers: [{ name: "sleeper", module: "./sleeper.mjs", params, cores }],
  ...changes,
});

/** Fails while the file `broken` exists. Its value depends on the file `scale`, which it names under data:. */
export const FRAGILE = `
import { existsSync, readFileSync } from "node:fs";
export default ({ params: { x }, seed }) => {
  if (x === 2 && existsSync(process.env.FOLDER + "/broken")) throw new Error("not today");
  return x * Number(readFileSync(process.env.FOLDER + "/scale", "utf8")) + seed;
};`;

/** Needs `FRAGILE` in the project as fragile.mjs, and its files in the folder `in`. */
export const fragileSolver = (user) => ({
  name: "fragile",
  module: "./fragile.mjs",
  params: { x: [1, 2] },
  data: ["in/scale"],
  env: { FOLDER: user.path("in") },
});

/** A sweep of `problem: custom`, with one seed unless `rest` says otherwise. */
export const customSweep = (solvers, rest = {}) => ({ problem: "custom", seeds: 1, solvers, ...rest });

/** 4 configurations × 2 instances × `seeds`. */
export const gridSweep = (name, seeds = 3) => ({
  name,
  seeds,
  budget: { evaluations: 200 },
  instances: [{ generate: "cloud", tasks: [10, 20], mips: [1000, 2000, 3000] }],
  solvers: [{ solver: "mqhoa", params: { lambda: [1.1, 1.5], population: [5, 10] } }],
});

/** Runs for far longer than any test, storing some tens of trials a second. */
export const endlessSweep = (name) => ({
  ...gridSweep(name, 100_000),
  budget: { evaluations: 30_000, restart: true },
});
