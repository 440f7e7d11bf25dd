import { basename } from "node:path";
import { InputError, quote } from "@sweeplab/core";
import { readSpreadsheet, type SheetRow, type Spreadsheet } from "@sweeplab/spreadsheets";
import { oneLine } from "../documents/escape.ts";
import { counted, listed } from "../wording/numbers.ts";
import { type Instance, type Metric, type Results, type Series, signOf } from "./results.ts";
import { type Layout, layoutOf, saysFailed, saysMissing } from "./sheet-layout.ts";

export interface SheetOptions {
  maximize?: boolean | undefined;
  /** The column of results in long form, and otherwise just their name. */
  metric?: string | undefined;
}

/** Results made elsewhere: a row per instance and a column per solver, or a row per run. */
export async function readSheetResults(fileName: string, text: string, options: SheetOptions): Promise<Results> {
  const sheet = await readSpreadsheet(fileName, text);
  const layout = layoutOf(fileName, sheet, options.metric);
  const isLong = layout.columns.solver !== undefined;
  const name = isLong ? layout.headings[layout.values[0]!]!.toLowerCase() : (options.metric ?? "value");
  const metric: Metric = { name, direction: options.maximize ? "maximize" : "minimize", bounded: false };
  const reader = new SheetReader(fileName, sheet, layout, signOf(metric));
  for (const row of layout.rows) reader.add(row);

  const search = [...reader.solvers.values()];
  if (search.length < 2)
    throw new InputError(`${fileName} has results for ${counted(search.length, "solver")}; a comparison needs two`);
  const once = search.filter(({ costs }) => [...costs.values()].every(({ length }) => length === 1));
  const deterministic = once.length < search.length ? once.map(({ configuration }) => configuration) : [];
  for (const configuration of deterministic) configuration.deterministic = true;
  const caveats = [...sheet.notes, ...layout.notes].map((note) => `In the file, ${note}.`);
  if (deterministic.length > 0) {
    caveats.push(
      `Taken as deterministic, for having one run per instance: ${listed(deterministic.map(({ name }) => name))}.`,
    );
  }
  const instances = [...reader.instances.values()];
  return {
    name: basename(fileName),
    metric,
    instances,
    search,
    confirm: [],
    sampled: false,
    unfinished: false,
    caveats,
  };
}

class SheetReader {
  readonly solvers = new Map<string, Series>();
  readonly instances = new Map<string, Instance>();
  /** For each instance, the line of each seed and solver. */
  private readonly lines = new Map<Instance, Map<string, number>>();
  /** By a name as it is written. */
  private readonly keys = new Map<string, string>();

  constructor(
    private readonly fileName: string,
    private readonly sheet: Spreadsheet,
    private readonly layout: Layout,
    private readonly sign: number,
  ) {}

  add(row: SheetRow): void {
    const { columns, headings, values } = this.layout;
    const costs = values.map((column) => this.costAt(row, column));
    if (costs.every((cost) => cost === undefined)) return;
    const instance = this.instanceOf(row);
    const solver = columns.solver === undefined ? "" : this.nameAt(row, columns.solver);
    this.refuseRepeat(row, solver, instance);
    for (const [index, cost] of costs.entries()) {
      if (cost === undefined) continue;
      const name = solver || headings[values[index]!]!;
      const cells = this.seriesOf(solver ? this.keyOf(name) : name, name).costs;
      const cell = cells.get(instance);
      if (cell) cell.push(cost);
      else cells.set(instance, [cost]);
    }
  }

  /** Names that differ only in case, spacing, encoding or a closing full stop are one, spelt as it first appears. */
  private keyOf(name: string): string {
    if (!this.keys.has(name)) this.keys.set(name, oneLine(name).normalize("NFKC").toLowerCase().replace(/\.$/, ""));
    return this.keys.get(name)!;
  }

  private complain({ line }: SheetRow, message: string): InputError {
    return new InputError(`${this.fileName}:${line}: ${message}`);
  }

  /** Undefined for a run that was not made. */
  private costAt(row: SheetRow, column: number): number | undefined {
    const cell = row.cells[column] ?? "";
    const status = this.layout.columns.solver === undefined ? "" : (row.cells[this.layout.columns.status ?? -1] ?? "");
    if (saysFailed(cell) || saysFailed(status)) return Infinity;
    if (saysMissing(cell)) return undefined;
    const value = this.sheet.numberAt(row, column);
    if (Number.isFinite(value)) return this.sign * value;
    const advice = 'expected a number, "failed", or nothing for a run that was not made';
    throw this.complain(row, `received ${quote(cell)} under ${quote(this.layout.headings[column])}; ${advice}`);
  }

  private nameAt(row: SheetRow, column: number): string {
    const name = row.cells[column];
    if (name) return name;
    throw this.complain(row, `nothing under ${quote(this.layout.headings[column])}; fill it in on every row`);
  }

  private instanceOf(row: SheetRow): Instance {
    const { instance, solver, seed, group, tasks, machines } = this.layout.columns;
    const size = Object.fromEntries(
      Object.entries({ tasks, machines }).flatMap(([name, column]) =>
        column === undefined ? [] : [[name, this.sheet.numberAt(row, column)]],
      ),
    );
    const label = row.cells[group ?? -1] || null;
    const areRowsRuns = solver !== undefined || seed !== undefined;
    const name = instance === undefined ? (areRowsRuns ? "all" : `line ${row.line}`) : this.nameAt(row, instance);
    const key = JSON.stringify([this.keyOf(name), label, size]);
    if (!this.instances.has(key))
      this.instances.set(key, { name, group: label, size, heldOut: false, lowerBound: null });
    return this.instances.get(key)!;
  }

  private seriesOf(key: string, name: string): Series {
    if (!this.solvers.has(key)) {
      const configuration = { id: this.solvers.size, solver: name, name, params: {}, budget: {}, deterministic: false };
      this.solvers.set(key, { configuration, costs: new Map(), evaluations: null, seconds: null });
    }
    return this.solvers.get(key)!;
  }

  /** A run that is counted twice would make the findings look surer than they are. */
  private refuseRepeat(row: SheetRow, solver: string, instance: Instance): void {
    const { seed } = this.layout.columns;
    if (seed === undefined) return;
    if (!this.lines.has(instance)) this.lines.set(instance, new Map());
    const lines = this.lines.get(instance)!;
    const key = `${this.keyOf(solver)}\n${row.cells[seed] ?? ""}`;
    const first = lines.get(key);
    if (first === undefined) lines.set(key, row.line);
    else {
      const run = `${solver && `${quote(solver)} on `}${quote(instance.name)} with seed ${quote(row.cells[seed])}`;
      throw this.complain(
        row,
        `${run} is also on line ${first}; remove one, or give each configuration its own solver name`,
      );
    }
  }
}
