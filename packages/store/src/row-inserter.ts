import type Database from "better-sqlite3";
import { getTableColumns, getTableName } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Store } from "./store.ts";

export const ROWS_AT_ONCE = 50;

/**
 * Inserts `ROWS_AT_ONCE` rows with one statement that names only the columns which they use. That takes about half the
 * time of inserting each by itself.
 */
export class RowInserter {
  private readonly statements = new Map<string, Database.Statement>();

  constructor(
    private readonly store: Store,
    private readonly table: SQLiteTable,
  ) {}

  /** Skips the rows whose keys are taken, and says whether there were none. Values are bound as they are. */
  insert(rows: readonly Record<string, unknown>[]): boolean {
    const keys = Object.keys(getTableColumns(this.table)).filter((key) => rows.some((row) => row[key] !== undefined));
    const values: unknown[] = [];
    for (const row of rows) for (const key of keys) values.push(row[key]);
    return this.statementFor(keys).run(values).changes === rows.length;
  }

  private statementFor(keys: string[]): Database.Statement {
    const id = keys.join();
    if (!this.statements.has(id)) {
      const columns = getTableColumns(this.table);
      const names = keys.map((key) => `"${columns[key]!.name}"`);
      const rows = Array<string>(ROWS_AT_ONCE).fill(`(${keys.map(() => "?")})`);
      // Under the default, ABORT, SQLite would save each page that the statement changes to a temporary file, to be able
      // to undo the statement alone. An error undoes the whole write anyway.
      const text = `INSERT OR FAIL INTO ${getTableName(this.table)} (${names}) VALUES ${rows} ON CONFLICT DO NOTHING`;
      this.statements.set(id, this.store.client.prepare(text));
    }
    return this.statements.get(id)!;
  }
}
