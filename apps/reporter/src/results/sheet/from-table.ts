import { quote } from "@sweeplab/core";
import type { SheetRow } from "@sweeplab/spreadsheets";
import { oneLine } from "../../documents/escape.ts";
import { listed } from "../../wording/numbers.ts";
import { directionOf, statedDirection } from "../direction.ts";
import { addCost, type Instance, type Metric, type Series, signOf } from "../results.ts";
import { FOLD_SCORE, plain, SUMMARY_ROW } from "./headings.ts";
import { type Layout, layoutOf } from "./layout.ts";
import { directionByName, namesNoMeasure, sharedMeasure } from "./measure-names.ts";
import type { SheetOptions } from "./options.ts";
import { refuseMixedMetrics, refuseUnlikeRuns } from "./pooling.ts";
import type { Sheet } from "./sheet.ts";
import type { SheetResults } from "./sheet-results.ts";

/** Results in a table that a person or another program laid out. */
export function readTable(sheet: Sheet, options: SheetOptions): SheetResults {
  const layout = layoutOf(sheet, options);
  const { columns, across } = layout;
  const areRowsInstances = across === "solver" && columns.instance.length + columns.seed.length === 0;
  refuseMixedMetrics(sheet, layout);
  if (!areRowsInstances) refuseUnlikeRuns(sheet, layout);
  const metric = metricOf(sheet, layout, options);
  const reader = new TableReader(sheet, layout, signOf(metric), areRowsInstances);

  const caveats: string[] = [];
  const mayHaveSummaries = across === "solver" && columns.instance.length > 0 && options.instance === undefined;
  for (const row of sheet.rows) {
    if (mayHaveSummaries && SUMMARY_ROW.test(plain(row.cells[columns.instance[0]!] ?? ""))) {
      caveats.push(`In the file, line ${row.line} is ignored as a summary of other rows.`);
    } else reader.add(row);
  }

  const search = [...reader.solvers.values()];
  const once = search.filter(({ costs }) => [...costs.values()].every(({ length }) => length === 1));
  if (once.length > 0 && once.length < search.length) {
    for (const { configuration } of once) configuration.deterministic = true;
    const names = listed(once.map(({ configuration }) => configuration.name));
    caveats.push(`Taken as deterministic, for having one run per instance: ${names}.`);
  }
  const instances = [...reader.instances.values()];
  return { metric, instances, search, confirm: [], sampled: false, caveats, columns, across };
}

function metricOf(sheet: Sheet, { columns, across }: Layout, options: SheetOptions): Metric {
  const [named] = columns.metric.flatMap((column) => sheet.distinct(column));
  const headings = columns.value.map((column) => sheet.nameOf(column));
  const areFolds = sheet.matching(FOLD_SCORE, columns.value).length > 0;
  const written = across
    ? (options.metric ?? (areFolds ? "test score" : named || sharedMeasure(headings) || "value"))
    : named || headings[0]!;
  const name = across || named ? written : written.toLowerCase();
  // In the library, `maximize: false` says that lower is better.
  const stated = statedDirection(options) ?? (options.maximize === false ? "minimize" : undefined);
  const direction = stated ?? (areFolds || name === "mean_test_score" ? "maximize" : directionByName(written));
  if (!direction && namesNoMeasure(written))
    return { name, direction: "minimize", bounded: false, isDirectionAssumed: true };
  return { name, direction: directionOf(name, undefined, direction), bounded: false };
}

class TableReader {
  readonly solvers = new Map<string, Series>();
  readonly instances = new Map<string, Instance>();
  /** The first row of each run, by solver, instance and seed. */
  private readonly runs = new Map<string, SheetRow>();
  /** By a name as it is written. */
  private readonly keys = new Map<string, string>();

  constructor(
    private readonly sheet: Sheet,
    private readonly layout: Layout,
    private readonly sign: number,
    private readonly areRowsInstances: boolean,
  ) {}

  add(row: SheetRow): void {
    const { sheet } = this;
    const { columns, across } = this.layout;
    const status = row.cells[columns.status[0] ?? -1];
    const costs = columns.value.map((column) => sheet.costAt(row, column, this.sign, status));
    if (costs.every((cost) => cost === undefined)) return;
    const solver = this.nameAt(row, columns.solver);
    const name = this.nameAt(row, columns.instance) || (this.areRowsInstances ? `line ${row.line}` : "all");
    const place = this.placeOf(row);
    const rowKey = `${this.keyOf(name)}\n${JSON.stringify(place)}`;
    if (columns.seed.length > 0 || across === "seed") this.refuseRepeat(row, solver, name, rowKey);

    for (const [index, cost] of costs.entries()) {
      if (cost === undefined) continue;
      const heading = sheet.nameOf(columns.value[index]!);
      const [key, instanceName] = across === "instance" ? [heading, heading] : [rowKey, name];
      if (!this.instances.has(key))
        this.instances.set(key, { name: instanceName, ...place, heldOut: false, lowerBound: null });
      const series = across === "solver" ? this.seriesOf(heading, heading) : this.seriesOf(this.keyOf(solver), solver);
      addCost(series.costs, this.instances.get(key)!, cost);
    }
  }

  /** Names that differ only in case, spacing, encoding or a closing full stop are one, spelt as it first appears. */
  private keyOf(name: string): string {
    if (!this.keys.has(name)) this.keys.set(name, oneLine(name).normalize("NFKC").toLowerCase().replace(/\.$/, ""));
    return this.keys.get(name)!;
  }

  /** One column's cell, or "rate=0.1, depth=3" for several, of which some may be empty. */
  private nameAt(row: SheetRow, columns: number[]): string {
    const { sheet } = this;
    const name =
      columns.length === 1
        ? row.cells[columns[0]!]
        : columns.flatMap((at) => (row.cells[at] ? `${sheet.nameOf(at)}=${row.cells[at]}` : [])).join(", ");
    if (name || columns.length === 0) return name!;
    throw sheet.error(`nothing under ${listed(columns.map(sheet.describe))}; fill it in on every row`, row);
  }

  private placeOf(row: SheetRow): Pick<Instance, "group" | "size"> {
    const { group, tasks, machines } = this.layout.columns;
    return { group: row.cells[group[0] ?? -1] || null, size: this.sheet.sizeAt(row, [...tasks, ...machines]) };
  }

  private seriesOf(key: string, name: string): Series {
    if (!this.solvers.has(key)) {
      const configuration = { id: this.solvers.size, solver: name, name, params: {}, budget: {}, deterministic: false };
      this.solvers.set(key, { configuration, costs: new Map(), evaluations: null, seconds: null });
    }
    return this.solvers.get(key)!;
  }

  private refuseRepeat(row: SheetRow, solver: string, instance: string, instanceKey: string): void {
    const { seed, value } = this.layout.columns;
    const seeds = seed.map((column) => row.cells[column] ?? "").join(", ");
    const key = `${this.keyOf(solver)}\n${instanceKey}\n${seeds}`;
    const first = this.runs.get(key);
    this.runs.set(key, row);
    if (!first) return;
    const run = `${solver && `${quote(solver)} on `}${quote(instance)}${seeds && ` with seed ${quote(seeds)}`}`;
    throw this.sheet.repeated(run, first, row, value);
  }
}
