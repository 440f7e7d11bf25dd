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
  const columns = resultColumns(store).map((column) => sql.identifier(column));
  const direction = order === "desc" ? sql`DESC` : sql`ASC`;
  const ordering = sort === undefined ? sql`` : sql`ORDER BY ${sql.identifier(sort)} ${direction} NULLS LAST, trial`;
  return store.db.all(sql`
    SELECT ${sql.join(columns, sql`, `)} FROM _attempts WHERE ${sql.join(conditions, sql` AND `)}
    ${ordering} LIMIT ${limit} OFFSET ${offset}`);
}
