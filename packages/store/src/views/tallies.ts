import type { Direction, Stage } from "@sweeplab/core";
import { integer, text } from "drizzle-orm/sqlite-core";
import { IS_IRREGULAR, QUICK_SECONDS } from "../schema/index.ts";
import { COUNTS, HAS_FAILED } from "./counting.ts";
import { defineView } from "./define.ts";
import { IS_REQUESTED, REQUESTED_CELLS } from "./joins.ts";

const countWhere = (condition: string, index = ""): string =>
  `(SELECT count(*) FROM attempts AS a ${index} WHERE ${IS_REQUESTED} AND ${condition})`;

const IRREGULAR_INDEX = "INDEXED BY attempts_irregular";

/**
 * Counts a cell's attempts that meet a condition which no regular attempt meets, unless the timeout is very short.
 * Many databases hold no irregular attempt, and looking for one in each cell takes as long as counting does.
 */
const countIrregular = (condition: string): string => `CASE
    WHEN r.timeout < ${QUICK_SECONDS} THEN ${countWhere(condition)}
    WHEN NOT EXISTS (SELECT 1 FROM attempts ${IRREGULAR_INDEX} WHERE ${IS_IRREGULAR}) THEN 0
    ELSE ${countWhere(`${IS_IRREGULAR} AND ${condition}`, IRREGULAR_INDEX)} END`;

/** Of the trials that `q` asks for on `ri`, how many have a result in `r`. It reads indexes, and hardly any rows. */
export const DONE_IN_CELL = `${countWhere("1")} - ${countIrregular(`NOT ${COUNTS}`)}`;

/** Those of them whose attempt was stored after the one that the parameter `:after` names. */
export const NEWLY_DONE_IN_CELL = `${countWhere("a.id > :after")} - ${countIrregular(`a.id > :after AND NOT ${COUNTS}`)}`;

/** A row per request and instance. */
export const talliesView = defineView(
  "_tallies",
  {
    revision_id: [integer().notNull(), "r.id"],
    stage: [text().$type<Stage>().notNull(), "q.stage"],
    entry: [integer().notNull(), "q.entry"],
    configuration_id: [integer().notNull(), "q.configuration"],
    planned: [integer().notNull(), "q.last_seed - q.first_seed + 1"],
    done: [integer().notNull(), DONE_IN_CELL],
    failed: [integer().notNull(), countIrregular(`${HAS_FAILED} AND ${COUNTS}`)],
    /** Only a request for one trial is ever cut. */
    pruned: [integer().notNull(), "q.cut_attempt IS NOT NULL"],
  },
  `FROM revisions AS r ${REQUESTED_CELLS}`,
);

export const sweepsView = defineView(
  "sweeps",
  {
    name: [text().notNull(), "r.sweep"],
    revision: [integer().notNull(), "r.number"],
    objective: [text().notNull(), "r.objective"],
    direction: [text().$type<Direction>().notNull(), "r.direction"],
    planned: [integer().notNull(), "whole.planned"],
    done: [integer().notNull(), "(SELECT coalesce(sum(done), 0) FROM _tallies WHERE revision_id = r.id)"],
    definition: [text().notNull(), "whole.definition"],
  },
  "FROM revisions AS whole CROSS JOIN _revisions AS r ON r.id = whole.id WHERE r.latest",
);
