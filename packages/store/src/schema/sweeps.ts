// Sweeps, their revisions and their runs.
import type {
  Aggregate,
  Direction,
  NamedObjective,
  Parameters,
  Plan,
  Progress,
  RunState,
  SolverRef,
} from "@sweeplab/core";
import { index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { instances } from "./content.ts";
import { lastingId } from "./ids.ts";

/** The name `sweeps` belongs to the public view. */
export const sweeps = sqliteTable("sweep_names", {
  id: lastingId(),
  name: text().notNull().unique(),
  /** The name that it had before a merge brought it here. NULL once it has been run or renamed here. */
  mergedName: text("merged_name"),
});

export const revisions = sqliteTable(
  "revisions",
  {
    id: lastingId(),
    /** NULL once its sweep has been removed, until its rows have all been deleted. */
    sweepId: integer("sweep").references(() => sweeps.id),
    number: integer().notNull(),
    objective: text().notNull(),
    direction: text().$type<Direction>().notNull(),
    aggregate: text().$type<Aggregate>(),
    /** By entry name, the parameters that users' modules declare, so that a report need not run their code. */
    declared: text({ mode: "json" }).$type<Record<string, Parameters | undefined>>(),
    /** The metric that the instances' lower bounds are bounds on. */
    boundedMetric: text("bounded_metric"),
    timeout: real(),
    /** Of an objective that is a run time. */
    cutoff: real(),
    penalty: real(),
    /** The newest attempt when it began, or last retried its failures. See views/counting.ts. */
    beganAfter: integer("began_after").notNull(),
    /** Whether it disregards the unsuccessful attempts up to that one. */
    retries: integer({ mode: "boolean" }).notNull(),
    /** Whether its finalists were picked before its search was over. */
    confirmedEarly: integer("confirmed_early", { mode: "boolean" }).notNull(),
    /** Of one that was confirmed early: the newest attempt when the next revision began. Later ones are not its own. */
    closedAfter: integer("closed_after"),
    /** Also counts what a sampling strategy or a confirmation has yet to request. */
    planned: integer().notNull(),
    version: text().notNull(),
    createdAt: integer("created_at").notNull(),
    /** The sweep file as written. */
    definition: text().notNull(),
    plan: text({ mode: "json" }).$type<Plan>().notNull(),
    /** Only with several: all of them. `objective` and `direction` are the first. */
    objectives: text({ mode: "json" }).$type<NamedObjective[]>(),
  },
  (table) => [uniqueIndex("revisions_by_sweep").on(table.sweepId, table.number)],
);

export const revisionId = () =>
  integer()
    .notNull()
    .references(() => revisions.id);

export const revisionEntries = sqliteTable(
  "revision_entries",
  {
    revision: revisionId(),
    position: integer().notNull(),
    name: text().notNull(),
    solver: text({ mode: "json" }).$type<SolverRef>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.revision, table.position] })],
);

/** What the latest run found at the paths that a user's solver is given, and around it. The library owns its shape. */
export const entryEvidence = sqliteTable(
  "entry_evidence",
  {
    revision: revisionId(),
    /** The entry's, in `revision_entries`. */
    position: integer().notNull(),
    recordedAt: integer("recorded_at").notNull(),
    evidence: text({ mode: "json" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.revision, table.position] })],
);

interface Sources {
  /** Where the sweep file lay; absent when it was uploaded. */
  folder?: string;
  /** Hashes by path. `blobs` has the content of all but the largest. */
  solverFiles: Record<string, string>;
  instanceFiles: Record<string, string>;
  /** In a bundle's database: paths of the original host, each with its place relative to the database's folder. */
  moves?: [from: string, to: string][];
  /** In a bundle's database: that database's id, and the hashes of the sweep's files beside it. */
  bundle?: { database: string; checksums: [place: string, hash: string][] };
}

/** The files that were read to make a revision's plan. */
export const revisionSources = sqliteTable("revision_sources", {
  revision: revisionId().primaryKey(),
  sources: text({ mode: "json" }).$type<Sources>().notNull(),
});

export const revisionInstances = sqliteTable(
  "revision_instances",
  {
    revision: revisionId(),
    position: integer().notNull(),
    instance: integer()
      .notNull()
      .references(() => instances.id),
    name: text().notNull(),
    group: text(),
    heldOut: integer("held_out").notNull(),
  },
  (table) => [primaryKey({ columns: [table.revision, table.position] })],
);

export const runs = sqliteTable(
  "runs",
  {
    id: lastingId(),
    /** Random; a worker that finds it here knows that it has the run's own database. */
    token: text().notNull().unique(),
    revision: revisionId(),
    state: text().$type<RunState>().notNull(),
    startedAt: integer("started_at").notNull(),
    updatedAt: integer("updated_at").notNull(),
    progress: text({ mode: "json" }).$type<Progress>(),
    /** The newest attempt in the database when `progress` was exact. */
    countedThrough: integer("counted_through"),
    /** "I/N", if it ran only that share of the trials. */
    shard: text(),
  },
  (table) => [index("runs_by_revision").on(table.revision)],
);

/** The sweeps that `serve` has been asked to run and has yet to end. It carries on with them after a restart. */
export const submissions = sqliteTable("submissions", {
  revision: revisionId().primaryKey(),
});
