import type { Stage, TrialStatus } from "@sweeplab/core";
import { sql } from "drizzle-orm";
import { resultColumns } from "./query.ts";
import type { Store } from "./store.ts";

/** Which of a revision's results to read. Filters that are given must all hold. */
export interface ResultSelection {
  trial?: number;
  stage?: Stage;
  solver?: string;
  /** Canonical JSON, as in the `params` column. */
  params?: string;
  /** Ids, as the cells of a heat map list them. */
  configurations?: number[];
  instance?: string;
  status?: TrialStatus;
  /** A column of `results`. Without one, rows come in the order of the indexes, and nothing is sorted. */
  sort?: string;
  order: "asc" | "desc";
  limit: number;
  offset: number;
}

/** Rows of the `results` view, for any revision. */
export function resultPage(store: Store, revision: number, selection: ResultSelection): Record<string, unknown>[] {
  const { configurations, sort, order, limit, offset } = selection;
  const conditions = [sql`revision_id = ${revision} AND counts`];
  for (const column of ["trial", "stage", "solver", "params", "instance", "status"] as const) {
    if (selection[column] !== undefined) conditions.push(sql`${sql.identifier(column)} = ${selection[column]}`);
  }
  if (configurations) {
    conditions.push(sql`configuration_id IN (SELECT value FROM json_each(${JSON.stringify(configurations)}))`);
  }
  const columns = sql.join(
    resultColumns().map((column) => sql.identifier(column)),
    sql`, `,
  );
  const chosen = sql`_attempts WHERE ${sql.join(conditions, sql` AND `)}`;
  const page = sql`LIMIT ${limit} OFFSET ${offset}`;
  if (sort === undefined) return store.db.all(sql`SELECT ${columns} FROM ${chosen} ${page}`);

  // Sorting keys, and then looking up the page's rows, is four times quicker than sorting whole rows.
  const ordering = sql`ORDER BY key ${order === "desc" ? sql`DESC` : sql`ASC`} NULLS LAST, t`;
  return store.db.all(sql`
    WITH page (key, t, st, e, c, p, sd) AS (
      SELECT ${sql.identifier(sort)} AS key, trial AS t, stage, entry, configuration_id, instance_position, seed
      FROM ${chosen} ${ordering} ${page})
    SELECT ${columns} FROM page CROSS JOIN _attempts
    WHERE revision_id = ${revision} AND (trial, stage, entry, configuration_id, instance_position, seed) = (t, st, e, c, p, sd)
    ${ordering}`);
}
