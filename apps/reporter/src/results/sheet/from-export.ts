import {
  AGGREGATES,
  type Budget,
  budgetSchema,
  type Direction,
  groupBy,
  type MetricDirections,
  markedParams,
  type Params,
  type PlainParams,
  parseWithNumerals,
  quote,
} from "@sweeplab/core";
import type { SheetRow } from "@sweeplab/spreadsheets";
import { directionOf, statedDirection } from "../direction.ts";
import { withNames } from "../names.ts";
import {
  addCost,
  bySolver,
  type Instance,
  type Metric,
  noteEvaluations,
  type Series,
  signOf,
  trialCount,
  typicalTime,
} from "../results.ts";
import type { SheetOptions } from "./options.ts";
import type { Sheet } from "./sheet.ts";
import type { SheetResults } from "./sheet-results.ts";

const DESCRIBING = ["trial", "sweep", "stage", "configuration", "solver", "instance", "seed"];

const COSTS: MetricDirections = {
  gap: "minimize",
  evaluations: "minimize",
  iterations: "minimize",
  seconds: "minimize",
};

/** Whether `sweeplab export` wrote the sheet, or a query for all of the view `results`. */
export const isExport = ({ headings }: Sheet): boolean =>
  DESCRIBING.every((name) => headings.some((heading) => heading.toLowerCase() === name));

/** Rebuilds a sweep's results, so that its configurations, stages and budgets stay apart as in its report. */
export function readExport(sheet: Sheet, options: SheetOptions, known: MetricDirections): SheetResults {
  return new ExportReader(sheet, options).read(known);
}

class ExportReader {
  private readonly at: Map<string, number>;
  private readonly value: number;
  /** `export` puts a column per parameter after the solver's. */
  private readonly parameters: number[];
  private readonly instances = new Map<string, Instance>();

  constructor(
    private readonly sheet: Sheet,
    private readonly options: SheetOptions,
  ) {
    // Case is ignored only if our own headings have lost theirs. Otherwise "Seed" is a user's parameter or metric.
    const isRecased = DESCRIBING.some((name) => !sheet.headings.includes(name));
    const exact = sheet.headings.map((heading, column) => [heading, column] as const);
    const lowered = isRecased ? exact.map(([heading, column]) => [heading.toLowerCase(), column] as const) : [];
    this.at = new Map([...lowered, ...exact]);
    // Our "position" follows "error", and a grid has none. One that comes earlier is a user's parameter.
    if (this.at.get("position")! < this.at.get("error")!) this.at.delete("position");
    if (!this.at.has("status")) {
      throw sheet.error(
        "it has no status, like traces, steps and loads; export the sweep without --traces, --steps and --loads",
      );
    }
    const { metric = "value" } = options;
    // An export prefixes a solver's metric also where it leaves out the built-in column of that name.
    this.value = (this.at.has(metric) ? undefined : this.at.get(`metrics.${metric}`)) ?? sheet.find(metric);
    this.parameters = sheet.columns.slice(
      this.at.get("solver")! + 1,
      this.at.get("budget") ?? this.at.get("instance")!,
    );
  }

  read(known: MetricDirections): SheetResults {
    const { sheet } = this;
    const named = this.metric(known);
    const rows = sheet.rows.filter((row) => this.cell(row, "status") !== "pruned");
    const groups = [
      ...groupBy(rows, (row) => `${this.cell(row, "solver")}\n${this.cell(row, "configuration")}`).values(),
    ];
    const deterministic = this.deterministicSolvers(rows);
    const configurations = withNames(
      groups.map(([row], id) => ({
        id,
        hash: this.cell(row!, "configuration"),
        solver: this.cell(row!, "solver"),
        params: this.paramsOf(row!),
        budget: this.budgetOf(row!),
        deterministic: deterministic.has(this.cell(row!, "solver")),
      })),
    );
    const stages = ["search", "confirm"].map((stage) =>
      groups.flatMap((own, index) => {
        const trials = own.filter((row) => this.stageOf(row) === stage);
        return trials.length === 0 ? [] : this.seriesOf(configurations[index]!, trials, signOf(named));
      }),
    );
    // With only the confirming trials kept, they are all that there is to compare.
    const [search = [], confirm = []] = stages.filter(({ length }) => length > 0);
    const instances = [...this.instances.values()];
    const bounded = named.name === "makespan" && instances.every(({ lowerBound }) => lowerBound !== null);

    // Only a sampling strategy numbers its trials, or gives a solver's configurations unequal numbers of them.
    const sampled =
      rows.some((row) => this.cell(row, "position") !== "") ||
      [...bySolver(search).values()].some((own) => new Set(own.map(trialCount)).size > 1);
    const caveats = ["An export does not say whether its sweep had finished."];
    return {
      metric: { ...named, bounded },
      instances,
      search,
      confirm,
      sampled,
      isOneTask: instances.length === 1 && Object.keys(instances[0]!.size).length === 0,
      caveats,
      columns: this.used(),
      across: undefined,
    };
  }

  /** Without the ' that keeps a spreadsheet from running the text as a formula. */
  private cell(row: SheetRow, heading: string): string {
    return unescaped(row.cells[this.at.get(heading) ?? -1] ?? "");
  }

  private columns(...headings: string[]): number[] {
    return headings.flatMap((heading) => this.at.get(heading) ?? []);
  }

  private used(): SheetResults["columns"] {
    const own = ["instance", "seed", "stage", "budget", "status", "group", "tasks", "machines"];
    return {
      value: [this.value],
      solver: this.columns("solver", "configuration"),
      parameters: this.parameters,
      ...Object.fromEntries(own.map((heading) => [heading, this.columns(heading)])),
      "held out": this.columns("held_out"),
      "lower bound": this.columns("lower_bound"),
      effort: this.columns("evaluations", "seconds").filter((column) => column !== this.value),
      direction: this.columns("objective_direction"),
      aggregate: this.columns("objective_aggregate"),
    };
  }

  private metric(known: MetricDirections): Metric {
    const { sheet, value, options } = this;
    const objective = this.at.get("value") ?? value;
    const equalsObjective = (column: number): boolean =>
      sheet.rows.every(({ cells }) => (cells[column] ?? "") === (cells[objective] ?? ""));
    const isObjective = equalsObjective(value);
    // The objective's name is that of the metric with the same values.
    const namesake = sheet.columns.slice(objective + 1).find(equalsObjective);
    const named = value === objective ? (namesake ?? value) : value;
    const name = sheet.headings[named]!;
    const stated = isObjective ? this.columns("objective_direction").flatMap((column) => sheet.distinct(column)) : [];
    if (stated.length > 1)
      throw sheet.error(
        `its sweeps have different objectives; keep one, as with ${sheet.whereOption(this.at.get("sweep")!)}`,
      );
    const directions = Object.entries({ ...COSTS, ...known });
    const declared =
      (stated[0] as Direction | undefined) ?? directions.find(([metric]) => this.at.get(metric) === named)?.[1];
    const written = this.columns("objective_aggregate").flatMap((column) => sheet.distinct(column));
    const aggregate = AGGREGATES.find((one) => written.join() === one);
    return { name, direction: directionOf(name, declared, statedDirection(options)), bounded: false, aggregate };
  }

  /** A deterministic solver runs with seed 1 alone, which shows only where another solver has other seeds. */
  private deterministicSolvers(rows: SheetRow[]): Set<string> {
    const solversOf = (some: SheetRow[]): Set<string> => new Set(some.map((row) => this.cell(row, "solver")));
    const seeded = solversOf(rows.filter((row) => this.cell(row, "seed") !== "1"));
    return new Set([...solversOf(rows)].filter((solver) => seeded.size > 0 && !seeded.has(solver)));
  }

  private stageOf(row: SheetRow): string {
    const stage = this.cell(row, "stage");
    if (stage === "search" || stage === "confirm") return stage;
    throw this.sheet.error(`received ${quote(stage)} under "stage"; expected search or confirm`, row);
  }

  private paramsOf(row: SheetRow): Params {
    const { sheet, parameters } = this;
    // A query leaves them in one column, as JSON.
    const whole = parameters.length === 1 ? parsed(this.cell(row, "params")) : undefined;
    if (typeof whole === "object" && whole !== null) return markedParams(whole as PlainParams);
    const pairs = parameters.flatMap((column) => {
      const cell = unescaped(row.cells[column] ?? "");
      const value = /^(true|false|null|[-\d.e+]+|\[.*\])$/i.test(cell) ? parsed(cell) : undefined;
      return cell === ""
        ? []
        : [[sheet.headings[column]!.replace(/^params\./, ""), value === undefined ? cell : value]];
    });
    return markedParams(Object.fromEntries(pairs));
  }

  private budgetOf(row: SheetRow): Budget {
    const written = this.cell(row, "budget");
    const { data } = budgetSchema.safeParse(parsed(written || "{}"));
    if (data) return data;
    throw this.sheet.error(`received ${quote(written)} under "budget"; expected JSON such as {"evaluations":100}`, row);
  }

  private instanceOf(row: SheetRow): Instance {
    const [name, heldOut] = [this.cell(row, "instance"), this.cell(row, "held_out") === "1"];
    if (name === "") throw this.sheet.error('nothing under "instance"; fill it in on every row', row);
    const bound = this.cell(row, "lower_bound");
    const key = `${name}\n${heldOut}\n${bound}`;
    if (!this.instances.has(key)) {
      const size = this.sheet.sizeAt(row, this.columns("tasks", "machines"));
      const lowerBound = this.number(row, "lower_bound") ?? null;
      this.instances.set(key, { name, group: this.cell(row, "group") || null, size, heldOut, lowerBound });
    }
    return this.instances.get(key)!;
  }

  private number(row: SheetRow, heading: string): number | undefined {
    const value = this.sheet.numberAt(row, this.at.get(heading) ?? -1);
    return Number.isNaN(value) ? undefined : value;
  }

  private seriesOf(configuration: Series["configuration"], rows: SheetRow[], sign: number): Series {
    const valuesOf = (heading: string): number[] => rows.flatMap((row) => this.number(row, heading) ?? []);
    const mean = (heading: string): number | null => {
      const values = valuesOf(heading);
      return values.length === 0 ? null : values.reduce((a, b) => a + b) / values.length;
    };
    const series = {
      configuration,
      costs: new Map(),
      evaluations: mean("evaluations"),
      seconds: mean("seconds"),
      typicalSeconds: typicalTime(valuesOf("seconds")),
    };
    const seen = new Map<string, SheetRow>();
    for (const row of rows.toSorted((a, b) => Number(this.cell(a, "seed")) - Number(this.cell(b, "seed")))) {
      const instance = this.instanceOf(row);
      const run = `${quote(configuration.name)} on ${quote(instance.name)} with seed ${this.cell(row, "seed")}`;
      const key = `${instance.name}\n${instance.heldOut}\n${this.cell(row, "seed")}`;
      if (seen.has(key)) throw this.sheet.repeated(run, seen.get(key)!, row, [this.value]);
      seen.set(key, row);
      noteEvaluations(instance, this.number(row, "evaluations") ?? 0);
      // As in a report, a trial without a number has failed, and one with a number counts whatever its status.
      addCost(series.costs, instance, this.sheet.costAt(row, this.value, sign) ?? Infinity);
    }
    return series;
  }
}

const unescaped = (cell: string): string => cell.replace(/^'(?=[-=+@＝＋－＠])/, "");

function parsed(text: string): unknown {
  try {
    return parseWithNumerals(text);
  } catch {
    return undefined;
  }
}
