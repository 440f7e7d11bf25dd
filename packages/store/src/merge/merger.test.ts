import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { ATTEMPT_TABLES, REVISION_TABLES } from "../owned-tables.ts";
import { Store } from "../store.ts";
import { CONTENT_TABLES, LEFT_OUT_TABLES } from "./merger.ts";
import { PLAIN_TABLES, TABLES_WITH_RULES } from "./revisions.ts";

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
