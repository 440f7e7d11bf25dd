// Which trials revisions ask for, and the history of searches.
import type { Stage } from "@sweeplab/core";
import { integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { configurations } from "./content.ts";
import { revisionId } from "./sweeps.ts";

/** Where a strategy's limit cut a trial: the attempt that shows it, the step or the cap, and the seconds until then. */
const cutColumns = () => ({
  cutAttempt: integer("cut_attempt"),
  cutStep: integer("cut_step"),
  cutCap: real("cut_cap"),
  cutSeconds: real("cut_seconds"),
});

/** One configuration × a range of the revision's instances × a range of seeds. An entry's requests in a stage never overlap. */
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
