import type { Figure } from "../figure.ts";
import { inTemporaryFolder } from "../support/command.ts";
import { againstOptuna, fastestDurable, optunaRate, ownRate, ratio } from "../support/optuna.ts";
import { freeFunctionSweep, nearEmptySweep } from "../support/sweeps.ts";

const REPEATS = 3;

async function storage(url: string, syncedUrl: string): Promise<Figure[]> {
  const best = await fastestDurable(syncedUrl);
  const sweeps = { "a configuration per trial": freeFunctionSweep(11), "many seeds": nearEmptySweep(300_000) };
  const contests = Object.entries(sweeps).flatMap(([shape, sweep]) =>
    [[], ["--redis", url]].map((flags) => ({
      name: `${shape}, ${flags.length > 0 ? "over Redis" : "embedded"}`,
      sweep,
      flags,
      target: flags.length > 0 && shape !== "many seeds" ? 100 : 50,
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
    for (const { sweep, flags, rates } of contests)
      rates.push(await inTemporaryFolder((folder) => ownRate(folder, sweep, flags)));
  }
  return contests.flatMap(({ name, rates, target }) => [
    ratio(`${name}, against Optuna's ${best.kind} × ${best.processes}`, rates, durable, target),
    ratio(`${name}, against Optuna on a Redis that does not sync`, rates, unsynced),
    ratio(`${name}, against Optuna in memory`, rates, inMemory, 2),
  ]);
}

export default (): Promise<Figure[]> => againstOptuna(storage);
