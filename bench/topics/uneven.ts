import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { queryOne, sweeplab, writeSweep } from "../support/sweeps.ts";

/** The spread of the logarithm of trial times, as in training runs and exact solvers. */
const SIGMA = 1.5;

/** Keeps a run short. It cuts the slowest 0.1% of the times, which mostly matter after the last start. */
const MAX_NORMAL_DRAW = 3;

/** Sleeps for a log-normal time that follows from the trial, and reports when. */
const SOLVER = `import { setTimeout } from "node:timers/promises";
import { Random } from "sweeplab";
export default async ({ params: { a, b, medianMs }, instance, seed }) => {
  const draw = Math.min(Random.of(a, b, instance, seed).normal(), ${MAX_NORMAL_DRAW});
  const from = Date.now();
  await setTimeout(medianMs * Math.exp(${SIGMA} * draw));
  return { value: (a - 0.3) * (a - 0.3) + b * b, from, to: Date.now(), slot: process.pid };
};`;

/** Warm-up ends when every slot has begun a trial. */
const BUSY_SQL = `
  WITH trials AS (SELECT metrics->>'from' AS began, metrics->>'to' AS ended, metrics->>'slot' AS slot FROM results),
    span AS (SELECT (SELECT max(first) FROM (SELECT min(began) AS first FROM trials GROUP BY slot)) AS opens,
      (SELECT max(began) FROM trials) AS closes)
  SELECT 1.0 * sum(max(0, min(ended, closes) - max(began, opens))) / (closes - opens) AS busySlots,
    (closes - opens) / 1000.0 AS seconds FROM trials, span`;

interface Case {
  slots: number;
  medianMs: number;
  trials: number;
}

const CASES: Case[] = [
  { slots: 16, medianMs: 100, trials: 1000 },
  { slots: 256, medianMs: 500, trials: 6000 },
];

function busyShare(strategy: string, parallel: number | "auto", { slots, medianMs, trials }: Case): Promise<Figure> {
  return inTemporaryFolder(async (folder) => {
    const range = { min: -1, max: 1, type: "real" };
    const solvers = [{ name: "uneven", module: "./uneven.mjs", params: { a: range, b: range, medianMs } }];
    writeSweep(folder, { problem: "custom", solvers, search: { strategy, trials, parallel }, confirm: false });
    writeFileSync(join(folder, "uneven.mjs"), SOLVER);
    await sweeplab(folder, "run", "sweep.json", "--json", "--cores", slots);
    const { busySlots, seconds } = await queryOne<{ busySlots: number; seconds: number }>(folder, BUSY_SQL);
    return {
      name: `${slots} slots busy under ${strategy} with parallel: ${parallel}, from warm-up to the last start`,
      samples: [(100 * busySlots) / slots],
      unit: "%",
      target: parallel === "auto" ? { atLeast: 95 } : undefined,
      detail: `${trials} trials with a median of ${medianMs} ms, over ${rounded(seconds)} s`,
    };
  });
}

export default async function measure(): Promise<Figure[]> {
  builtCli();
  const figures: Figure[] = [];
  for (const one of CASES) for (const strategy of ["race", "tpe"]) figures.push(await busyShare(strategy, "auto", one));
  figures.push(await busyShare("tpe", 16, { ...CASES[0]!, trials: 400 }));
  return figures;
}
