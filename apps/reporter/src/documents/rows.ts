import { isNumeral, numberWritten, spellNumerals, withoutMarks } from "@sweeplab/core";
import type { Rows } from "@sweeplab/store";
import { stringify } from "csv-stringify/sync";
import { textTable } from "./text.ts";

export type RowFormat = "table" | "csv" | "json";

/** Rows are written this many at a time, so that memory does not grow with their number. */
const PAGE_ROWS = 500;

/** A query's or an export's rows as pieces of text, to be written one after another. */
export function* formatRows({ columns, rows }: Rows, format: RowFormat): Generator<string> {
  const jsonOf = asJson(columns);
  let isFirst = true;
  for (const page of pagesOf(rows)) {
    if (format === "table") yield `${isFirst ? "" : "\n"}${tablePage(columns, page)}\n`;
    if (format === "csv") yield csvOf(isFirst ? [columns, ...page] : page);
    if (format === "json") yield `${isFirst ? "[" : ","}${page.map((row) => `\n${jsonOf(row)}`).join(",")}`;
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
    page.push(row.map(writable));
  }
  yield page;
}

/** JSON and CSV have no form for a bigint or a blob. */
function writable(value: unknown): unknown {
  if (typeof value === "bigint") return numberWritten(String(value));
  return Buffer.isBuffer(value) ? value.toString("hex") : value;
}

/** Cells as text, with every digit. NULL stays null. */
export function cellsOf(columns: string[], rows: unknown[][]) {
  const values = rows.map((row) => row.map(writable));
  const isNumber = (value: unknown): boolean => typeof value === "number" || isNumeral(value);
  return {
    columns: columns.map((title, index) => ({ title, numeric: values.some((row) => isNumber(row[index])) })),
    rows: values.map((row) => row.map((value) => (value === null ? null : withoutMarks(String(value))))),
  };
}

function tablePage(names: string[], page: unknown[][]): string {
  const { columns, rows } = cellsOf(names, page);
  return textTable(
    columns,
    rows.map((row) => row.map((text) => text ?? "")),
  );
}

/** A join can give two columns one name, and an object would keep only one of them. The later get their place added. */
function keysOf(columns: string[]): string[] {
  const taken = new Set(columns);
  return columns.map((name, index) => {
    if (columns.indexOf(name) === index) return name;
    let key = name;
    while (taken.has(key)) key += `:${index + 1}`;
    taken.add(key);
    return key;
  });
}

export function asObjects(columns: string[]): (row: unknown[]) => Record<string, unknown> {
  const keys = keysOf(columns);
  return (row) => Object.fromEntries(keys.map((key, index) => [key, row[index]]));
}

/** Written member by member, because an object would move keys such as "8" to the front. */
function asJson(columns: string[]): (row: unknown[]) => string {
  const labels = keysOf(columns).map((key) => `${JSON.stringify(key)}:`);
  return (row) => spellNumerals(`{${labels.map((label, index) => label + jsonValue(row[index])).join(",")}}`);
}

/** JSON has no word for infinity. Like SQLite, this writes a number so large that parsers read it as infinite. */
function jsonValue(value: unknown): string {
  if (value === Infinity) return "9e999";
  return value === -Infinity ? "-9e999" : JSON.stringify(value ?? null);
}
