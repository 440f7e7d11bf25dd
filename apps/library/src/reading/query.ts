import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { asObjects, formatRows, type RowFormat } from "@sweeplab/reporter/rows";
import { type Rows, runQuery } from "@sweeplab/store";
import { type ReadOptions, withStore } from "./open.ts";

/** The rows of one read-only SQL statement, as objects. */
export function query(sql: string, options: ReadOptions = {}): Promise<Record<string, unknown>[]> {
  return withStore(options, (store) => {
    const { columns, rows } = runQuery(store, sql);
    return Array.from(rows, asObjects(columns));
  });
}

/** Streams the rows of one read-only SQL statement, however many they are. */
export function writeQuery(sql: string, out: Writable, options: ReadOptions & { format: RowFormat }): Promise<void> {
  return withStore(options, (store) => writeRows(runQuery(store, sql), options.format, out));
}

/** Leaves `out` open. */
export function writeRows(rows: Rows, format: RowFormat, out: Writable): Promise<void> {
  return pipeline(formatRows(rows, format), out, { end: false });
}
