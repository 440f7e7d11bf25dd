import type { Stage } from "@sweeplab/core";
import { integer, real, text } from "drizzle-orm/sqlite-core";
import { COUNTS, VALUE } from "./counting.ts";
import { defineView } from "./define.ts";
import { IS_REQUESTED, REQUESTED_CELLS } from "./joins.ts";
import { configurationColumns, instanceColumns } from "./results.ts";

/** A pruned trial has no value and is no failure, so it is left out, like one that has yet to run. */
export const HAS_ENDED = `q.cut_attempt IS NULL AND ${COUNTS}`;

/** What tells the rows of `_cells` apart, besides the instance. */
export const seriesColumns = {
  sweep: [text().notNull(), "sweep"],
  latest: [integer().notNull(), "latest"],
  revision_id: [integer().notNull(), "revision_id"],
  stage: [text().$type<Stage>().notNull(), "stage"],
  entry: [integer().notNull(), "entry"],
  configuration_id: [integer().notNull(), "configuration_id"],
} as const;

export const SERIES = Object.keys(seriesColumns).join(", ");

/**
 * Per revision, stage, entry, configuration and instance. The grouping follows the indexes, so that no trial is sorted;
 * the window joins the requests that a strategy made one by one. It is a window, here and in `_ranking`, since SQLite
 * passes a filter on the sweep through those, but not through a second GROUP BY.
 */
export const cellsView = defineView(
  "_cells",
  {
    ...seriesColumns,
    instance_position: [integer().notNull(), "instance_position"],
    /** Whether a strategy chose its trials. */
    sampled: [integer().notNull(), "sampled"],
    trials: [integer().notNull(), "trials"],
    failed: [integer().notNull(), "trials - succeeded"],
    mean_of_ok: [real(), "CASE WHEN least = most THEN least ELSE total / succeeded END"],
    least: [real(), "least"],
    most: [real(), "most"],
  },
  `FROM (
    SELECT ${SERIES}, instance_position, sampled, request = min(request) OVER cell AS is_first,
      sum(trials) OVER cell AS trials, sum(succeeded) OVER cell AS succeeded, sum(total) OVER cell AS total,
      min(least) OVER cell AS least, max(most) OVER cell AS most
    FROM (
      SELECT r.sweep, r.latest, r.id AS revision_id, q.stage, q.entry, q.configuration AS configuration_id,
        ri.position AS instance_position, q.rowid AS request, q.position IS NOT NULL AS sampled, count(*) AS trials,
        count(${VALUE}) AS succeeded, sum(${VALUE}) AS total, min(${VALUE}) AS least, max(${VALUE}) AS most
      FROM _revisions AS r ${REQUESTED_CELLS}
      CROSS JOIN attempts AS a ON ${IS_REQUESTED}
      WHERE ${HAS_ENDED}
      GROUP BY r.sweep, r.number, r.id, q.stage, q.entry, q.configuration, q.first_instance, q.first_seed, ri.position
    )
    WINDOW cell AS (PARTITION BY ${SERIES}, instance_position)
  )
  WHERE is_first`,
);

/** Each cell `x` with what describes it. */
export const DESCRIBED_CELLS = `_cells AS x
  CROSS JOIN revisions AS r ON r.id = x.revision_id
  CROSS JOIN revision_entries AS e ON e.revision = x.revision_id AND e.position = x.entry
  CROSS JOIN configurations AS c ON c.id = x.configuration_id
  CROSS JOIN revision_instances AS ri ON ri.revision = x.revision_id AND ri.position = x.instance_position
  CROSS JOIN instances AS i ON i.id = ri.instance`;

/** A second pass around the mean, which keeps its digits when values are large and close. */
const STANDARD_DEVIATION = `(
    SELECT sqrt(sum((${VALUE} - x.mean_of_ok) * (${VALUE} - x.mean_of_ok)) / (x.trials - 1))
    FROM requests AS q CROSS JOIN attempts AS a ON ${IS_REQUESTED}
    WHERE q.revision = x.revision_id AND q.stage = x.stage AND q.entry = x.entry AND q.configuration = x.configuration_id
      AND x.instance_position BETWEEN q.first_instance AND q.last_instance AND ${HAS_ENDED})`;

export const summaryView = defineView(
  "summary",
  {
    sweep: [text().notNull(), "x.sweep"],
    stage: [text().$type<Stage>().notNull(), "x.stage"],
    ...configurationColumns,
    ...instanceColumns,
    lower_bound: [real(), "i.lower_bound"],
    trials: [integer().notNull(), "x.trials"],
    failed: [integer().notNull(), "x.failed"],
    mean: [real(), "CASE WHEN x.failed = 0 THEN x.mean_of_ok END"],
    sd: [real(), `CASE WHEN x.failed = 0 AND x.trials > 1 THEN ${STANDARD_DEVIATION} END`],
    best: [real(), "CASE r.direction WHEN 'maximize' THEN x.most ELSE x.least END"],
    worst: [real(), "CASE r.direction WHEN 'maximize' THEN x.least ELSE x.most END"],
    features: [text(), "i.features"],
  },
  `FROM ${DESCRIBED_CELLS} WHERE x.latest`,
);
