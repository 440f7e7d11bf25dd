import { readdirSync, readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { project, said } from "./support/product.ts";
import { smallSweep } from "./support/sweeps.ts";

// Each released format has a database here, and beside it what its views showed when it was written. Neither ever changes.
const FOLDER = new URL("./fixtures/", import.meta.url);
const formats = readdirSync(FOLDER).flatMap((file) => /^(format-\d+)\.db$/.exec(file)?.[1] ?? []);
const fixture = (file) => readFileSync(new URL(file, FOLDER));

it("keeps a database of the current format", () => {
  const journal = JSON.parse(fixture("../../packages/store/src/migrations/meta/_journal.json"));
  expect(formats).toContain(`format-${journal.entries.length}`);
});

it.each(formats)("opens a database of %s whole", async (format) => {
  const { query, sweeplab } = project({ "sweeplab.db": fixture(`${format}.db`) });
  const answers = JSON.parse(fixture(`${format}.json`));
  // A later release may add columns.
  for (const [sql, rows] of Object.entries(answers)) expect(await query(sql), sql).toMatchObject(rows);

  for (const { name } of await query("SELECT name FROM sweeps")) {
    for (const command of [["status"], ["report"], ["export"], ["export", "--traces"]]) {
      expect(await sweeplab(...command, name), `${command} ${name}`).toMatchObject({ exitCode: 0, stderr: "" });
    }
  }
  const [{ trial }] = await query("SELECT trial FROM results WHERE sweep = 'timed' AND status = 'ok'");
  expect(await sweeplab("replay", trial)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("makespan") });
});

it("gives a new database the tables and views of the current format's", async () => {
  const { sweeplab, query } = project({
    "kept.db": fixture(`${formats.at(-1)}.db`),
    "s.yaml": smallSweep({ seeds: 1 }),
  });
  await sweeplab("run", "s.yaml");
  const sql = "SELECT name, sql FROM sqlite_schema ORDER BY name";
  // If this fails, something has changed without a migration.
  expect(await query(sql)).toEqual(await query(sql, "kept.db"));
});

describe("a database of format 2", () => {
  it.each(["race", "tpe"])("reuses a %s search, and continues it", async (name) => {
    const lab = project({ "sweeplab.db": fixture("format-2-searches.db") });
    const [{ definition }] = await lab.query(`SELECT definition FROM sweeps WHERE name = '${name}'`);
    const searched = () =>
      lab.query(`SELECT position, trial FROM results WHERE sweep = '${name}' AND stage = 'search' ORDER BY 1`);
    const before = await searched();
    expect(before.map(({ position }) => position)).toEqual(Array.from({ length: 40 }, (_, index) => index + 1));
    lab.write(`${name}.yaml`, definition);
    expect(await lab.run(`${name}.yaml`)).toMatchObject({ ran: 0 });

    lab.write(`${name}.yaml`, definition.replace("trials: 40", "trials: 50"));
    await lab.run(`${name}.yaml`);
    const after = await searched();
    expect([after.length, after.slice(0, 40)]).toEqual([50, before]);
  });

  it("keeps a view that its user added", async () => {
    const { path, query } = project({ "sweeplab.db": fixture("format-2.db") });
    new Database(path("sweeplab.db")).exec("CREATE VIEW mine AS SELECT count(makespan) AS n FROM results").close();
    expect(await query("SELECT n FROM mine")).toEqual(await query("SELECT count(makespan) AS n FROM results"));
  });

  it("shows the progress of its upgrade, and loses nothing when that is killed", async () => {
    const { path, query, sweeplab } = project({ "sweeplab.db": fixture("format-2.db") });
    const added = 400_000;
    new Database(path("sweeplab.db"))
      .exec(`WITH RECURSIVE seeds (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM seeds WHERE n < ${added})
        INSERT INTO attempts (instance, configuration, seed, status, value, seconds, worker, run, finished_at)
        SELECT 1, 1, 100 + n, 'ok', n / 3.0, 0.001, 1, 1, 1800000000000 FROM seeds`)
      .close();
    const count = () => {
      const database = new Database(path("sweeplab.db"));
      const sql = "SELECT count(*) AS n, (SELECT * FROM pragma_user_version) AS format FROM attempts";
      const row = database.prepare(sql).get();
      database.close();
      return row;
    };
    const { n } = count();
    for (const step of [1, 6]) {
      const upgrading = sweeplab("status");
      await said(upgrading, `upgrading: step ${step} of`);
      upgrading.kill("SIGKILL");
      await upgrading;
      expect(count().n).toBe(n);
    }
    for (const [sql, rows] of Object.entries(JSON.parse(fixture("format-2.json")))) {
      expect(await query(sql), sql).toMatchObject(rows);
    }
    expect(count()).toEqual({ n, format: 3 });
  });
});
