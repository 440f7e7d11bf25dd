import { groupBy, InputError, quote, shellWord, suggest } from "@sweeplab/core";
import type { SheetRow, Spreadsheet } from "@sweeplab/spreadsheets";
import { listed } from "../../wording/numbers.ts";
import { plain, ROLES } from "./headings.ts";
import type { ColumnNames } from "./options.ts";

const FAILED =
  /^(fail(ed|ure)?|error|crash(ed)?|time ?out|timed out|dnf|oom|memout|killed|abort(ed)?|[+-]?(nan|inf|infinity))$/i;
const MISSING = /^(|n\/?a|#n\/a|null|none|[-–—?])$/i;
const SUCCEEDED = /^(ok|success(ful)?|complete(d)?|finished|done)$/i;
/** Optuna stores a pruned trial's last value, which is not its result. */
const UNFINISHED = /^(pruned|running|waiting|pending|queued|skipped)$/i;
/** A number with a mark or a unit, such as 91.2* or 12 s. */
const MARKED_NUMBER = /^[<>~≈$*]*[-+]?\d[\d.,]*\D*$/;

export const isStatus = (cell: string): boolean => [FAILED, SUCCEEDED, UNFINISHED].some((word) => word.test(cell));

/** A file of results: its headings, and the rows below them that `where` keeps. */
export class Sheet {
  readonly headings: string[];
  readonly columns: number[];
  readonly rows: SheetRow[];
  /** Whether a result came with a spread, as in 91.2 ± 0.4. */
  hasSpreads = false;
  private readonly header: SheetRow;

  constructor(
    readonly fileName: string,
    private readonly spreadsheet: Spreadsheet,
    where: readonly string[],
  ) {
    const [header, ...body] = spreadsheet.rows;
    if (!header || body.length === 0) {
      const advice = "give a header and a row per instance, or the columns solver, instance, seed and value";
      throw new InputError(`${fileName} has no results; ${advice}`);
    }
    this.header = header;
    // Files that were joined repeat their header.
    const rows = body.filter(
      ({ cells }) => cells.length !== header.cells.length || cells.some((cell, index) => cell !== header.cells[index]),
    );
    // R leaves out the heading above the row names.
    const isShifted =
      !ROLES.instance.test(plain(header.cells[0]!)) &&
      rows.every(({ cells }) => cells.length === header.cells.length + 1);
    this.headings = isShifted ? ["", ...header.cells] : header.cells;
    this.columns = [...this.headings.keys()];
    const overlong = rows.find(({ cells }) => cells.length > this.headings.length);
    if (overlong) {
      const advice = "quote any name or number that holds the separator";
      throw this.error(`${overlong.cells.length} cells under ${this.headings.length} headings; ${advice}`, overlong);
    }
    this.rows = this.filter(rows, where);
  }

  error(message: string, { line }: SheetRow = this.header): InputError {
    return new InputError(`${this.fileName}:${line}: ${message}`);
  }

  /** A column as options name it. */
  nameOf = (column: number): string => this.headings[column] || String(column + 1);

  /** A column as messages name it. */
  describe = (column: number): string =>
    this.headings[column] ? quote(this.headings[column]) : `column ${column + 1}`;

  /** Some columns as the value of an option, ready for a shell. */
  option = (columns: readonly number[]): string => shellWord(columns.map(this.nameOf).join());

  matching(pattern: RegExp, among: readonly number[] = this.columns): number[] {
    return among.filter((column) => pattern.test(plain(this.headings[column]!)));
  }

  find(name: string): number {
    const exact = this.columns.filter((column) => this.headings[column] === name);
    const found = exact.length > 0 ? exact : this.columns.filter((at) => plain(this.headings[at]!) === plain(name));
    if (found.length === 1) return found[0]!;
    if (found.length > 1) throw this.error(`two columns are named ${quote(name)}; rename one, or give its number`);
    if (/^\d+$/.test(name) && Number(name) - 1 in this.headings) return Number(name) - 1;
    throw this.error(`no column is named ${quote(name)}; ${suggest(name, this.headings.filter(Boolean))}`);
  }

  findAll(names: ColumnNames | undefined): number[] | undefined {
    return names === undefined ? undefined : [names].flat().map((name) => this.find(name));
  }

  /** A column's distinct cells, in order of appearance. */
  distinct(column: number): string[] {
    return [...new Set(this.rows.map(({ cells }) => cells[column] ?? ""))];
  }

  /** Whether no cell of the column is a result, or was meant as one. */
  isText = (column: number): boolean =>
    this.rows.every((row) => {
      const cell = row.cells[column] ?? "";
      return Number.isNaN(this.spreadsheet.meanAt(row, column)) && !FAILED.test(cell) && !MARKED_NUMBER.test(cell);
    });

  /** Whether some cell is a word that cannot stand for a result. */
  hasNames(column: number): boolean {
    return this.rows.some((row) => {
      const cell = row.cells[column] ?? "";
      const isResult = FAILED.test(cell) || MISSING.test(cell) || !Number.isNaN(this.spreadsheet.meanAt(row, column));
      return /\p{L}/u.test(cell) && !isResult;
    });
  }

  numberAt = (row: SheetRow, column: number): number => this.spreadsheet.numberAt(row, column);

  /** The counts, such as tasks, that a row has in these columns. */
  sizeAt(row: SheetRow, columns: readonly number[]): Record<string, number> {
    const counts = columns.map((column) => [plain(this.headings[column]!), this.numberAt(row, column)] as const);
    return Object.fromEntries(counts.filter(([, count]) => !Number.isNaN(count)));
  }

  /** A result times `sign`; Infinity for a failure, and undefined for a run that was not made or did not finish. */
  costAt(row: SheetRow, column: number, sign: number, status = ""): number | undefined {
    const cell = row.cells[column] ?? "";
    if (UNFINISHED.test(status)) return undefined;
    if (FAILED.test(cell) || FAILED.test(status)) return Infinity;
    if (MISSING.test(cell)) {
      if (MISSING.test(status) || SUCCEEDED.test(status)) return undefined;
      const advice = 'write "failed" if it is a failure, or leave such rows out with --where';
      throw this.error(`this run has no result, and the unknown status ${quote(status)}; ${advice}`, row);
    }
    let value = this.numberAt(row, column);
    if (Number.isNaN(value)) {
      value = this.spreadsheet.meanAt(row, column);
      this.hasSpreads = true;
    }
    if (Number.isFinite(value)) return sign * value;
    const advice = 'expected a number, "failed", or nothing for a run that was not made';
    throw this.error(`received ${quote(cell)} under ${this.describe(column)}; ${advice}`, row);
  }

  /** The option that keeps the rows with a column's first value. */
  whereOption(column: number): string {
    return `--where ${shellWord(`${this.nameOf(column)}=${this.distinct(column)[0]}`)}`;
  }

  /** What to do about rows that differ in `column` and were taken for the same thing. */
  adviceOn(column: number): string {
    return `keep one kind, as with ${this.whereOption(column)}, or name the column under --solver, --instance or --seed`;
  }

  /** The error for a run that is there twice, which would make the findings look surer than they are. */
  repeated(run: string, first: SheetRow, second: SheetRow, values: readonly number[]): InputError {
    const differing = this.columns.filter((at) => !values.includes(at) && first.cells[at] !== second.cells[at]);
    const counts = new Map(differing.map((column) => [column, this.distinct(column).length]));
    // The column with the fewest values is the likeliest to be a setting.
    const [likeliest] = differing.toSorted((a, b) => counts.get(a)! - counts.get(b)!);
    const advice =
      likeliest === undefined
        ? "remove one, or give each configuration its own solver name"
        : `they differ in ${listed(differing.map(this.describe))}; ${this.adviceOn(likeliest)}`;
    return this.error(`${run} is also on line ${first.line}; ${advice}`, second);
  }

  private filter(rows: SheetRow[], where: readonly string[]): SheetRow[] {
    const conditions = where.map((written) => {
      const [, name, not, value] = /^(.+?)(!?)==?(.*)$/s.exec(written) ?? [];
      if (name === undefined)
        throw new InputError(`received --where ${quote(written)}; write COLUMN=VALUE or COLUMN!=VALUE`);
      const [column, wanted] = [this.find(name.trim()), value!.trim()];
      const holds = ({ cells }: SheetRow): boolean => isSame(cells[column] ?? "", wanted);
      if (rows.some(holds)) return { column, isExcluded: not === "!", holds };
      const present = [...new Set(rows.map(({ cells }) => cells[column] ?? ""))];
      throw this.error(
        `no row has ${quote(wanted)} under ${this.describe(column)}, only ${listed(present.map(quote), 8)}`,
      );
    });
    const excluded = conditions.filter(({ isExcluded }) => isExcluded);
    const required = conditions.filter(({ isExcluded }) => !isExcluded);
    const choices = [...groupBy(required, ({ column }) => column).values()];
    const kept = rows.filter(
      (row) => choices.every((any) => any.some(({ holds }) => holds(row))) && !excluded.some(({ holds }) => holds(row)),
    );
    if (kept.length > 0) return kept;
    throw this.error(where.length > 0 ? `no row meets all of ${listed(where)}; leave one out` : "it has only headers");
  }
}

/** pandas writes the 100 of a column with gaps as 100.0. */
const isSame = (cell: string, wanted: string): boolean => cell === wanted || cell === `${wanted}.0`;
