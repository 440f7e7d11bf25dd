// Trials that are running.
import type { Stream } from "@sweeplab/core";
import { integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";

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
