import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import * as sweeplab from "../../dist/index.js";
import { project } from "./product.ts";

/** Columns that say where and when a trial ran. */
const CIRCUMSTANCES = ["trial", "seconds", "worker", "finished_at"];

/** A user's folder, worked in through the library, which spares the start of a command for each of many small steps. */
export function workbench(files) {
  const user = project(files);
  const read = (db, sql) => {
    const database = new Database(user.path(db));
    try {
      return database.prepare(sql).all();
    } finally {
      database.close();
    }
  };
  /** A view's rows in a fixed order. */
  const rows = (db, view, without = CIRCUMSTANCES) =>
    read(db, `SELECT * FROM ${view}`)
      .map((row) => JSON.stringify(Object.fromEntries(Object.entries(row).filter(([name]) => !without.includes(name)))))
      .sort();
  return {
    ...user,
    read,
    rows,
    run: (file, db, options) => sweeplab.runSweep(user.path(file), { db: user.path(db), cores: 1, ...options }),
    merge: (inputs, db, options) => sweeplab.mergeDatabases(inputs.map(user.path), { db: user.path(db), ...options }),
    views: (db, without) =>
      Object.fromEntries(
        ["results", "summary", "ranking", "sweeps", "history", "steps", "front"].map((view) => [
          view,
          rows(db, view, without),
        ]),
      ),
    /** The hash of each file whose name starts so. */
    hashes: (start) =>
      readdirSync(user.folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => join(parentPath, name))
        .filter((path) => path.startsWith(user.path(start)))
        .map((path) => `${path} ${createHash("sha256").update(readFileSync(path)).digest("hex")}`),
  };
}
