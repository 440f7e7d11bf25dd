import type {
  Aggregate,
  AttemptFile,
  Direction,
  NamedObjective,
  Parameters,
  Plan,
  Progress,
  RunState,
  SolverRef,
  Stage,
  StoredFile,
  Stream,
  TrialStatus,
} from "@sweeplab/core";
import { sql } from "drizzle-orm";
import { blob, index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

// Users query the views, in views/. These tables may change between releases.
// No id is ever given out twice. The two largest tables ensure that by keeping their newest row (see removal.ts).

const lastingId = () => integer().primaryKey({ autoIncrement: true });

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
  id: lastingId(),
  hash: text()
    .notNull()
    .unique()
    .references(() => blobs.hash),
  /** The problem's own numbers that describe it, by name; NULL for none. */
  features: text({ mode: "json" }).$type<Record<string, number>>(),
  lowerBound: real("lower_bound"),
});

export const configurations = sqliteTable("configurations", {
  id: integer().primaryKey(),
  hash: text().notNull().unique(),
  /** JSON, as is `budget`, which is NULL for none. */
  params: text().notNull(),
  budget: text(),
});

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

/** Where a strategy's limit cut a trial: the attempt that shows it, the step or the cap, and the seconds until then. */
const cutColumns = () => ({
  cutAttempt: integer("cut_attempt"),
  cutStep: integer("cut_step"),
  cutCap: real("cut_cap"),
  cutSeconds: real("cut_seconds"),
});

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
    /** For a trial that a strategy chose: its place in the search, from 1. */
    position: integer(),
    /** JSON: the turns whose results the strategy was told, in order, since it asked for the one before. */
    heard: text(),
    ...cutColumns(),
  },
  (table) => [
    primaryKey({
      columns: [table.revision, table.stage, table.entry, table.configuration, table.firstInstance, table.firstSeed],
    }),
  ],
);

/** What a strategy started from, in one lane. The rest of its history is in `requests` and `search_turns`. */
export const searches = sqliteTable(
  "searches",
  {
    revision: revisionId(),
    entry: integer().notNull(),
    /** As in `configurations`, but empty for none. */
    budget: text().notNull(),
    strategyVersion: integer("strategy_version").notNull(),
    /** The requests up to this position were handed to the strategy, rather than asked for by it. */
    adopted: integer().notNull(),
    /** JSON: other sweeps' results, copied so that the search resumes alike whatever becomes of those. */
    hints: text().notNull(),
    /** Whether a strategy that counts work, rather than trials, has spent it all. */
    isOver: integer("is_over", { mode: "boolean" }).notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.revision, table.entry, table.budget] })],
);

/** The proposals that set a limit, or promoted a trial. A lane's other requests fill the turns between these, in order. */
export const searchTurns = sqliteTable(
  "search_turns",
  {
    revision: revisionId(),
    entry: integer().notNull(),
    budget: text().notNull(),
    turn: integer().notNull(),
    /** Its request's. */
    position: integer().notNull(),
    /** For a promotion, as in `requests`. */
    heard: text(),
    /** JSON. */
    limit: text(),
    ...cutColumns(),
  },
  (table) => [primaryKey({ columns: [table.revision, table.entry, table.budget, table.turn] })],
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

export const workers = sqliteTable("workers", {
  id: integer().primaryKey(),
  name: text().notNull().unique(),
  host: text().notNull(),
  cpu: text().notNull(),
  version: text().notNull(),
  fingerprint: text().notNull(),
});

/**
 * A problem's metrics are JSON, in `attempts.metrics`. Those listed here have a numeric column instead, which takes a
 * third of the space and is quicker to read. Slot 0 is for the metric that the problem's lower bound is on.
 */
export const metricSlots = sqliteTable(
  "metric_slots",
  { problem: text().notNull(), name: text().notNull(), slot: integer().notNull() },
  (table) => [primaryKey({ columns: [table.problem, table.name] })],
);

export const SLOT_COLUMNS = ([0, 1, 2, 3, 4, 5, 6, 7, 8, 9] as const).map((slot) => `slot_${slot}` as const);
export type SlotColumn = (typeof SLOT_COLUMNS)[number];

const slotColumns = Object.fromEntries(SLOT_COLUMNS.map((name) => [name, real()])) as Record<
  SlotColumn,
  ReturnType<typeof real>
>;

/** No timeout of at least this many seconds can cut an attempt that is not irregular. */
export const QUICK_SECONDS = 1;

/**
 * Nearly every attempt is its trial's only one, successful and quick, and so counts as `ok` for whoever asks. Counting
 * those needs only an index. The rest have an index of their own.
 */
export const IS_IRREGULAR = `(status <> 'ok' OR superseded <> 0 OR is_repeat IS NOT NULL OR seconds > ${QUICK_SECONDS})`;

/**
 * What happened when a trial ran. What that counts as is up to each revision: see views/counting.ts.
 * Its keys are checked by hash on insert, which is cheaper than foreign keys at this rate.
 */
export const attempts = sqliteTable(
  "attempts",
  {
    id: integer().primaryKey(),
    instance: integer().notNull(),
    configuration: integer().notNull(),
    seed: integer().notNull(),
    /** 0 for a trial's latest attempt; an earlier one holds its own id, which keeps the key unique. */
    superseded: integer().notNull().default(0),
    /** 1 if its trial had been attempted before, and otherwise NULL. */
    isRepeat: integer("is_repeat"),
    status: text().$type<TrialStatus>().notNull(),
    value: real(),
    /** JSON; only with several objectives: the values of those after the first. */
    otherValues: text("other_values"),
    /** For a timeout: the limit that cut it, in seconds. For one that reached a cutoff: its run time by then. */
    timeLimit: real("time_limit"),
    stopped: text().$type<"finished" | "budget">(),
    evaluations: integer(),
    iterations: integer(),
    seconds: real().notNull(),
    /** The step at which it was stopped, or else the last that it reported. */
    steps: integer(),
    worker: integer().notNull(),
    run: integer().notNull(),
    finishedAt: integer("finished_at").notNull(),
    ...slotColumns,
    /** JSON: what the solver reported, and the problem's metrics that have no slot. */
    metrics: text(),
    error: text(),
    /** (evaluation, iteration, value) triples of little-endian doubles. */
    trace: blob({ mode: "buffer" }),
    /** JSON; only for a trial that cannot be regenerated. */
    solution: text(),
  },
  (table) => [
    uniqueIndex("attempts_by_trial").on(table.instance, table.configuration, table.seed, table.superseded),
    index("attempts_irregular").on(table.instance, table.configuration, table.seed).where(sql.raw(IS_IRREGULAR)),
  ],
);

/** Where a merge brought several attempts at one trial together: the one that a revision keeps as its result. */
export const pinnedAttempts = sqliteTable(
  "pinned_attempts",
  {
    revision: revisionId(),
    instance: integer().notNull(),
    configuration: integer().notNull(),
    seed: integer().notNull(),
    attempt: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.revision, table.instance, table.configuration, table.seed] })],
);

/** What an attempt reported on its way. */
export const attemptSteps = sqliteTable(
  "attempt_steps",
  {
    attempt: integer().notNull(),
    step: integer().notNull(),
    value: real(),
    /** JSON. */
    metrics: text(),
    seconds: real().notNull(),
  },
  (table) => [primaryKey({ columns: [table.attempt, table.step] })],
);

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

/** What an attempt printed, if anything and not much. See logs.ts. */
export const attemptLogs = sqliteTable("attempt_logs", {
  attempt: integer().primaryKey(),
  content: blob({ mode: "buffer" }).notNull(),
});

/** A trial that is running, or was until lately: views/live.ts says which. Nothing here is a result. */
export const liveTrials = sqliteTable("live_trials", {
  id: integer().primaryKey(),
  revision: integer().notNull(),
  configuration: integer().notNull(),
  instance: integer().notNull(),
  seed: integer().notNull(),
  /**
   * Those three, as in "12.1.1", which holds wherever the trial runs and after it is stored. It is text in an integer
   * column, since SQLite uses indexes through the `steps` view only if both its halves have the same column types.
   */
  name: integer().notNull(),
  description: text().notNull(),
  worker: text().notNull(),
  execution: real().notNull(),
  /** The newest attempt when it was first heard of. */
  beganAfter: integer("began_after").notNull(),
  fullSteps: integer("full_steps"),
  seconds: real().notNull(),
  /** When its last update arrived, in milliseconds since the epoch. */
  seenAt: integer("seen_at").notNull(),
  unfinished: text({ mode: "json" }).$type<Record<Stream, string>>(),
  lastLine: text("last_line"),
});

export const liveSteps = sqliteTable(
  "live_steps",
  {
    live: integer().notNull(),
    step: integer().notNull(),
    value: real(),
    seconds: real().notNull(),
    metrics: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.live, table.step] })],
);

/** A row for each passage of a running trial's log. */
export const liveOutput = sqliteTable(
  "live_output",
  {
    live: integer().notNull(),
    stream: text().$type<Stream>().notNull(),
    from: integer("from_line").notNull(),
    to: integer("to_line").notNull(),
    text: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.live, table.stream, table.from] })],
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
