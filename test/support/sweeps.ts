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

/** Needs `SLEEPER` beside it as sleeper.mjs. */
export const sleepingSweep = (params, { cores, ...changes } = {}) => ({
  name: "sleeping",
  problem: "custom",
  seeds: 1,
  solvers: [{ name: "sleeper", module: "./sleeper.mjs", params, cores }],
  ...changes,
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
