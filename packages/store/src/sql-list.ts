import { type SQL, sql } from "drizzle-orm";

/** The values as a subquery, for `IN` or `FROM`. They are bound as one JSON array, since SQLite limits a statement's parameters. */
export const sqlList = (values: readonly unknown[]): SQL =>
  sql`(SELECT value FROM json_each(${JSON.stringify(values)}))`;
