import { setTimeout } from "node:timers/promises";
import type { Figure } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { queryOne, sweeplab, writeSweep } from "../support/sweeps.ts";

const TRIALS = 100_000;
const POLL_MS = 1000;

function resumeTimes(strategy: string): Promise<Figure[]> {
  return inTemporaryFolder(async (folder) => {
    const params = Object.fromEntries([..."abcde"].map((name) => [name, { min: -1, max: 1, type: "real" }]));
    const write = (trials: number): void => {
      const solvers = [{ name: "free", module: "./free.mjs", params }];
      writeSweep(folder, {
        problem: "custom",
        solvers,
        search: { strategy, trials, parallel: "auto" },
        confirm: false,
      });
    };
    const stored = (): Promise<{ count: number }> =>
      queryOne(folder, "SELECT id AS count FROM attempts ORDER BY id DESC LIMIT 1");

    /** Runs until `count` trials are stored, and kills the run. Gives when it started. */
    const runUntil = async (count: number): Promise<number> => {
      const startedAt = Date.now();
      const running = sweeplab(folder, "run", "sweep.json", "--json");
      const ended = running.catch(() => {});
      while (((await stored().catch(() => undefined))?.count ?? 0) < count) await setTimeout(POLL_MS);
      running.kill("SIGKILL");
      await ended;
      return startedAt;
    };
    /** The trials that were under way at the kill run first, and need no strategy. */
    const secondsToNewTrial = async (): Promise<number> => {
      const { asked } = await queryOne<{ asked: number }>(folder, "SELECT max(position) AS asked FROM requests");
      const startedAt = await runUntil(asked + 1);
      const sql = `SELECT min(a.finished_at) AS at FROM results JOIN attempts AS a ON a.id = trial WHERE position > ${asked}`;
      return ((await queryOne<{ at: number }>(folder, sql)).at - startedAt) / 1000;
    };

    write(2 * TRIALS);
    await runUntil(TRIALS);
    const resumed = await secondsToNewTrial();
    write(3 * TRIALS);
    const continued = await secondsToNewTrial();
    return [
      {
        name: `resuming ${strategy} after 100,000 trials, to its first new result`,
        samples: [resumed],
        unit: "s",
        target: { atMost: 5 },
      },
      { name: "the same after raising trials", samples: [continued], unit: "s" },
    ];
  });
}

export default async function measure(): Promise<Figure[]> {
  builtCli();
  return [...(await resumeTimes("race")), ...(await resumeTimes("tpe")), ...(await resumeTimes("auto"))];
}
