import { readFileSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { cpuSecondsOf, watching } from "../support/process-use.ts";
import { RedisServer } from "../support/redis-server.ts";
import { wallSeconds } from "../support/stopwatch.ts";
import { queryOne, sleepingSweep, sweeplab, withWorkers, writeSweep } from "../support/sweeps.ts";

const WORKERS = 8;
const SLOTS = 64;

/** Half of what the coordinator aims a batch at: two trials any longer do not fit in one. */
const SHORTEST_BATCH_SECONDS = 0.125;

/** Runs a sweep through waiting workers into a new database, and gives its wall seconds and the coordinator's CPU seconds. */
async function runThrough(folder: string, url: string, sweep: object): Promise<{ wall: number; cpu: number }> {
  writeSweep(folder, sweep);
  const run = sweeplab(folder, "run", "sweep.json", "--json", "--redis", url, "--cores", 0);
  const readings = watching(run, 20, () => cpuSecondsOf(run.pid));
  return { wall: await wallSeconds(() => run), cpu: (await readings).at(-1)! };
}

function busyShare(name: string, url: string, sweep: object): Promise<Figure> {
  return inTemporaryFolder(async (folder) => {
    const { wall } = await runThrough(folder, url, sweep);
    const { inside } = await queryOne<{ inside: number }>(folder, "SELECT sum(seconds) AS inside FROM results");
    const detail = `over the whole command, ${rounded(wall)} s, of which each slot idled ${rounded(wall - inside / SLOTS)} s`;
    return {
      name: `${SLOTS} slots busy with ${name}`,
      samples: [(100 * inside) / (SLOTS * wall)],
      unit: "%",
      target: { atLeast: 95 },
      detail,
    };
  });
}

/** Trials of 160 ms travel one to a batch. Two sizes of run take the coordinator's start-up out. */
async function batchCost(url: string): Promise<Figure> {
  const [few, many] = [500, 6000];
  const cpuFor = (batches: number): Promise<number> =>
    inTemporaryFolder(async (folder) => (await runThrough(folder, url, sleepingSweep([160], batches))).cpu);
  const seconds = ((await cpuFor(many)) - (await cpuFor(few))) / (many - few);
  const detail = `one core of coordinator can feed about ${rounded(SHORTEST_BATCH_SECONDS / seconds)} cores with the shortest batches`;
  return { name: "coordinator's CPU per batch, relayed", samples: [1000 * seconds], unit: "ms", detail };
}

function takeOver(url: string): Promise<Figure> {
  return inTemporaryFolder(async (folder) => {
    const log = join(folder, "started");
    writeSweep(folder, { problem: "custom", seeds: 1, solvers: [{ name: "endless", module: "./endless.mjs" }] });
    const solver = `import { writeFileSync } from "node:fs";
      export default () => { writeFileSync(${JSON.stringify(log)}, String(process.ppid)); return new Promise((r) => setTimeout(r, 1e6)); };`;
    writeFileSync(join(folder, "endless.mjs"), solver);
    writeFileSync(log, "");
    /** The process id of the next worker, other than `last`, to start the trial. */
    const nextStart = (last: number): Promise<number> =>
      new Promise((resolve) => {
        const watcher = watch(log, () => {
          const pid = Number(readFileSync(log, "utf8"));
          if (pid === 0 || pid === last) return;
          watcher.close();
          resolve(pid);
        });
      });
    return withWorkers(folder, 4, ["--redis", url, "--cores", 1], async () => {
      const run = sweeplab(folder, "run", "sweep.json", "--redis", url, "--cores", 0);
      let holder = await nextStart(0);
      const samples: number[] = [];
      while (samples.length < 3) {
        // The worst case: the worker's presence lists the batch by now, and has to expire.
        await setTimeout(1000);
        const killedAt = performance.now();
        process.kill(holder, "SIGKILL");
        holder = await nextStart(holder);
        samples.push((performance.now() - killedAt) / 1000);
      }
      run.kill("SIGKILL");
      await run.catch(() => {});
      return {
        name: "from kill -9 of a worker to its trial running elsewhere",
        samples,
        unit: "s",
        target: { atMost: 20 },
      };
    });
  });
}

export default async function measure(): Promise<Figure[]> {
  builtCli();
  const redis = await RedisServer.start();
  const { url } = redis;
  try {
    const flags = ["--redis", url, "--cores", SLOTS / WORKERS];
    const figures = await inTemporaryFolder((folder) =>
      withWorkers(folder, WORKERS, flags, async () => {
        // Each run starts its own 64 solver processes, which two cores take seconds to do. Two lengths of run show that.
        return [
          await busyShare("trials of 1 s", url, sleepingSweep([1000], 40 * SLOTS)),
          await busyShare("four times as many", url, sleepingSweep([1000], 160 * SLOTS)),
          await busyShare("trials of 10 ms and 10 s", url, sleepingSweep([10, 10_000], 6 * SLOTS)),
          await batchCost(url),
        ];
      }),
    );
    return [...figures, await takeOver(url)];
  } finally {
    await redis.stop();
  }
}
