import { InputError } from "@sweeplab/core";
import { type ReadOptions, withStore } from "@sweeplab/library/internal";
import { type Rows, runQuery } from "@sweeplab/store";

/** SQLite's comments, of which the last may be left open. */
const COMMENTS = /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;

/** The first words of SQLite's other statements (sqlite.org/syntax/sql-stmt.html). */
const OTHER_STATEMENTS =
  /^(alter|analyze|attach|begin|commit|create|delete|detach|drop|end|explain|insert|pragma|reindex|release|replace|rollback|savepoint|update|vacuum)$/i;

/**
 * Runs someone else's statement, and hands at most `limit` of its rows to `use`. The connection cannot write, but some
 * pragmas change the whole process as soon as they are parsed, so nothing but a query gets that far.
 */
export async function selectRows(
  sql: string,
  options: ReadOptions & { limit?: number },
  use: (rows: Rows) => Promise<void>,
): Promise<void> {
  const [start = ""] = /\w+|\S/.exec(sql.replace(COMMENTS, " ")) ?? [];
  if (!/^(select|with|values)$/i.test(start)) throw new InputError(`cannot run the query: ${faultOf(start)}`);
  await withStore(options, (store) => {
    const { columns, rows } = runQuery(store, sql);
    return use({ columns, rows: first(rows, options.limit ?? Infinity) });
  });
}

/** Why a statement that starts with this word is no query. */
function faultOf(start: string): string {
  if (start === "") return "it is empty";
  if (OTHER_STATEMENTS.test(start)) return "it is not a SELECT, and queries are read-only";
  return `near "${start}": syntax error; a query starts with SELECT, WITH or VALUES`;
}

function* first<Item>(items: Iterable<Item>, limit: number): Generator<Item> {
  let count = 0;
  for (const item of items) {
    yield item;
    if (++count >= limit) return;
  }
}
