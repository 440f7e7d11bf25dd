// What happened when trials ran.
import type { TrialStatus } from "@sweeplab/core";
import { sql } from "drizzle-orm";
import { blob, index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import { revisionId } from "./sweeps.ts";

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

/** An attempt that takes longer is irregular, so a timeout of at least this many seconds can cut no other. */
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
    /** Encoded as traces.ts describes. */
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

/** What an attempt printed, if anything and not much. See logs.ts. */
export const attemptLogs = sqliteTable("attempt_logs", {
  attempt: integer().primaryKey(),
  content: blob({ mode: "buffer" }).notNull(),
});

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
