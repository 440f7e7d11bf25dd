import { type SQL, sql } from "drizzle-orm";
import { SQLiteSyncDialect } from "drizzle-orm/sqlite-core";
import type { Rows } from "./query.ts";
import {
  filteredResults,
  orderBy,
  paramsOfRevision,
  type ResultFilter,
  type ResultOrder,
  sortKeyOf,
} from "./result-filters.ts";
import { columnList } from "./result-pages.ts";
import type { Store } from "./store.ts";

/** A query's rows as arrays, read as they are asked for. Drizzle cannot stream rows. */
export function streamed({ client }: Store, query: SQL): Iterable<unknown[]> {
  const { sql: text, params } = new SQLiteSyncDialect().sqlToQuery(query);
  const statement = client.prepare<unknown[], unknown[]>(text).raw();
  return { [Symbol.iterator]: () => statement.iterate(...params) };
}

/** A revision's results, streamed. `columns` are those of `results`, or `trace`. */
export function resultsOf(
  store: Store,
  revision: number,
  columns: string[],
  selection: ResultFilter & ResultOrder = {},
): Rows {
  const { sort, order } = selection;
  const ordering =
    sort === undefined ? sql`` : orderBy(sortKeyOf(revision, sort), order, sql`trial, stage, entry, instance_position`);
  return {
    columns,
    rows: streamed(store, sql`SELECT ${columnList(columns)} FROM ${filteredResults(revision, selection)} ${ordering}`),
  };
}

/** Every key that a revision's results have in a JSON column, sorted. */
export function jsonKeysOf(store: Store, revision: number, column: "params" | "metrics"): string[] {
  const texts =
    column === "params"
      ? paramsOfRevision(revision)
      : sql`SELECT metrics FROM _attempts WHERE revision_id = ${revision} AND counts AND metrics IS NOT NULL`;
  const rows = store.db.all<{ key: string }>(
    sql`SELECT DISTINCT key FROM (${texts}), json_each(${sql.identifier(column)}) ORDER BY key`,
  );
  return rows.map(({ key }) => key);
}
