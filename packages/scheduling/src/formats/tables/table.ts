import type { InputError } from "@sweeplab/core";
import type { SheetRow, Spreadsheet } from "@sweeplab/spreadsheets";
import { errorAt, isAmount, notAnAmount } from "../reader.ts";

/** The headings that we know, in lower case and without punctuation. */
const HEADINGS = {
  id: /^((task|job|cloudlet)?(id|name|no|number)?|index|unnamed0)$/,
  length: /^((task|job|cloudlet)?(length|size)(mi)?|mi)$/,
  runtime: /^(runtime|duration)(s|sec|seconds)?$/,
  release: /^(release|arrival|submit)(time)?(s|sec|seconds)?$/,
  priority: /^(priority|weight)$/,
  parents: /^(parents?|predecessors?)$/,
};
export type Role = keyof typeof HEADINGS;

export const plain = (heading: string): string => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

export const roleOf = (heading: string): Role | undefined =>
  (Object.keys(HEADINGS) as Role[]).find((role) => HEADINGS[role].test(plain(heading)));

/** Whether a heading is one such as "Tasks" or "Task/Machine", in the corner of a matrix. */
export const isCorner = (heading: string): boolean =>
  /^(task|job|cloudlet)s?((machine|vm|processor)s?)?$/.test(plain(heading));

/** Cells that stand where a number should, and must not make their row pass for a header. */
const NO_NUMBER = /^([-+]?inf(inity)?|nan|n\/?a|null|-|#[a-z/0]+[!?]?)$/i;

/** A spreadsheet with a row per task. */
export class Table {
  readonly header: string[] | undefined;
  readonly rows: SheetRow[];
  readonly width: number;

  constructor(
    readonly path: string,
    private readonly sheet: Spreadsheet,
    hasHeader: boolean = startsWithHeader(sheet),
  ) {
    this.header = hasHeader ? sheet.rows[0]!.cells : undefined;
    this.rows = sheet.rows.slice(hasHeader ? 1 : 0);
    this.width = sheet.rows[0]!.cells.length;
    const long = this.rows.find(({ cells }) => cells.length > this.width);
    if (long) throw this.ragged(long);
  }

  /** The column with a heading of this role. */
  columnOf(role: Role): number | undefined {
    const columns = [...(this.header ?? []).keys()].filter((column) => roleOf(this.header![column]!) === role);
    if (columns.length < 2 || role === "id") return columns.findLast((at) => this.header![at]) ?? columns[0];
    const headings = columns.map((column) => this.header![column]).join(" and ");
    throw this.blameHeader(`${headings} both give the ${role}; rename or remove one`);
  }

  /** An empty cell is an error unless there is a `usual` value. */
  amountAt(row: SheetRow, column: number, usual?: number): number {
    const cell = row.cells[column];
    if (!cell && usual !== undefined) return usual;
    if (cell === undefined) throw this.ragged(row);
    const value = this.sheet.numberAt(row, column);
    if (isAmount(value)) return value;
    throw errorAt(this.path, row.line, notAnAmount(cell, this.header?.[column] || `column ${column + 1}`));
  }

  amounts(column: number, usual?: number): number[] {
    return this.rows.map((row) => this.amountAt(row, column, usual));
  }

  isText(column: number): boolean {
    return this.rows.every((row) => isWord(this.sheet, row, column));
  }

  /** Whether the column has words only, and not even a number with its unit. */
  isRemarks(column: number): boolean {
    const cells = this.rows.filter((row) => row.cells[column]);
    return (
      cells.length > 0 && cells.every((row) => /^\p{L}/u.test(row.cells[column]!) && isWord(this.sheet, row, column))
    );
  }

  blame = (index: number, message: string): InputError => errorAt(this.path, this.rows[index]!.line, message);

  blameHeader = (message: string): InputError => errorAt(this.path, this.sheet.rows[0]!.line, message);

  private ragged({ line, cells }: SheetRow): InputError {
    const first = `line ${this.sheet.rows[0]!.line} has ${this.width}`;
    const advice = "give every row the same cells, and quote any that holds the separator";
    const received = cells.length === 1 ? "1 cell" : `${cells.length} cells`;
    return errorAt(this.path, line, `received ${received}, but ${first}; ${advice}`);
  }
}

const isWord = (sheet: Spreadsheet, row: SheetRow, column: number): boolean =>
  !!row.cells[column] && Number.isNaN(sheet.numberAt(row, column)) && !NO_NUMBER.test(row.cells[column]);

export function startsWithHeader(sheet: Spreadsheet): boolean {
  const first = sheet.rows[0]!;
  if (isCorner(first.cells[0]!)) return true;
  if (roleOf(first.cells[0]!) === "id" && !NO_NUMBER.test(first.cells[0]!)) return true;
  return first.cells.every((_, column) => isWord(sheet, first, column));
}

/** Whether the cells count 0, 1, 2, ... or 1, 2, 3, ..., as labels do and measurements hardly ever. */
export const isCounting = (cells: readonly (string | undefined)[]): boolean =>
  cells.length > 2 && [0, 1].some((start) => cells.every((cell, index) => cell === String(start + index)));
