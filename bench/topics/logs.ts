// How soon a remote trial's lines and steps can be seen, and what keeping logs costs quick trials.

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import type { LogEvent, SweepStatus } from "@sweeplab/library";
import type { Figure } from "../figure.ts";
import { inTemporaryFolder } from "../support/command.ts";
import { RedisServer } from "../support/redis-server.ts";
import { wallSeconds } from "../support/stopwatch.ts";
import { sweeplab, withWorkers } from "../support/sweeps.ts";

const STEPS = 24;
const QUICK_TRIALS = 100_000;

/** It blocks its thread between steps, for a time that does not fall in with any of our intervals. */
const BLOCKING = `export default async ({ report, steps }) => {
  for (let step = 1; step <= steps; step++) {
    console.log(Date.now());
    await report(Date.now());
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 730);
  }
};`;

function writeSweep(folder: string, module: string, entry: object, seeds: number): void {
  writeFileSync(join(folder, "solver.mjs"), module);
  writeFileSync(
    join(folder, "sweep.json"),
    JSON.stringify({ problem: "custom", seeds, solvers: [{ name: "own", module: "solver.mjs", ...entry }] }),
  );
}

async function runningTrial(folder: string): Promise<string> {
  for (; ; await setTimeout(100)) {
    // There is no database at first.
    const { stdout } = await sweeplab(folder, "status", "--json").catch(() => ({ stdout: "[]" }));
    const trial = (JSON.parse(stdout) as SweepStatus[])[0]?.running[0]?.trial;
    if (trial) return trial;
  }
}

/** From a worker without the database, over Redis, to `logs --follow` in another process. */
async function delays(folder: string): Promise<Figure[]> {
  writeSweep(folder, BLOCKING, { steps: STEPS }, 1);
  const seconds = { output: [] as number[], step: [] as number[] };
  const redis = await RedisServer.start();
  try {
    await withWorkers(folder, 1, ["--redis", redis.url, "--cores", 1], async () => {
      const run = sweeplab(folder, "run", "sweep.json", "--redis", redis.url, "--cores", 0);
      const follower = sweeplab(folder, "logs", await runningTrial(folder), "--follow", "--json");
      let attachedAt: number | undefined;
      for await (const line of createInterface(follower.stdout)) {
        attachedAt ??= Date.now();
        const event = JSON.parse(line) as LogEvent;
        if (event.kind !== "output" && event.kind !== "step") continue;
        const times = event.kind === "step" ? [event.value!] : event.text.trim().split("\n").map(Number);
        for (const time of times) if (time > attachedAt) seconds[event.kind].push((Date.now() - time) / 1000);
      }
      await run;
    });
  } finally {
    await redis.stop();
  }
  return Object.entries({ "log line": seconds.output, step: seconds.step }).map(([name, own]) => ({
    name: `the slowest ${name} of a remote trial`,
    samples: [Math.max(...own)],
    unit: "s",
    target: { atMost: 2 },
    detail: `of ${own.length}, until \`logs --follow\` prints it`,
  }));
}

async function quickRate(folder: string, name: string, body: string, target?: Figure["target"]): Promise<Figure> {
  const params = { x: { min: 1, max: 100, step: 1 } };
  writeSweep(folder, `export default ({ params }) => { ${body} return params.x; };`, { params }, QUICK_TRIALS / 100);
  const samples = [];
  for (let repeat = 0; repeat < 3; repeat++) {
    const run = async () => void (await sweeplab(folder, "run", "sweep.json", "--json", "--db", "quick.db"));
    samples.push(QUICK_TRIALS / (await wallSeconds(run)));
    rmSync(join(folder, "quick.db"));
  }
  return { name, samples, unit: "trials/s", target };
}

export default (): Promise<Figure[]> =>
  inTemporaryFolder(async (folder) => [
    ...(await delays(folder)),
    await quickRate(folder, "a trivial module that is silent", ""),
    await quickRate(folder, "the same printing a line, which is kept", 'console.log("x is", params.x);', {
      atLeast: 10_000,
    }),
  ]);
