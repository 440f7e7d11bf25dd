import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { proportionalBytes, readProcFile, residentBytes } from "@sweeplab/processes";
import { sum } from "@sweeplab/stats";
import { type Figure, rounded } from "../figure.ts";
import { inTemporaryFolder } from "../support/command.ts";
import { watching } from "../support/process-use.ts";
import { RedisServer } from "../support/redis-server.ts";
import { sleepingSweep, sweeplab, withWorkers, writeSweep } from "../support/sweeps.ts";

const TOTAL_BYTES = 100e6;
const SLOTS = 4;

function treeOf(pid: number | undefined): number[] {
  const children = readProcFile(`${pid}/task/${pid}/children`).split(" ").filter(Boolean).map(Number);
  return pid === undefined ? [] : [pid, ...children.flatMap(treeOf)];
}

/** `shared` counts once the pages that processes share, such as Node's own code; `resident` counts them in each. */
interface Peaks {
  shared: number;
  resident: number;
}

function peakMegabytes(fileCount: number, redis: string | undefined): Promise<Peaks> {
  return inTemporaryFolder(async (folder) => {
    const { solvers, ...sweep } = sleepingSweep([400], 5 * SLOTS) as { solvers: object[] };
    writeSweep(folder, { ...sweep, solvers: [{ ...solvers[0], files: ["weights"] }] });
    mkdirSync(join(folder, "weights"));
    for (let file = 0; file < fileCount; file++) {
      writeFileSync(join(folder, "weights", `${file}.bin`), randomBytes(TOTAL_BYTES / fileCount));
    }
    const peakOf = async (flags: (string | number)[], worker?: number): Promise<Peaks> => {
      const run = sweeplab(folder, "run", "sweep.json", "--json", ...flags);
      const peakBy = async (bytesOf: (pid: number) => number): Promise<number> =>
        Math.max(...(await watching(run, 100, () => sum([run.pid, worker].flatMap(treeOf).map(bytesOf)) / 1e6)));
      const [shared, resident] = await Promise.all([peakBy(proportionalBytes), peakBy(residentBytes)]);
      return { shared, resident };
    };
    if (redis === undefined) return peakOf(["--cores", SLOTS]);
    return withWorkers(folder, 1, ["--redis", redis, "--cores", SLOTS], ([worker]) =>
      peakOf(["--redis", redis, "--cores", 0], worker!.pid),
    );
  });
}

export default async function measure(): Promise<Figure[]> {
  const server = await RedisServer.start();
  const figures: Figure[] = [];
  try {
    for (const redis of [undefined, server.url]) {
      for (const fileCount of [1, 100]) {
        const shape = `${fileCount === 1 ? "one file" : `${fileCount} files`}, ${redis ? "over Redis" : "embedded"}`;
        const { shared, resident } = await peakMegabytes(fileCount, redis);
        figures.push({
          name: `Memory for 100 MB of files on ${SLOTS} slots (${shape})`,
          samples: [shared],
          unit: "MB",
          target: { atMost: 500 },
          detail: `all our processes at their peak; ${rounded(resident)} MB if shared pages are counted in each`,
        });
      }
    }
    return figures;
  } finally {
    await server.stop();
  }
}
