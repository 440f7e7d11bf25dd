import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { project } from "./support/product.ts";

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
