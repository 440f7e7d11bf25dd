import type { Direction, Plan, Progress, RunState, SolverRef, Stage, TrialStatus } from "@sweeplab/core";
import { sql } from "drizzle-orm";
import { blob, index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

// Users query the views, which the migrations define. These tables may change between releases.

/** One row. */
export const identity = sqliteTable("identity", {
  id: text().primaryKey(),
  /** Of the hosts whose results this database holds. */
  fingerprint: text().notNull(),
});

/** Instances and users' solver files, by the hash of their content. */
export const blobs = sqliteTable("blobs", {
  hash: text().primaryKey(),
  content: blob({ mode: "buffer" }).notNull(),
});

export const instances = sqliteTable("instances", {
  id: integer().primaryKey(),
  hash: text()
    .notNull()
    .unique()
    .references(() => blobs.hash),
  tasks: integer(),
  machines: integer(),
  lowerBound: real("lower_bound"),
});

export const configurations = sqliteTable("configurations", {
  id: integer().primaryKey(),
  hash: text().notNull().unique(),
  /** JSON, as is `budget`, which is NULL for none. */
  params: text().notNull(),
  budget: text(),
});

export const revisions = sqliteTable(
  "revisions",
  {
    id: integer().primaryKey(),
    sweep: text().notNull(),
    number: integer().notNull(),
    /** Of the plan. */
    hash: text().notNull(),
    objective: text().notNull(),
    direction: text().$type<Direction>().notNull(),
    timeout: real(),
    /** Also counts what a sampling strategy or a confirmation has yet to request. */
    planned: integer().notNull(),
    version: text().notNull(),
    createdAt: integer("created_at").notNull(),
    /** The sweep file as written. */
    definition: text().notNull(),
    plan: text({ mode: "json" }).$type<Plan>().notNull(),
  },
  (table) => [uniqueIndex("revisions_by_sweep").on(table.sweep, table.number)],
);

const revisionId = () =>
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

/** A box of trials: one configuration × a range of the revision's instances × a range of seeds. Boxes never overlap. */
export const requests = sqliteTable(
  "requests",
  {
    revision: revisionId(),
    stage: text().$type<Stage>().notNull(),
    /** A position in `revision_entries`, as the instance range is in `revision_instances`. */
    entry: integer().notNull(),
    configuration: integer()
      .notNull()
      .references(() => configurations.id),
    firstInstance: integer("first_instance").notNull(),
    firstSeed: integer("first_seed").notNull(),
    lastInstance: integer("last_instance").notNull(),
    lastSeed: integer("last_seed").notNull(),
  },
  (table) => [
    primaryKey({
      columns: [table.revision, table.stage, table.entry, table.configuration, table.firstInstance, table.firstSeed],
    }),
  ],
);

export const runs = sqliteTable(
  "runs",
  {
    id: integer().primaryKey(),
    /** Random; a worker that finds it here knows that it has the run's own database. */
    token: text().notNull().unique(),
    revision: revisionId(),
    state: text().$type<RunState>().notNull(),
    startedAt: integer("started_at").notNull(),
    updatedAt: integer("updated_at").notNull(),
    progress: text({ mode: "json" }).$type<Progress>(),
    /** The newest attempt in the database when `progress` was exact. */
    countedThrough: integer("counted_through"),
  },
  (table) => [index("runs_by_revision").on(table.revision)],
);

export const workers = sqliteTable("workers", {
  id: integer().primaryKey(),
  name: text().notNull().unique(),
  host: text().notNull(),
  cpu: text().notNull(),
  version: text().notNull(),
  fingerprint: text().notNull(),
});

const metricColumns = {
  makespan: real(),
  mean_completion: real(),
  weighted_completion: real(),
  mean_response: real(),
  imbalance: real(),
  load_ratio: real(),
  count_deviation: real(),
  utilisation: real(),
  cost: real(),
  energy: real(),
};

/** The metrics that have a column of their own. */
export const METRIC_COLUMNS = Object.keys(metricColumns) as (keyof typeof metricColumns)[];

/** Append-only. Its keys are checked by hash on insert, which is cheaper than foreign keys at this rate. */
export const attempts = sqliteTable(
  "attempts",
  {
    id: integer().primaryKey(),
    instance: integer().notNull(),
    configuration: integer().notNull(),
    seed: integer().notNull(),
    /** 0 for the attempt that counts; an earlier one holds its own id, which keeps the key unique. */
    superseded: integer().notNull().default(0),
    status: text().$type<TrialStatus>().notNull(),
    value: real(),
    /** For a timeout: the longest limit that the trial has run into, in seconds. */
    timeLimit: real("time_limit"),
    stopped: text().$type<"finished" | "budget">(),
    evaluations: integer(),
    iterations: integer(),
    seconds: real().notNull(),
    worker: integer().notNull(),
    run: integer().notNull(),
    finishedAt: integer("finished_at").notNull(),
    ...metricColumns,
    /** JSON. */
    reported: text(),
    error: text(),
    /** (evaluation, iteration, value) triples of little-endian doubles. */
    trace: blob({ mode: "buffer" }),
    /** JSON; only for a trial that cannot be regenerated. */
    solution: text(),
  },
  (table) => [
    uniqueIndex("attempts_by_trial").on(table.instance, table.configuration, table.seed, table.superseded),
    index("attempts_unsuccessful")
      .on(table.instance, table.configuration, table.seed)
      .where(sql`status <> 'ok' AND superseded = 0`),
  ],
);

/** The best solution that a revision's runs found for each instance. */
export const bestSolutions = sqliteTable(
  "best_solutions",
  {
    revision: revisionId(),
    instance: integer().notNull(),
    attempt: integer().notNull(),
    /** The attempt's value, negated when maximising. */
    cost: real().notNull(),
    solution: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.revision, table.instance] })],
);

/** The sweeps that `serve` has been asked to run and has yet to end. It carries on with them after a restart. */
export const submissions = sqliteTable("submissions", {
  revision: revisionId().primaryKey(),
});
