import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { InputError, mathFingerprint } from "@sweeplab/core";
import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { getViewConfig } from "drizzle-orm/sqlite-core";
import journal from "./migrations/meta/_journal.json" with { type: "json" };
import { isRunning } from "./runs.ts";
import { identity } from "./schema/index.ts";
import type { Store } from "./store.ts";
import { isServed } from "./submissions.ts";
import { VIEWS } from "./views/index.ts";

/** Kept in `user_version`: how many migrations a database has had. */
export const FORMAT = journal.entries.length;

/** A smaller database is upgraded within a second or so, so no progress is printed. */
const ANNOUNCED_BYTES = 20e6;

/** The value of `PRAGMA auto_vacuum` with which freed pages can be given back while others use the file. */
const INCREMENTAL = 2;

/**
 * Brings a blank or older database to the current format. Drizzle's own runner reports no progress, and would leave
 * the format number and the views to a second transaction. Here a migration that is killed has changed nothing.
 */
export function migrate(store: Store): void {
  const { client } = store;
  const format = Number(client.pragma("user_version", { simple: true }));
  if (format === FORMAT) return;
  if (format > 0) refuseWhileInUse(store);
  const migrationsFolder = fileURLToPath(new URL("./migrations", import.meta.url));
  const steps = readMigrationFiles({ migrationsFolder })
    .slice(format)
    .flatMap((migration) => migration.sql);
  const announce = announcer(store.path, steps.length + 1);

  announce();
  // The setting takes effect only by rewriting the file, which has a header by now.
  client.exec(`PRAGMA auto_vacuum = ${INCREMENTAL}`);
  if (client.pragma("auto_vacuum", { simple: true }) !== INCREMENTAL) client.exec("VACUUM");
  // A migration that rebuilds a table would otherwise cascade into its children.
  client.exec("PRAGMA foreign_keys = OFF");
  store.write(() => {
    // A view that names a changed table would fail the change.
    const usersViews = dropViews(store);
    for (const step of steps) {
      announce();
      client.exec(step);
    }
    createViews(store);
    for (const statement of usersViews) client.exec(statement);
    if (format === 0) {
      const id = randomBytes(16).toString("hex");
      store.db.insert(identity).values({ id, fingerprint: mathFingerprint() }).run();
    }
    client.pragma(`user_version = ${FORMAT}`);
  });
  client.exec("PRAGMA foreign_keys = ON");
  if (format > 0) client.pragma("wal_checkpoint(TRUNCATE)");
}

/** The older sweeplab that is still at work on the file could store nothing more in it. */
function refuseWhileInUse(store: Store): void {
  const names = store.client.prepare<[], string>("SELECT name FROM sweeps").pluck().all();
  const running = names.find((name) => isRunning(store, name));
  if (running === undefined && !isServed(store)) return;
  const user = running === undefined ? "serving it" : `running "${running}" on it`;
  throw new InputError(`${store.path} has to be upgraded, but an older sweeplab is ${user}; stop that one first`);
}

/** Gives the statements that make again the views which users have added. */
function dropViews({ db }: Store): string[] {
  const views = db.all<{ name: string; sql: string }>(sql`SELECT name, sql FROM sqlite_schema WHERE type = 'view'`);
  for (const { name } of views) db.run(sql`DROP VIEW ${sql.identifier(name)}`);
  const ours = VIEWS.map((view) => getViewConfig(view).name);
  return views.filter(({ name }) => !ours.includes(name)).map((view) => view.sql);
}

function createViews({ db }: Store): void {
  for (const { name, query } of VIEWS.map((view) => getViewConfig(view))) {
    db.run(sql`CREATE VIEW ${sql.identifier(name)} AS ${query}`);
  }
}

/** Gives the function that announces the next step. Any command may be the first to open a file, so it prints itself. */
function announcer(path: string, steps: number): () => void {
  const { size } = statSync(path);
  let step = 0;
  return () => {
    if (size < ANNOUNCED_BYTES) return;
    const first = `upgrading ${path} (${Math.round(size / 1e6)} MB) to format ${FORMAT}; interrupting this loses nothing\n`;
    process.stderr.write(`${step === 0 ? first : ""}upgrading: step ${++step} of ${steps}\n`);
  };
}
