// The ranking that core's ranking.ts defines, as SQL.
import { RANKED_DIGITS, RANKING_ORDER } from "@sweeplab/core";
import { integer, real } from "drizzle-orm/sqlite-core";
import { defineView, passedOn } from "./define.ts";
import { configurationColumns, gapOf } from "./results.ts";
import { DESCRIBED_CELLS, SERIES, seriesColumns } from "./summary.ts";

const rounded = (value: string): string =>
  `CASE WHEN ${value} IS NOT NULL THEN CAST(printf('%.${RANKED_DIGITS - 1}e', ${value}) AS REAL) END`;

const ORDER_KEYS = { solved: "solved", failed: "failed", score: rounded("(by_gap + score)") };
const ORDER = RANKING_ORDER.map(([key, direction]) => `${ORDER_KEYS[key]} ${direction} NULLS LAST`).join(", ");

/** The configurations that are ranked against each other. */
const FIELD = "sweep, latest, revision_id, stage, budget";

const rankColumn = [
  integer().notNull(),
  `row_number() OVER (PARTITION BY ${FIELD} ORDER BY ${ORDER}, entry, params)`,
] as const;

const standingColumns = {
  ...passedOn(configurationColumns),
  /** A mean gap that leaves out a failure is not shown. */
  score: [real(), "CASE WHEN failed = 0 OR NOT by_gap THEN score END"],
  instances: [integer().notNull(), "instances"],
  failed: [integer().notNull(), "failed"],
} as const;

export const fullRankingView = defineView(
  "_ranking",
  { ...seriesColumns, rank: rankColumn, ...standingColumns },
  `FROM (
    SELECT ${SERIES}, configuration, solver, params, budget, by_gap,
      instance_position = min(instance_position) OVER own AS is_first,
      CASE WHEN by_gap THEN avg(gap) OVER own ELSE avg(midrank) OVER own END AS score,
      count(*) OVER own AS instances, count(cost) OVER own AS solved, sum(failed) OVER own AS failed
    FROM (
      SELECT *, (rank() OVER place + count(*) OVER place) / 2.0 AS midrank
      FROM (
        SELECT x.sweep, x.latest, x.revision_id, x.stage, x.entry, x.configuration_id, x.instance_position, x.failed,
          c.hash AS configuration, e.name AS solver, c.params, c.budget, r.objective IS r.bounded_metric AS by_gap,
          CASE WHEN x.failed = 0 THEN ${rounded("x.mean_of_ok")} * CASE r.direction WHEN 'maximize' THEN -1 ELSE 1 END END AS cost,
          ${gapOf("x.mean_of_ok")} AS gap
        FROM ${DESCRIBED_CELLS}
      )
      WINDOW place AS (PARTITION BY ${FIELD}, instance_position ORDER BY cost NULLS LAST)
    )
    WINDOW own AS (PARTITION BY ${SERIES})
  )
  WHERE is_first`,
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
