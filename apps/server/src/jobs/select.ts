import { InputError } from "@sweeplab/core";
import { type ReadOptions, withStore } from "@sweeplab/library/internal";
import { type Rows, runQuery } from "@sweeplab/store";

/** SQLite's comments, of which the last may be left open. */
const COMMENTS = /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;

/**
 * Runs someone else's statement, and hands at most `limit` of its rows to `use`. The connection cannot write, but some
 * pragmas change the whole process as soon as they are parsed, so nothing but a query gets that far.
 */
export async function selectRows(
  sql: string,
  options: ReadOptions & { limit?: number },
  use: (rows: Rows) => Promise<void>,
): Promise<void> {
  if (!/^\s*(select|with|values)\b/i.test(sql.replace(COMMENTS, " "))) {
    throw new InputError("cannot run the query: it is not a SELECT, and queries are read-only");
  }
  await withStore(options, (store) => {
    const { columns, rows } = runQuery(store, sql);
    return use({ columns, rows: first(rows, options.limit ?? Infinity) });
  });
}

function* first<Item>(items: Iterable<Item>, limit: number): Generator<Item> {
  let count = 0;
  for (const item of items) {
    yield item;
    if (++count >= limit) return;
  }
}
