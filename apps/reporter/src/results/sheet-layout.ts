import { InputError, quote, suggest } from "@sweeplab/core";
import type { SheetRow, Spreadsheet } from "@sweeplab/spreadsheets";
import { counted } from "../wording/numbers.ts";

/** The headings that people give each kind of column, without case, spaces or punctuation. */
const HEADINGS = {
  solver: /^(solver|algorithm|algo|alg|method|classifier|optimi[sz]er|heuristic|model)s?(name)?$/,
  instance: /^((instance|problem|dataset|benchmark|function|case)s?(name|id)?|name|id|file|size|n|no)$/,
  seed: /^(seed|randomseed|run|rep|repeat|repetition|replicate|fold)s?(id|no|number)?$/,
  value: /^(value|result|score|objective)s?$/,
  status: /^status$/,
  group: /^group$/,
  tasks: /^tasks$/,
  machines: /^machines$/,
};
type Role = keyof typeof HEADINGS;

const FAILED = /^(fail(ed|ure)?|error|crash(ed)?|time ?out|timed out|dnf|oom|[+-]?(nan|inf|infinity))$/i;
const MISSING = /^(|n\/?a|#n\/a|null|none|[-–—?])$/i;

export const saysFailed = (cell: string): boolean => FAILED.test(cell);
export const saysMissing = (cell: string): boolean => MISSING.test(cell);

/** Where a sheet keeps what. Long form has a `solver` column and one of `values`; wide form has one per solver. */
export interface Layout {
  headings: string[];
  rows: SheetRow[];
  columns: Partial<Record<Role, number>>;
  values: number[];
  notes: string[];
}

const plain = (heading: string): string => heading.toLowerCase().replace(/[\s_.-]/g, "");

export function layoutOf(fileName: string, sheet: Spreadsheet, metric?: string): Layout {
  const [header, ...body] = sheet.rows;
  if (!header || body.length === 0) {
    throw new InputError(
      `${fileName} has no results; give a header and a row per instance, or the columns solver, instance, seed and value`,
    );
  }
  const complain = (message: string, { line } = header): InputError =>
    new InputError(`${fileName}:${line}: ${message}`);
  // Files that were joined repeat their header.
  const rows = body.filter(
    ({ cells }) => cells.length !== header.cells.length || cells.some((cell, index) => cell !== header.cells[index]),
  );
  // R leaves out the heading above the row names.
  const isShifted =
    !HEADINGS.instance.test(plain(header.cells[0]!)) &&
    rows.every(({ cells }) => cells.length === header.cells.length + 1);
  const headings = isShifted ? ["", ...header.cells] : header.cells;
  const overlong = rows.find(({ cells }) => cells.length > headings.length);
  if (overlong)
    throw complain(
      `${overlong.cells.length} cells under ${headings.length} headings; quote any name or number that holds the separator`,
      overlong,
    );

  const columns: Layout["columns"] = {};
  for (const [role, pattern] of Object.entries(HEADINGS) as [Role, RegExp][]) {
    const column = headings.findIndex((heading) => pattern.test(plain(heading)));
    if (column >= 0) columns[role] = column;
  }
  const isText = (column: number): boolean =>
    rows.every((row) => Number.isNaN(sheet.numberAt(row, column)) && !saysFailed(row.cells[column] ?? ""));
  // Under such a heading, numbers are the results of a solver with that name.
  if (
    columns.solver !== undefined &&
    columns.instance !== undefined &&
    columns.value === undefined &&
    !isText(columns.solver)
  )
    delete columns.solver;
  const free = (): number[] => [...headings.keys()].filter((column) => !Object.values(columns).includes(column));

  if (columns.solver !== undefined) {
    const candidates = free().filter((column) => headings[column] !== "" && !isText(column));
    const chosen =
      metric === undefined
        ? (columns.value ?? (candidates.length === 1 ? candidates[0] : undefined))
        : headings.findIndex((heading) => plain(heading) === plain(metric));
    if (chosen === -1) throw complain(`no column is named ${quote(metric)}; ${suggest(metric!, headings)}`);
    if (chosen === undefined)
      throw complain(`cannot tell which column holds the results; name it value, or choose it with --metric`);
    const labels = free().filter((column) => column !== chosen && isText(column));
    // Without this, the results of different instances would pass for repeated runs.
    if (columns.instance === undefined && labels.length > 0)
      throw complain(`no column is named instance; if ${quote(headings[labels[0]!])} holds them, rename it`);
    return { headings, rows, columns, values: [chosen], notes: [] };
  }

  delete columns.value;
  if (header.cells.slice(1).every((_, column) => /^[-+]?\d*[.,]\d+$/.test(header.cells[column + 1]!))) {
    throw complain("the first row holds numbers; add a header that names the solvers");
  }
  if (columns.instance === undefined && free()[0] === 0) {
    const firsts = rows.map(({ cells }) => cells[0]!);
    const isLabel =
      headings[0] === "" ||
      firsts.some(
        (cell) => /\p{L}/u.test(cell) && Number.isNaN(Number(cell)) && !saysFailed(cell) && !saysMissing(cell),
      );
    if (isLabel) columns.instance = 0;
    else if (firsts.every((cell) => /^\d+$/.test(cell))) {
      throw complain(
        `${quote(headings[0])} could be a solver or the instances' numbers; name the column of instances "instance"`,
      );
    }
  }
  if (columns.instance === undefined && columns.seed === undefined && (columns.tasks ?? columns.machines) === 0)
    columns.instance = 0;
  // An unnamed first column is a row number, as pandas writes it.
  const named = free().filter((column) => column > 0 || headings[0] !== "");
  const values = named.filter((column) => !isText(column));
  const unnamed = values.find((column) => headings[column] === "");
  if (unnamed !== undefined) throw complain(`column ${unnamed + 1} has no heading; name its solver`);
  const repeated = values.find((column) => headings.indexOf(headings[column]!) !== column);
  if (repeated !== undefined) throw complain(`two columns are named ${quote(headings[repeated])}; rename one`);
  if (values.length < 2)
    throw complain(
      `found ${counted(values.length, "column")} of numbers; give one per solver, or the columns solver, instance, seed and value`,
    );
  const notes = named
    .filter(isText)
    .map((column) => `column ${quote(headings[column])} is ignored, since it holds no numbers`);
  return { headings, rows, columns, values, notes };
}
