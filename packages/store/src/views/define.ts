import { sql } from "drizzle-orm";
import { type SQLiteColumnBuilderBase, sqliteView } from "drizzle-orm/sqlite-core";

/** A view's columns by name, each with its type and the SQL that gives it. */
export type Columns = Record<string, readonly [type: SQLiteColumnBuilderBase, expression: string]>;

/** Other programs read the views too, so their SQL keeps to what SQLite 3.38 has. */
export function defineView<Name extends string, Defined extends Columns>(name: Name, columns: Defined, rest: string) {
  const entries = Object.entries(columns);
  const types = Object.fromEntries(entries.map(([key, [type]]) => [key, type]));
  const list = entries.map(([key, [, expression]]) => `${expression} AS "${key}"`).join(",\n  ");
  return sqliteView(name, types as { [Key in keyof Defined]: Defined[Key][0] }).as(
    sql.raw(`SELECT\n  ${list}\n${rest}`),
  );
}

/** The same columns, for a view that selects them from the one that defines them. */
export function passedOn<Defined extends Columns>(columns: Defined): Defined {
  const entries = Object.entries(columns).map(([key, [type]]) => [key, [type, `"${key}"`]]);
  return Object.fromEntries(entries) as Defined;
}
