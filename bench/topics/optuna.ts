import { median } from "@sweeplab/stats";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { python, withModules } from "../support/python.ts";
import { RedisServer } from "../support/redis-server.ts";
import { wallSeconds } from "../support/stopwatch.ts";
import { freeFunctionSweep, nearEmptySweep, sweeplab, writeSweep } from "../support/sweeps.ts";

const REPEATS = 3;
const PEER_SECONDS = 2;

const optunaRate = (storage: string, processes: number, url: string): Promise<number> =>
  inTemporaryFolder(async (folder) =>
    Number(await python(folder, "optuna_storage.py", storage, processes, PEER_SECONDS, folder, url)),
  );

function ownRate(sweep: object, flags: string[]): Promise<number> {
  return inTemporaryFolder(async (folder) => {
    writeSweep(folder, sweep);
    const run = sweeplab(folder, "run", "sweep.json", "--json", ...flags);
    const seconds = await wallSeconds(() => run);
    return (JSON.parse((await run).stdout) as { ran: number }).ran / seconds;
  });
}

function ratio(name: string, ours: number[], theirs: number[], atLeast?: number): Figure {
  const detail = `${rounded(median(ours))} and ${rounded(median(theirs))} trials per second`;
  return {
    name,
    samples: ours.map((rate, repeat) => rate / theirs[repeat]!),
    unit: "×",
    target: atLeast === undefined ? undefined : { atLeast },
    detail,
  };
}

/** Optuna keeps its results in Redis, so they are durable only if that syncs each write. Ours only pass through. */
async function storage(url: string, syncedUrl: string): Promise<Figure[]> {
  const trials = [];
  for (const kind of ["sqlite", "journal-file", "journal-redis"]) {
    for (const processes of [1, 2])
      trials.push({ kind, processes, rate: await optunaRate(kind, processes, syncedUrl) });
  }
  const best = trials.reduce((fastest, other) => (other.rate > fastest.rate ? other : fastest));
  const sweeps = { "a configuration per trial": freeFunctionSweep(11), "many seeds": nearEmptySweep(300_000) };
  const contests = Object.entries(sweeps).flatMap(([shape, sweep]) =>
    [[], ["--redis", url]].map((flags) => ({
      name: `${shape}, ${flags.length > 0 ? "over Redis" : "embedded"}`,
      sweep,
      flags,
      rates: [] as number[],
    })),
  );
  const durable: number[] = [];
  const unsynced: number[] = [];
  const inMemory: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    durable.push(await optunaRate(best.kind, best.processes, syncedUrl));
    unsynced.push(await optunaRate("journal-redis", 2, url));
    inMemory.push(await optunaRate("memory", 1, url));
    for (const { sweep, flags, rates } of contests) rates.push(await ownRate(sweep, flags));
  }
  return contests.flatMap(({ name, rates }) => [
    ratio(`${name}, against Optuna's ${best.kind} × ${best.processes}`, rates, durable, 50),
    ratio(`${name}, against Optuna on a Redis that does not sync`, rates, unsynced),
    ratio(`${name}, against Optuna in memory`, rates, inMemory, 2),
  ]);
}

export default (): Promise<Figure[]> =>
  withModules("optuna, redis", async () => {
    builtCli();
    const [plain, synced] = [
      await RedisServer.start(),
      await RedisServer.start(["--appendonly", "yes", "--appendfsync", "always"]),
    ];
    try {
      return await storage(plain.url, synced.url);
    } finally {
      await Promise.all([plain.stop(), synced.stop()]);
    }
  });
