// The large files that lie beside the database.
import type { AttemptFile, StoredFile } from "@sweeplab/core";
import { index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { lastingId } from "./ids.ts";
import { revisionId } from "./sweeps.ts";

/** What an attempt left behind. The content lies outside the database, by its hash. */
export const attemptFiles = sqliteTable(
  "attempt_files",
  {
    attempt: integer().notNull(),
    kind: text().$type<AttemptFile["kind"]>().notNull(),
    path: text().notNull(),
    hash: text().notNull(),
    bytes: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.attempt, table.kind, table.path] }),
    index("attempt_files_by_hash").on(table.hash),
  ],
);

/** Each of a sweep's `keep.files` that was looked for after an attempt. */
export const soughtFiles = sqliteTable(
  "sought_files",
  {
    /** The coordinator follows new rows by it. */
    id: lastingId(),
    attempt: integer().notNull(),
    pattern: text().notNull(),
    /** Why it gave no file. */
    problem: text(),
    /** Whether running the trial again might give one. */
    mayPass: integer("may_pass", { mode: "boolean" }),
    /** When the trial was run again for its files: the value that it had then. */
    rerunValue: real("rerun_value"),
  },
  (table) => [uniqueIndex("sought_files_by_attempt").on(table.attempt, table.pattern)],
);

/** The configurations whose artifacts a revision holds on to. */
export const keptConfigurations = sqliteTable(
  "kept_configurations",
  { revision: revisionId(), configuration: integer().notNull() },
  (table) => [primaryKey({ columns: [table.revision, table.configuration] })],
);

/** The latest saved folder of each trial that may yet be carried on. */
export const checkpoints = sqliteTable(
  "checkpoints",
  {
    configuration: integer().notNull(),
    instance: integer().notNull(),
    seed: integer().notNull(),
    /** The one whose run saved it. */
    revision: revisionId(),
    step: integer().notNull(),
    /** That step's value, negated when maximising. */
    cost: real(),
    /** The newest attempt when it was saved. */
    savedAfter: integer("saved_after").notNull(),
    /** The file that holds the `Checkpoint` as JSON. */
    description: text({ mode: "json" }).$type<StoredFile>().notNull(),
    /** Of that file and all that it lists, as is `bytes`. */
    hashes: text({ mode: "json" }).$type<string[]>().notNull(),
    bytes: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.configuration, table.instance, table.seed] })],
);

/** Where this database has put its large files, so that it finds them after it was moved or copied without them. */
export const fileFolders = sqliteTable("file_folders", { path: text().primaryKey() });
