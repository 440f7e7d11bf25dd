import { InputError } from "@sweeplab/core";
import type Papa from "papaparse";
import { CellNumbers, looksNumeric, withoutSpread } from "./numbers.ts";
import { joinSpreads, SAMPLE_ROWS, separatorOf } from "./separator.ts";

const MAX_CELLS = 20_000_000;
export const MAX_LINES = 3_000_000;

/** A comment, or the fence around a table that was pasted from Markdown. */
const NOT_DATA = /^(# |```)/;
/** The line under a Markdown table's header. */
const RULE = /^(:?-{3,}:?)?$/;
const SUMMARY_LABEL = /^(grand )?(totals?|sum|mean|average|avg\.?)( rank)?:?$/i;

export interface SheetRow {
  /** In the file, from 1. */
  line: number;
  /** Trimmed. Empty cells at the end are left off, so rows may differ in length. */
  cells: string[];
}

export interface Spreadsheet {
  /** The table, starting with its header if it has one. Empty rows and columns are gone. */
  rows: SheetRow[];
  /** The titles and totals that were left out, in words for the user. */
  notes: string[];
  /** A cell's number, or NaN if it has none. One that could be read in two ways is an input error. */
  numberAt(row: SheetRow, column: number): number;
  /** The same, but also the first number of a cell such as 91.2 ± 0.4 or 91.2(0.4). */
  meanAt(row: SheetRow, column: number): number;
}

/** Reads a CSV file as people and spreadsheets save it: any usual separator, decimal commas, a title, a total. */
export async function readSpreadsheet(fileName: string, text: string): Promise<Spreadsheet> {
  if (text.includes("\0")) throw new InputError(`${fileName} is not UTF-8 text; save it as "CSV UTF-8"`);
  // Solver processes load the scheduling readers, and should not pay for a CSV parser.
  const { default: papa } = await import("papaparse");
  const unified = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  // Excel's own way to name the separator.
  const [hint = "", hinted] = /^"?sep=([\t;|,])"?(?=\n)/i.exec(unified) ?? [];
  const body = unified.slice(hint.length);
  const separator = hinted ?? separatorOf(papa, body);
  const all = withoutEmptyColumns(parseRows(papa, fileName, body, separator));

  const start = tableStart(all);
  const rows = all.slice(start);
  const ignored = all.slice(0, start).map(({ line }) => `line ${line} is ignored as a title`);
  while (rows.length > 2 && endsWithSummary(rows)) {
    ignored.push(`line ${rows.pop()!.line} is ignored as a summary of the rows above`);
  }
  const numbers = new CellNumbers(fileName, rows, separator);
  return {
    rows,
    notes: ignored,
    numberAt: (row, column) => numbers.read(row.cells[column] ?? "", row.line),
    meanAt: (row, column) => numbers.read(withoutSpread(row.cells[column] ?? ""), row.line),
  };
}

/** A label that other rows have too is a name, such as that of a solver called "mean". */
function endsWithSummary(rows: SheetRow[]): boolean {
  const label = rows.at(-1)!.cells[0]!;
  return SUMMARY_LABEL.test(label) && rows.findIndex(({ cells }) => cells[0] === label) === rows.length - 1;
}

function parseRows(papa: typeof Papa, fileName: string, text: string, separator: string): SheetRow[] {
  const rows: SheetRow[] = [];
  let [line, offset] = [1, 0];
  const source = separator === " " ? joinSpreads(text.replace(/[ \t]+/g, " ").replace(/^ | $/gm, "")) : text;
  if (occursMoreThan(MAX_LINES, "\n", source) || occursMoreThan(MAX_CELLS, separator, source)) {
    throw new InputError(`${fileName} is too large; the limit is ${MAX_LINES} lines and ${MAX_CELLS} cells`);
  }
  papa.parse<string[]>(source, {
    delimiter: separator === "\n" ? "\0" : separator,
    newline: "\n",
    step({ data, errors, meta }) {
      if (errors.length > 0) throw new InputError(`${fileName}:${line}: a quotation mark is not closed; close it`);
      const cells = data.map(tidy);
      while (cells.at(-1) === "") cells.pop();
      if (!cells.every((cell) => RULE.test(cell)) && !NOT_DATA.test(cells[0]!)) rows.push({ line, cells });
      for (; offset < meta.cursor; offset++) if (source.charCodeAt(offset) === 10) line++;
    },
  });
  return rows;
}

function occursMoreThan(limit: number, character: string, text: string): boolean {
  let at = -1;
  for (let count = 0; count <= limit; count++) {
    at = text.indexOf(character, at + 1);
    if (at < 0) return false;
  }
  return true;
}

/** The parser leaves the quotes on a cell that has a space before them. */
function tidy(cell: string): string {
  const trimmed = cell.trim();
  return trimmed !== cell && /^".*"$/.test(trimmed) ? trimmed.slice(1, -1).trim() : trimmed;
}

function withoutEmptyColumns(rows: SheetRow[]): SheetRow[] {
  const used: boolean[] = [];
  for (const { cells } of rows) for (let column = 0; column < cells.length; column++) used[column] ||= !!cells[column];
  if (used.every(Boolean)) return rows;
  return rows.map(({ line, cells }) => ({ line, cells: cells.filter((_, column) => used[column]) }));
}

/** Titles are the leading rows of text that are narrower than the table and do not head its numbers. */
function tableStart(rows: SheetRow[]): number {
  const sample = rows.slice(0, SAMPLE_ROWS);
  const widths = sample.slice(sample.length >> 1).map(({ cells }) => cells.length);
  const width = widths.sort((a, b) => a - b)[widths.length >> 1] ?? 0;
  const hasNumber = (index: number): boolean => sample[index]?.cells.some(looksNumeric) ?? false;
  const isWide = (index: number): boolean => (sample[index]?.cells.length ?? 0) >= width;
  const isTitle = ({ cells }: SheetRow, index: number): boolean => {
    if (looksNumeric(cells[0]!)) return false;
    const isAboveData = isWide(index + 1) && hasNumber(index + 1);
    if (width === 1) return !isAboveData;
    return !isWide(index) && (!isAboveData || cells.length === 1);
  };
  const start = sample.findIndex((row, index) => !isTitle(row, index));
  return Math.max(0, start);
}
