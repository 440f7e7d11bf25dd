import { statSync } from "node:fs";
import { join } from "node:path";
import { type Figure, rounded } from "../figure.ts";
import { inTemporaryFolder } from "../support/command.ts";
import { residentMegabytes, watching } from "../support/process-use.ts";
import { wallSeconds } from "../support/stopwatch.ts";
import { nearEmptySweep, queryOne, sweeplab, writeSweep } from "../support/sweeps.ts";

const TRIALS = 10_000_000;
const MILLION = 1_000_000;

export default function measure(): Promise<Figure[]> {
  return inTemporaryFolder(async (folder) => {
    writeSweep(folder, nearEmptySweep(TRIALS));
    const run = sweeplab(folder, "run", "sweep.json", "--json");
    const memory = await watching(run, 200, () => residentMegabytes(run.pid));
    const peakOf = (from: number, to: number): number =>
      Math.max(...memory.slice(from * memory.length, to * memory.length));

    const at = (id: number): string => `(SELECT finished_at FROM attempts WHERE id = ${id})`;
    const rateAfter = (id: number): string => `1000.0 * ${MILLION} / (${at(id + MILLION)} - ${at(id + 1)})`;
    const sql = `SELECT ${rateAfter(0)} AS first, ${rateAfter(TRIALS - MILLION)} AS last`;
    const { first, last } = await queryOne<{ first: number; last: number }>(folder, sql);

    const timed = async (name: string, atMost: number | undefined, ...args: string[]): Promise<Figure> => {
      const samples: number[] = [];
      for (let repeat = 0; repeat < 3; repeat++) samples.push(await wallSeconds(() => sweeplab(folder, ...args)));
      return { name, samples, unit: "s", target: atMost === undefined ? undefined : { atMost } };
    };
    return [
      {
        name: "coordinator's peak memory over ten million trials, with its own worker",
        samples: [peakOf(0, 1)],
        unit: "MB",
        target: { atMost: 400 },
        detail: `${rounded(peakOf(0.1, 0.3))} MB early on, ${rounded(peakOf(0.8, 1))} MB in the last fifth`,
      },
      {
        name: "rate of the last million against the first",
        samples: [(100 * last) / first],
        unit: "%",
        target: { atLeast: 70 },
        detail: `${rounded(last)} and ${rounded(first)} trials per second`,
      },
      {
        name: "disk per trial",
        samples: [statSync(join(folder, "sweeplab.db")).size / TRIALS],
        unit: "bytes",
        target: { atMost: 400 },
      },
      await timed("status", 1, "status"),
      await timed("finding that nothing is missing", 10, "run", "sweep.json", "--json"),
      await timed("the same, with the ranking and verdict", undefined, "run", "sweep.json"),
    ];
  });
}
