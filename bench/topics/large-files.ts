import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Figure, rounded } from "../figure.ts";
import { inTemporaryFolder } from "../support/command.ts";
import { residentMegabytes, watching } from "../support/process-use.ts";
import { RedisServer } from "../support/redis-server.ts";
import { wallSeconds } from "../support/stopwatch.ts";
import { queryOne, sweeplab, withWorkers } from "../support/sweeps.ts";

const MEGABYTES = Number(process.env.SWEEPLAB_BENCH_MEGABYTES ?? 1000);
const MANY_WORKERS = 16;

/**
 * Writes its file a megabyte at a time, and reports its process's peak memory. With `hangs` it reports a step and never
 * ends, unless it was carried on: then it fails if the file is not whole.
 */
const SOLVER = `import { appendFileSync, statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
export default async ({ params: { id, megabytes, hangs }, folder, firstStep, report }) => {
  const piece = Buffer.alloc(1e6, id);
  if (firstStep === 1) for (let count = 0; count < megabytes; count++) appendFileSync(folder + "/model", piece);
  if (hangs && firstStep === 1) await report(1).then(() => setTimeout(1e9));
  if (statSync(folder + "/model").size !== megabytes * 1e6) throw new Error("the file is not whole");
  return { value: id, megabytes: process.resourceUsage().maxRSS / 1000 };
};`;

interface Scenario {
  name: string;
  workers: number;
  /** In each of its files. */
  megabytes: number;
  isCheckpoint?: boolean;
}

async function measureOne({ name, workers, megabytes, isCheckpoint = false }: Scenario): Promise<Figure[]> {
  const redis = await RedisServer.start();
  const params = { id: Array.from({ length: workers }, (_, id) => id), megabytes, hangs: isCheckpoint };
  const files = isCheckpoint ? { steps: 2, checkpoints: true } : { keep: { files: "model", best: workers } };
  const sweep = { problem: "custom", seeds: 1, solvers: [{ name: "large", module: "./large.mjs", params, ...files }] };
  const flags = ["--redis", redis.url, "--cores", 1];
  return inTemporaryFolder(async (folder) => {
    writeFileSync(join(folder, "large.mjs"), SOLVER);
    writeFileSync(join(folder, "sweep.json"), JSON.stringify(sweep));
    const pids: (number | undefined)[] = [];
    const run = (): Promise<void> =>
      withWorkers(folder, workers, flags, async (started) => {
        const coordinator = sweeplab(folder, "run", "sweep.json", "--json", "--redis", redis.url, "--cores", 0);
        pids.push(coordinator.pid, ...started.map(({ pid }) => pid));
        if (!isCheckpoint) return void (await coordinator);
        while (!(await hasCheckpoint(folder))) await setTimeout(500);
        started[0]!.kill("SIGKILL");
        await withWorkers(folder, 1, flags, async ([next]) => pids.push(next!.pid) && coordinator);
      });
    const timed = wallSeconds(run);
    const readings = await watching(timed, 20, () => Math.max(0, ...pids.map(residentMegabytes)));
    if (!isCheckpoint) await checkArtifacts(folder, workers, megabytes);
    const { solver } = await queryOne<{ solver: number }>(
      folder,
      "SELECT max(metrics ->> 'megabytes') AS solver FROM results",
    );
    const inRedis = Number(/used_memory_peak:(\d+)/.exec(String(await redis.call("info", "memory")))![1]) / 1e6;
    const largest = readings.reduce((most, reading) => Math.max(most, reading), solver);
    const detail = `the whole run took ${rounded(await timed)} s`;
    return [
      { name: `${name}: largest process`, samples: [largest], unit: "MB", target: { atMost: 300 }, detail },
      { name: `${name}: Redis`, samples: [inRedis], unit: "MB", target: { atMost: 100 } },
    ];
  }).finally(() => redis.stop());
}

const hasCheckpoint = (folder: string): Promise<unknown> =>
  queryOne(folder, "SELECT step FROM checkpoints").catch(() => undefined);

/** The command verifies each file's hash. */
async function checkArtifacts(folder: string, count: number, megabytes: number): Promise<void> {
  await sweeplab(folder, "artifacts", "sweep", "--out", "best");
  for (let place = 1; place <= count; place++) {
    if (statSync(join(folder, `best/${place}/model`)).size !== megabytes * 1e6) throw new Error("a file is not whole");
  }
}

/** Workers have no `--db`, so every byte goes through Redis. It needs four times the size free in TMPDIR. */
export default async function measure(): Promise<Figure[]> {
  const share = Math.ceil(MEGABYTES / MANY_WORKERS);
  const scenarios: Scenario[] = [
    { name: `an artifact of ${MEGABYTES} MB`, workers: 1, megabytes: MEGABYTES },
    { name: `a checkpoint of ${MEGABYTES} MB, there and back`, workers: 1, megabytes: MEGABYTES, isCheckpoint: true },
    { name: `${MANY_WORKERS} workers with ${share} MB each`, workers: MANY_WORKERS, megabytes: share },
  ];
  const figures: Figure[] = [];
  for (const scenario of scenarios) figures.push(...(await measureOne(scenario)));
  return figures;
}
