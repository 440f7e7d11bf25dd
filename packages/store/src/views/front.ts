// The front that core's front.ts defines, as SQL.
import { LASTING_SHARE, MAX_OBJECTIVES } from "@sweeplab/core";
import { text } from "drizzle-orm/sqlite-core";
import { VALUE } from "./counting.ts";
import { defineView } from "./define.ts";
import { IS_REQUESTED, REQUESTED_CELLS } from "./joins.ts";
import { rounded } from "./ranking.ts";
import { configurationColumns } from "./results.ts";
import { HAS_ENDED, seriesColumns } from "./summary.ts";

const OBJECTIVES = Array.from({ length: MAX_OBJECTIVES }, (_, index) => index);

/** A view has fixed columns, so there is one for each objective that a sweep may have. */
const each = (write: (index: number) => string, separator = ", "): string => OBJECTIVES.map(write).join(separator);

const attemptValue = (index: number): string =>
  index === 0 ? "a.value" : `CASE WHEN ${index} < r.count THEN json_extract(a.other_values, '$[${index - 1}]') END`;

const ofObjective = (index: number, key: string): string => `json_extract(r.objectives, '$[${index}].${key}')`;

/** A geometric mean has no value once a mean is zero or less. */
const averageOf = (mean: string): string => `CASE aggregate
  WHEN 'geomean' THEN CASE WHEN min(${mean}) > 0 THEN exp(avg(ln(${mean}))) END ELSE avg(${mean}) END`;

/**
 * Common table expressions that end in `points`: a row for each configuration that has figures, with `v0`, `v1`, … for
 * its values and `c0`, `c1`, … for its costs. The conditions choose among the revisions `r` and their instances `ri`.
 */
export const frontPoints = (isChosenRevision: string, isChosenInstance = "1"): string => `
  chosen AS MATERIALIZED (
    SELECT r.*, json_array_length(r.objectives) AS count,
      ${each((i) => `CASE ${ofObjective(i, "direction")} WHEN 'maximize' THEN -1 WHEN 'minimize' THEN 1 END AS sign${i}`)},
      (SELECT count(*) FROM revision_instances AS ri WHERE ri.revision = r.id AND ${isChosenInstance}) AS instances,
      (SELECT count(*) FROM revision_instances AS ri WHERE ri.revision = r.id AND ${isChosenInstance} AND NOT held_out)
        AS searched
    FROM _revisions AS r WHERE r.objectives IS NOT NULL AND ${isChosenRevision}),
  cells AS (
    SELECT r.id AS revision_id, r.aggregate, q.stage, q.entry, q.configuration AS configuration_id,
      max(q.position IS NOT NULL) AS sampled, count(*) AS trials, count(${VALUE}) AS succeeded,
      ${each((i) => `avg(${attemptValue(i)}) AS m${i}`)}
    FROM chosen AS r ${REQUESTED_CELLS}
    CROSS JOIN attempts AS a ON ${IS_REQUESTED}
    WHERE ${isChosenInstance} AND ${HAS_ENDED}
    GROUP BY r.id, q.stage, q.entry, q.configuration, ri.position),
  totals AS (
    SELECT revision_id, stage, entry, configuration_id, max(sampled) AS sampled, count(*) AS instances,
      sum(trials) AS trials, sum(succeeded) AS succeeded, ${each((i) => `${averageOf(`m${i}`)} AS v${i}`)}
    FROM cells GROUP BY revision_id, stage, entry, configuration_id),
  points AS (
    SELECT x.revision_id, x.stage, x.entry, x.configuration_id, x.budget, ${each((i) => `v${i}`)},
      ${each((i) => `coalesce(sign${i} * ${rounded(`v${i}`)}, 0) AS c${i}`)}, r.count
    FROM (
      SELECT totals.*, c.budget, max(trials) OVER (PARTITION BY revision_id, stage, entry, c.budget) AS most
      FROM totals CROSS JOIN configurations AS c ON c.id = configuration_id
    ) AS x
    CROSS JOIN chosen AS r ON r.id = x.revision_id
    WHERE x.succeeded = x.trials AND x.instances = iif(x.stage = 'search', r.searched, r.instances)
      AND (NOT x.sampled OR x.trials >= ${LASTING_SHARE} * x.most)
      AND ${each((i) => `(sign${i} IS NULL OR v${i} IS NOT NULL)`, " AND ")})`;

const FIELD = "revision_id, stage, budget";

const COSTS = each((i) => `c${i}`);

/** Rows are first compared within chunks of this many, which leaves about a tenth to be compared with each other. */
const CHUNK_ROWS = 400;

const DOMINATES = `${each((i) => `o.c${i} <= x.c${i}`, " AND ")} AND (${each((i) => `o.c${i} < x.c${i}`, " OR ")})`;

/**
 * In the order of their costs, only earlier rows can dominate a row. So one that beats all those by the second objective
 * is on the front, and with two objectives no other is. With more, the rest each look for a row that dominates them.
 * Most find one at once, since the best all round come first; the "+" keeps SQLite from reordering them by an index.
 */
const FRONT = `WITH ${frontPoints("r.latest")},
  marked AS MATERIALIZED (
    SELECT *, row_number() OVER earlier / ${CHUNK_ROWS} AS chunk, coalesce(c1 < min(c1) OVER earlier, 1) AS is_clear
    FROM points
    WINDOW earlier AS (PARTITION BY ${FIELD} ORDER BY ${COSTS} GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)),
  hopeful AS MATERIALIZED (
    SELECT * FROM marked AS x
    WHERE is_clear OR (count > 2 AND NOT EXISTS (
      SELECT 1 FROM marked AS o
      WHERE o.revision_id = x.revision_id AND o.stage = x.stage AND o.budget IS x.budget AND o.chunk = x.chunk
        AND ${DOMINATES}))),
  rivals AS MATERIALIZED (
    SELECT ${COSTS}, ${FIELD} FROM hopeful WHERE count > 2
    WINDOW field AS (PARTITION BY ${FIELD})
    ORDER BY ${each((i) => `coalesce(c${i} / (max(c${i}) OVER field - min(c${i}) OVER field), 0)`, " + ")} LIMIT -1)
  SELECT * FROM hopeful AS x
  WHERE is_clear OR NOT EXISTS (
    SELECT 1 FROM rivals AS o
    WHERE ${DOMINATES} AND +o.revision_id = x.revision_id AND +o.stage = x.stage AND +o.budget IS x.budget)`;

const { budget, ...named } = configurationColumns;

export const frontView = defineView(
  "front",
  {
    sweep: [seriesColumns.sweep[0], "r.sweep"],
    stage: [seriesColumns.stage[0], "x.stage"],
    ...named,
    objectives: [
      text().notNull(),
      `(SELECT json_group_object(json_extract(o.value, '$.name'), CASE o.key ${each((i) => `WHEN ${i} THEN x.v${i}`, " ")} END)
        FROM json_each(r.objectives) AS o)`,
    ],
    budget,
  },
  `FROM (${FRONT}) AS x
  CROSS JOIN _revisions AS r ON r.id = x.revision_id
  CROSS JOIN revision_entries AS e ON e.revision = x.revision_id AND e.position = x.entry
  CROSS JOIN configurations AS c ON c.id = x.configuration_id`,
);
