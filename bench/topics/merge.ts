import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { type Figure, rounded } from "../figure.ts";
import { inTemporaryFolder } from "../support/command.ts";
import { cpuSecondsOf, residentMegabytes, watching } from "../support/process-use.ts";
import { wallSeconds } from "../support/stopwatch.ts";
import { nearEmptySweep, queryOne, sweeplab, writeSweep } from "../support/sweeps.ts";

const SHARDS = 20;

/** A grid may have no more. */
const MAX_CONFIGURATIONS = 1_000_000;

/** Every trial is a configuration of its own, so ten million take ten sweeps. */
function configurationSweeps(trials: number): object[] {
  const each = Math.min(trials, MAX_CONFIGURATIONS);
  const range = (points: number): object => ({ min: -1, max: 1, points });
  return Array.from({ length: trials / each }, (_, e) => {
    const params = { a: range(each / 1000), b: range(10), c: range(10), d: range(10), e };
    return {
      name: `part-${e}`,
      problem: "custom",
      seeds: 1,
      solvers: [{ name: "free", module: "./free.mjs", params }],
    };
  });
}

function measureMerge(shape: string, sweeps: object[], trials: number): Promise<Figure[]> {
  return inTemporaryFolder(async (folder) => {
    const files = Array.from({ length: SHARDS }, (_, at) => `shard-${at + 1}.db`);
    for (const sweep of sweeps) {
      writeSweep(folder, sweep);
      // Making the shards takes far longer than merging them, so each core takes the next in turn.
      const waiting = files.entries();
      const runShards = async (): Promise<void> => {
        for (const [at, file] of waiting) {
          await sweeplab(folder, "run", "sweep.json", "--cores", 1, "--shard", `${at + 1}/${SHARDS}`, "--db", file);
        }
      };
      await Promise.all(Array.from({ length: availableParallelism() }, runShards));
    }
    const merge = sweeplab(folder, "merge", ...files);
    const watched = Promise.all(
      [residentMegabytes, cpuSecondsOf].map((read) => watching(merge, 100, () => read(merge.pid))),
    );
    const seconds = await wallSeconds(() => merge);
    const [memory, cpu] = (await watched).map((readings) => Math.max(...readings));
    const { done } = await queryOne<{ done: number }>(folder, "SELECT sum(done) AS done FROM sweeps");
    if (done !== trials) throw new Error(`${done} of ${trials} trials were merged`);
    const megabytes = statSync(join(folder, "sweeplab.db")).size / 1e6;
    return [
      {
        name: `merging ${SHARDS} shards of ${trials.toLocaleString("en")} trials in all, with ${shape}`,
        samples: [seconds],
        unit: "s",
        target: { atMost: 120 },
        detail: `${rounded(cpu!)} s of CPU time, for a file of ${rounded(megabytes)} MB`,
      },
      { name: "its peak memory", samples: [memory!], unit: "MB", target: { atMost: 400 } },
    ];
  });
}

export default async function measure(trials = 10_000_000): Promise<Figure[]> {
  return [
    ...(await measureMerge("many seeds", [nearEmptySweep(trials)], trials)),
    ...(await measureMerge("a configuration per trial", configurationSweeps(trials), trials)),
  ];
}
