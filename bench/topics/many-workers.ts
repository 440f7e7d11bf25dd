import { once } from "node:events";
import { join } from "node:path";
import { execa } from "execa";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { distantPort } from "../support/distant-port.ts";
import { RedisServer } from "../support/redis-server.ts";
import { wallSeconds } from "../support/stopwatch.ts";
import { sleepingSweep, solverSeconds, sweeplab, withWorkers, writeSweep } from "../support/sweeps.ts";

const SECONDS = 60;

/** Runs about `SECONDS` of sleeping trials through `slots` slots that are waiting on the Redis. */
function busyShare(name: string, url: string, slots: number, trialMs: number): Promise<Figure> {
  return inTemporaryFolder(async (folder) => {
    writeSweep(folder, sleepingSweep([trialMs], (slots * SECONDS * 1000) / trialMs));
    const wall = await wallSeconds(() => sweeplab(folder, "run", "sweep.json", "--json", "--redis", url, "--cores", 0));
    const { inside, span } = await solverSeconds(folder);
    const overall = `${rounded((100 * inside) / (slots * wall))}% over the whole command's ${rounded(wall)} s`;
    // The first result comes one trial after the work began.
    const busy = (100 * inside) / (slots * (span + trialMs / 1000));
    return { name, samples: [busy], unit: "%", target: { atLeast: 95 }, detail: overall };
  });
}

async function distant(redis: RedisServer, delayMs: number): Promise<Figure> {
  const far = await distantPort(redis.port, delayMs);
  const flags = ["--redis", `redis://127.0.0.1:${far.port}`, "--cores", 4];
  const name = `8 slots busy with trials of 20 ms, ${delayMs} ms away in each direction`;
  return inTemporaryFolder((folder) => withWorkers(folder, 2, flags, () => busyShare(name, redis.url, 8, 20))).finally(
    far.close,
  );
}

async function thousandSlots({ url }: RedisServer): Promise<Figure> {
  const script = join(import.meta.dirname, "../support/sleeping-slots.ts");
  const workers = execa(process.execPath, ["--import", "tsx", script, url, "20", "50", builtCli()], { reject: false });
  await once(workers.stdout, "data");
  return busyShare("1,000 slots busy with trials of 1 s", url, 1000, 1000).finally(() => workers.kill("SIGKILL"));
}

export default async function measure(): Promise<Figure[]> {
  builtCli();
  const redis = await RedisServer.start();
  try {
    return [await distant(redis, 50), await distant(redis, 100), await thousandSlots(redis)];
  } finally {
    await redis.stop();
  }
}
