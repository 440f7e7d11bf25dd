import { median } from "@sweeplab/stats";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "./command.ts";
import { python, withModules } from "./python.ts";
import { RedisServer } from "./redis-server.ts";
import { wallSeconds } from "./stopwatch.ts";
import { sweeplab, writeSweep } from "./sweeps.ts";

const PEER_SECONDS = 2;

/** Trials per second, each of which reports `steps` times. */
export const optunaRate = (storage: string, processes: number, url: string, steps = 0): Promise<number> =>
  inTemporaryFolder(async (folder) =>
    Number(await python(folder, "optuna_storage.py", storage, processes, PEER_SECONDS, folder, url, steps)),
  );

export async function fastestDurable(syncedUrl: string, steps = 0): Promise<{ kind: string; processes: number }> {
  const trials = [];
  for (const kind of ["sqlite", "journal-file", "journal-redis"]) {
    for (const processes of [1, 2])
      trials.push({ kind, processes, rate: await optunaRate(kind, processes, syncedUrl, steps) });
  }
  return trials.reduce((fastest, other) => (other.rate > fastest.rate ? other : fastest));
}

export async function ownRate(folder: string, sweep: object, flags: string[]): Promise<number> {
  writeSweep(folder, sweep);
  const run = sweeplab(folder, "run", "sweep.json", "--json", ...flags);
  const seconds = await wallSeconds(() => run);
  return (JSON.parse((await run).stdout) as { ran: number }).ran / seconds;
}

export function ratio(name: string, ours: number[], theirs: number[], atLeast?: number): Figure {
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
export const againstOptuna = (compare: (url: string, syncedUrl: string) => Promise<Figure[]>): Promise<Figure[]> =>
  withModules("optuna, redis", async () => {
    builtCli();
    const [plain, synced] = [
      await RedisServer.start(),
      await RedisServer.start(["--appendonly", "yes", "--appendfsync", "always"]),
    ];
    try {
      return await compare(plain.url, synced.url);
    } finally {
      await Promise.all([plain.stop(), synced.stop()]);
    }
  });
