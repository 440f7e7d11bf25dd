import { copyFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { wallSeconds } from "../support/stopwatch.ts";
import { queryOne, sweeplab } from "../support/sweeps.ts";

const FIXTURE = new URL("../../test/fixtures/format-2.db", import.meta.url);
const TRIALS = 10_000_000;

/** Gives one request of the format 2 fixture ten million seeds, each with a copy of its stored attempt. */
function writeOldDatabase(path: string): void {
  copyFileSync(FIXTURE, path);
  const database = new Database(path);
  const columns = database.prepare<[], string>("SELECT name FROM pragma_table_info('attempts')").pluck().all();
  const copied = columns.filter((name) => name !== "id" && name !== "seed").join();
  const timed = "(SELECT id FROM revisions WHERE sweep = 'timed')";
  database.exec(`
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    UPDATE requests SET last_seed = ${TRIALS / 2} WHERE revision = ${timed};
    WITH RECURSIVE seeds (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM seeds WHERE n < ${TRIALS / 2}),
      first AS MATERIALIZED (SELECT * FROM attempts WHERE configuration IN (SELECT configuration FROM requests WHERE revision = ${timed}))
    INSERT INTO attempts (seed, ${copied})
    SELECT n, ${copied.replace("trace", "zeroblob(24)").replace("solution", "NULL")} FROM seeds CROSS JOIN first;
    PRAGMA journal_mode = WAL`);
  database.close();
}

export default function measure(): Promise<Figure[]> {
  builtCli();
  return inTemporaryFolder(async (folder) => {
    const path = join(folder, "sweeplab.db");
    const megabytes = (): string => `${rounded(statSync(path).size / 1e6)} MB`;
    writeOldDatabase(path);
    const before = megabytes();
    const upgrading = await wallSeconds(() => sweeplab(folder, "query", "SELECT 1"));
    const { done } = await queryOne<{ done: number }>(folder, "SELECT done FROM sweeps WHERE name = 'timed'");
    if (done !== TRIALS) throw new Error(`${done} trials are left`);
    const after = megabytes();
    const removing = await wallSeconds(() => sweeplab(folder, "remove", "timed", "--yes"));
    return [
      {
        name: "upgrading ten million trials from format 2",
        samples: [upgrading],
        unit: "s",
        target: { atMost: 120 },
        detail: `from ${before} to ${after}`,
      },
      { name: "removing them", samples: [removing], unit: "s", detail: `${megabytes()} are left` },
    ];
  });
}
