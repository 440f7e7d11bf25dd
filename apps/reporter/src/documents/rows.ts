import { numberWritten, spellNumerals, withoutMarks } from "@sweeplab/core";
import type { Rows } from "@sweeplab/store";
import { stringify } from "csv-stringify/sync";
import { textTable } from "./text.ts";

export type RowFormat = "table" | "csv" | "json";

/** Rows are written this many at a time, so that memory does not grow with their number. */
const PAGE_ROWS = 500;

/** A query's or an export's rows as pieces of text, to be written one after another. */
export function* formatRows({ columns, rows }: Rows, format: RowFormat): Generator<string> {
  const objectOf = asObjects(columns);
  let isFirst = true;
  for (const page of pagesOf(rows)) {
    if (format === "table") yield `${isFirst ? "" : "\n"}${tablePage(columns, page)}\n`;
    if (format === "csv") yield csvOf(isFirst ? [columns, ...page] : page);
    if (format === "json")
      yield `${isFirst ? "[" : ","}${page.map((row) => `\n${spellNumerals(JSON.stringify(objectOf(row)))}`).join(",")}`;
    isFirst = false;
  }
  if (format === "json") yield "\n]\n";
}

/** Text that starts like a formula is escaped, since a spreadsheet would run it. A numeral, such as -1.0, is not. */
export const csvOf = (rows: unknown[][]): string => withoutMarks(stringify(rows, { escape_formulas: true }));

/** Gives one empty page when there are no rows, so that the header still appears. */
function* pagesOf(rows: Iterable<unknown[]>): Generator<unknown[][]> {
  let page: unknown[][] = [];
  for (const row of rows) {
    if (page.length === PAGE_ROWS) {
      yield page;
      page = [];
    }
    page.push(row.map(printable));
  }
  yield page;
}

function printable(value: unknown): unknown {
  if (typeof value === "bigint") return numberWritten(String(value));
  return Buffer.isBuffer(value) ? value.toString("hex") : value;
}

function tablePage(columns: string[], page: unknown[][]): string {
  const heads = columns.map((title, index) => ({ title, numeric: page.some((row) => typeof row[index] === "number") }));
  const cellOf = (value: unknown): string =>
    typeof value === "number" && !Number.isInteger(value)
      ? String(Number(value.toPrecision(10)))
      : withoutMarks(String(value ?? ""));
  return textTable(
    heads,
    page.map((row) => row.map(cellOf)),
  );
}

/** A join can give two columns one name, and an object would keep only one of them. The later get their place added. */
export function asObjects(columns: string[]): (row: unknown[]) => Record<string, unknown> {
  const keys = columns.map((name, index) => (columns.indexOf(name) === index ? name : `${name}:${index + 1}`));
  return (row) => Object.fromEntries(keys.map((key, index) => [key, row[index]]));
}
