import type Database from "better-sqlite3";
import { is, Param, Placeholder, type SQLWrapper } from "drizzle-orm";
import { SQLiteSyncDialect } from "drizzle-orm/sqlite-core";
import type { Store } from "./store.ts";

type Values = Record<string, unknown>;

/**
 * A Drizzle query that runs once per trial. Its values must all be placeholders that need no encoding.
 * Drizzle's own prepared queries inspect each placeholder and column on each call, which takes longer than SQLite does.
 */
export class HotStatement {
  private readonly statement: Database.Statement<unknown[], unknown[]>;
  private readonly names: string[];

  constructor({ client }: Store, query: SQLWrapper) {
    const { sql, params } = new SQLiteSyncDialect().sqlToQuery(query.getSQL());
    this.statement = client.prepare(sql);
    if (this.statement.reader) this.statement.raw();
    this.names = params.map((param) => {
      const value: unknown = is(param, Param) ? param.value : param;
      if (!is(value, Placeholder)) throw new Error(`${String(value)} is not a placeholder, in: ${sql}`);
      return value.name;
    });
  }

  run(values: Values): Database.RunResult {
    return this.statement.run(...this.bind(values));
  }

  rows(values: Values): unknown[][] {
    return this.statement.all(...this.bind(values));
  }

  /** The first column of the first row. */
  number(values: Values): number | undefined {
    return this.statement.get(...this.bind(values))?.[0] as number | undefined;
  }

  private bind(values: Values): unknown[] {
    return this.names.map((name) => values[name]);
  }
}
