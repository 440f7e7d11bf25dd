import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { ATTEMPT_TABLES, REVISION_TABLES } from "../owned-tables.ts";
import { Store } from "../store.ts";
import { PLAIN_TABLES } from "./revisions.ts";

/** The tables that are merged, besides those that go along with a revision or an attempt. */
const CONTENT_TABLES = ["blobs", "instances", "configurations", "workers", "attempts", "sweep_names", "revisions"];

/** The tables that are not, and why. */
const LEFT_OUT_TABLES = {
  identity: "each database has its own",
  _stamp: "it belongs to the file",
  file_folders: "the files are copied to the target's own folder",
  metric_slots: "it is the same in every database of one format",
  submissions: "a merge starts nothing",
  live_trials: "they are no results",
  live_steps: "they are no results",
  live_output: "they are no results",
};

/** Of `REVISION_TABLES`, those that are merged by rules of their own, in revisions.ts and pins.ts. */
const TABLES_WITH_RULES = ["runs", "entry_evidence", "best_solutions", "checkpoints", "pinned_attempts"];

function columnsByTable(): Map<string, string[]> {
  const folder = mkdtempSync(join(tmpdir(), "sweeplab-merge-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const store = Store.open(join(folder, "test.db"), { create: true });
  const names = (query: string): string[] => store.client.prepare<[], string>(query).pluck().all();
  const tables = names("SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'sqlite_sequence'");
  const columns = new Map(tables.map((table) => [table, names(`SELECT name FROM pragma_table_info('${table}')`)]));
  store.close();
  return columns;
}

it("merges every table, or lists it as left out", () => {
  const ofRevisions = [...Object.keys(PLAIN_TABLES), ...TABLES_WITH_RULES];
  expect(ofRevisions.toSorted()).toEqual(REVISION_TABLES.toSorted());
  const known = [...CONTENT_TABLES, ...ofRevisions, ...ATTEMPT_TABLES, ...Object.keys(LEFT_OUT_TABLES)];
  expect([...columnsByTable().keys()].sort()).toEqual(known.sort());
});

it("meets no column that names another row by an id which it would not translate", () => {
  const columns = columnsByTable();
  const namesRow = (name: string): boolean =>
    /(^|_)(attempt|revision|run|worker|sweep|configuration|id|after)$/.test(name);
  const idsIn = (tables: string[]): string[] =>
    [...new Set(tables.flatMap((one) => columns.get(one)!.filter(namesRow)))].sort();
  expect(idsIn(ATTEMPT_TABLES)).toEqual(["attempt", "id"]);
  expect(idsIn(Object.keys(PLAIN_TABLES))).toEqual(["configuration", "cut_attempt", "revision"]);
});
