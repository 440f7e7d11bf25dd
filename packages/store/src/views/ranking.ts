// The ranking that core's ranking.ts defines, as SQL.
import { LASTING_SHARE, RANKED_DIGITS, RANKING_ORDER } from "@sweeplab/core";
import { integer, real } from "drizzle-orm/sqlite-core";
import { defineView, passedOn } from "./define.ts";
import { configurationColumns, gapOf } from "./results.ts";
import { DESCRIBED_CELLS, SERIES, seriesColumns } from "./summary.ts";

export const rounded = (value: string): string =>
  `CASE WHEN ${value} IS NOT NULL THEN CAST(printf('%.${RANKED_DIGITS - 1}e', ${value}) AS REAL) END`;

/** Mean ranks need no rounding, since sums of halves are exact. */
const SCORE_AS_COST = `CASE method WHEN 'rank' THEN score
  WHEN 'gap' THEN ${rounded("1 + score")} ELSE sign * ${rounded("score")} END`;
const ORDER_KEYS = { lasted: "lasted", solved: "solved", failed: "failed", score: SCORE_AS_COST };
const ORDER = RANKING_ORDER.map(([key, direction]) => `${ORDER_KEYS[key]} ${direction} NULLS LAST`).join(", ");

/** The configurations that are ranked against each other. */
const FIELD = "sweep, latest, revision_id, stage, budget";

const rankColumn = [
  integer().notNull(),
  `row_number() OVER (PARTITION BY ${FIELD} ORDER BY ${ORDER}, entry, params)`,
] as const;

const standingColumns = {
  ...passedOn(configurationColumns),
  /** A mean that leaves out a failure is not shown. */
  score: [real(), "CASE WHEN failed = 0 OR method = 'rank' THEN score END"],
  instances: [integer().notNull(), "instances"],
  failed: [integer().notNull(), "failed"],
} as const;

const METHOD = "coalesce(r.aggregate, CASE WHEN r.objective IS r.bounded_metric THEN 'gap' ELSE 'rank' END)";
export const SIGN = "CASE r.direction WHEN 'maximize' THEN -1 ELSE 1 END";

/** What an instance adds to a score, unless that is its rank. A geometric mean has no value once a mean is zero or less. */
const TERM = `CASE ${METHOD} WHEN 'gap' THEN ${gapOf("x.mean_of_ok")} WHEN 'mean' THEN x.mean_of_ok
  WHEN 'geomean' THEN CASE WHEN x.mean_of_ok <= 0 THEN -9e999 ELSE ln(x.mean_of_ok) END END`;
const SCORE = `CASE ${METHOD} WHEN 'rank' THEN x.midrank WHEN 'geomean' THEN nullif(exp(x.term), 0) ELSE x.term END`;

/** Per configuration and instance. Each window copies and sorts its rows, so they carry no more than it needs. */
const PLACED = `SELECT *, (rank() OVER place + count(*) OVER place) / 2.0 AS midrank
  FROM (
    SELECT x.sweep, x.latest, x.revision_id, x.stage, x.entry, x.configuration_id, x.instance_position,
      x.sampled, x.trials, x.failed, c.budget, ${TERM} AS term,
      CASE WHEN x.failed = 0 AND ${METHOD} = 'rank' THEN ${rounded("x.mean_of_ok")} * ${SIGN} END AS cost
    FROM ${DESCRIBED_CELLS}
  )
  WINDOW place AS (PARTITION BY ${FIELD}, instance_position ORDER BY cost NULLS LAST)`;

/** Per configuration. */
const TOTALS = `SELECT ${SERIES}, budget, midrank, term, instances, solved, failed, failed < trials
    AND (NOT sampled OR trials >= ${LASTING_SHARE} * max(trials) OVER (PARTITION BY ${FIELD}, entry)) AS lasted
  FROM (
    SELECT ${SERIES}, budget, sampled, instance_position = min(instance_position) OVER own AS is_first,
      avg(midrank) OVER own AS midrank, avg(term) OVER own AS term, count(*) OVER own AS instances,
      sum(failed = 0) OVER own AS solved, sum(trials) OVER own AS trials, sum(failed) OVER own AS failed
    FROM (${PLACED})
    WINDOW own AS (PARTITION BY ${SERIES})
  )
  WHERE is_first`;

export const fullRankingView = defineView(
  "_ranking",
  { ...seriesColumns, rank: rankColumn, ...standingColumns },
  `FROM (
    SELECT x.sweep, x.latest, x.revision_id, x.stage, x.entry, x.configuration_id, x.budget, x.lasted, x.solved,
      x.instances, x.failed, c.hash AS configuration, e.name AS solver, c.params,
      ${METHOD} AS method, ${SIGN} AS sign, ${SCORE} AS score
    FROM (${TOTALS}) AS x
    CROSS JOIN revisions AS r ON r.id = x.revision_id
    CROSS JOIN revision_entries AS e ON e.revision = x.revision_id AND e.position = x.entry
    CROSS JOIN configurations AS c ON c.id = x.configuration_id
  )`,
);

export const rankingView = defineView(
  "ranking",
  passedOn({
    sweep: seriesColumns.sweep,
    stage: seriesColumns.stage,
    rank: rankColumn,
    ...standingColumns,
  } as const),
  "FROM _ranking WHERE latest",
);
