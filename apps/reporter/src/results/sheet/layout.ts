import { counted, listed } from "../../wording/numbers.ts";
import { BY_PRODUCT, FOLD_SCORE, plain, ROLES, ROW_NUMBER, SECOND_CHOICES } from "./headings.ts";
import type { SheetOptions } from "./options.ts";
import { isStatus, type Sheet } from "./sheet.ts";
import { refuseDoubtfulSolvers } from "./solver-columns.ts";

export type Role = keyof typeof ROLES;

/** Where a sheet keeps what. */
export interface Layout {
  /** The columns in each role, with the results under `value`. Several name a solver, instance or seed together. */
  columns: Record<Role, number[]>;
  /** What the headings of the results name; undefined where a row has one result. */
  across: "solver" | "instance" | "seed" | undefined;
  /** The columns with no role that the user has not spoken for. */
  unused: number[];
}

/** Options come first, then headings. What neither makes clear is an input error that names the options to give. */
export function layoutOf(sheet: Sheet, options: SheetOptions): Layout {
  const reader = new LayoutReader(sheet, options);
  const across = reader.read();
  return { columns: reader.columns, across, unused: reader.free };
}

class LayoutReader {
  readonly columns = Object.fromEntries(Object.keys(ROLES).map((role) => [role, [] as number[]])) as Layout["columns"];
  free: number[];

  constructor(
    private readonly sheet: Sheet,
    private readonly options: SheetOptions,
  ) {
    const ignored = sheet.findAll(options.ignore) ?? [];
    this.free = sheet.columns.filter((column) => !ignored.includes(column));
  }

  read(): Layout["across"] {
    const { sheet, options, columns } = this;
    for (const role of ["solver", "instance", "seed"] as const) this.take(role, sheet.findAll(options[role]) ?? []);
    this.take("value", sheet.findAll(options.columns) ?? []);
    const folds = this.headed(FOLD_SCORE);
    if (folds.length > 0 && options.columns === undefined && options.metric === undefined) {
      this.take("value", folds);
      this.take("solver", this.headed(/^params$/));
      if (columns.solver.length === 0)
        throw sheet.error("no column is named params; name the candidates with --solver");
      this.take("instance", this.headed(ROLES.instance));
      return "seed";
    }

    this.takeInstanceAndSeed();
    this.take("solver", this.solverColumns());
    if (options.columns !== undefined && columns.solver.length > 0) {
      return columns.instance.length > 0 ? "seed" : "instance";
    }
    for (const role of ["group", "tasks", "machines"] as const) this.take(role, this.headed(ROLES[role]).slice(0, 1));
    if (columns.solver.length > 0) this.readRowPerRun();
    else this.readColumnPerSolver();
    return columns.solver.length > 0 ? undefined : "solver";
  }

  /** Gives a role its columns, unless it has some. */
  private take(role: Role, chosen: number[]): void {
    if (this.columns[role].length > 0) return;
    const taken = chosen.find((column, index) => !this.free.includes(column) || chosen.indexOf(column) < index);
    if (taken !== undefined) throw this.sheet.error(`${this.sheet.describe(taken)} is given two uses; keep one`);
    this.columns[role] = chosen;
    this.free = this.free.filter((column) => !chosen.includes(column));
  }

  private headed(pattern: RegExp): number[] {
    return this.sheet.matching(pattern, this.free);
  }

  private takeInstanceAndSeed(): void {
    // Once the first tells every row apart, another such heading may be a solver's name, as "benchmark" can be.
    const headed = this.headed(ROLES.instance);
    const isEnough = headed.length > 1 && this.sheet.distinct(headed[0]!).length === this.sheet.rows.length;
    this.take("instance", isEnough ? headed.slice(0, 1) : headed);
    this.take("seed", this.headed(ROLES.seed));
    const others = this.headed(SECOND_CHOICES.instance);
    const names = others.filter((column) => this.sheet.hasNames(column));
    this.take("instance", [...names, ...others].slice(0, 1));
  }

  /** Under a heading such as "heuristic", numbers are the results of a solver with that name, unless a value follows. */
  private solverColumns(): number[] {
    const { sheet, options } = this;
    const hasValue = options.columns === undefined && this.metricColumn().length > 0;
    const holdsNames = (column: number): boolean => hasValue || sheet.hasNames(column);
    const [first, second] = [ROLES.solver, SECOND_CHOICES.solver].map((role) => this.headed(role).filter(holdsNames));
    return first!.length > 0 ? first! : second!;
  }

  private metricColumn(): number[] {
    const { metric } = this.options;
    if (metric === undefined) return this.headed(ROLES.value);
    return this.free.filter((column) => plain(this.sheet.nameOf(column)) === plain(metric));
  }

  private readRowPerRun(): void {
    const { sheet, options, columns } = this;
    const [id] = options.instance === undefined ? sheet.matching(ROW_NUMBER, columns.instance) : [];
    // An id that no two solvers share numbers the rows, not the instances.
    if (id !== undefined && sheet.distinct(id).length === sheet.rows.length) columns.instance = [];
    this.take("value", sheet.findAll(options.metric) ?? []);
    const states = this.headed(/^state$/).filter((column) => sheet.distinct(column).every(isStatus));
    this.take("status", [...this.headed(ROLES.status), ...states].slice(0, 1));
    this.take(
      "metric",
      this.headed(ROLES.metric)
        .filter((column) => sheet.distinct(column).length === 1)
        .slice(0, 1),
    );
    if (options.metric === undefined) this.take("value", [this.onlyResults()]);

    // Without this, the results of different instances would pass for runs on one.
    const harmless = this.headed(BY_PRODUCT);
    const isLabel = (at: number): boolean =>
      !harmless.includes(at) && sheet.isText(at) && sheet.distinct(at).length > 1;
    const label = this.columns.instance.length > 0 ? undefined : this.free.find(isLabel);
    if (label === undefined) return;
    const advice = `write --instance ${sheet.option([label])} if it holds them, or else name it under --solver or --ignore`;
    throw sheet.error(`no column is named instance, and ${sheet.describe(label)} has no clear use; ${advice}`);
  }

  private onlyResults(): number {
    const { sheet } = this;
    const named = this.headed(ROLES.value);
    const candidates = named.length > 0 ? named : this.numberColumns();
    if (candidates.length === 1) return candidates[0]!;
    if (candidates.length === 0) throw sheet.error("no column holds numbers; name the results with --metric");
    const each = this.columns.instance.length > 0 ? "a run" : "an instance";
    const advice = `choose it with --metric or, if each is ${each}, write --columns ${sheet.option(candidates)}`;
    throw sheet.error(`${listed(candidates.map(sheet.describe))} could each hold the results; ${advice}`);
  }

  private readColumnPerSolver(): void {
    const { sheet, options, columns } = this;
    if (options.columns === undefined) this.refuseRowPerRun();
    if (columns.instance.length === 0) this.findUnheadedInstances();
    if (options.columns === undefined) {
      this.take("value", this.numberColumns());
      refuseDoubtfulSolvers(sheet, columns, options);
    }
    const { headings } = sheet;
    const unnamed = columns.value.find((column) => headings[column] === "");
    if (unnamed !== undefined) throw sheet.error(`column ${unnamed + 1} has no heading; name its solver`);
    const names = columns.value.map((column) => headings[column]!);
    const repeated = columns.value.find((column, index) => names.indexOf(headings[column]!) < index);
    if (repeated !== undefined) throw sheet.error(`two columns are named ${sheet.describe(repeated)}; rename one`);
    if (names.length < 2) {
      const advice = "give one per solver, or name the column that holds the solvers with --solver";
      throw sheet.error(`found ${counted(names.length, "column")} of numbers; ${advice}`);
    }
  }

  /** The free columns that could hold results. An unnamed first one numbers the rows, as pandas writes it. */
  private numberColumns(): number[] {
    const { sheet } = this;
    const numbering = this.headed(ROW_NUMBER).filter((column) => column === 0 || sheet.headings[column] !== "");
    return this.free.filter((at) => !numbering.includes(at) && !sheet.isText(at));
  }

  /** As in Optuna's trials_dataframe, where the columns beside the value are parameters. */
  private refuseRowPerRun(): void {
    const { sheet } = this;
    const parameters = this.free.filter((column) => /^params?[_.]/i.test(sheet.headings[column]!));
    const [value] = [...this.metricColumn(), ...parameters];
    if (value === undefined) return;
    const solver = parameters.length > 0 ? sheet.option(parameters) : "COLUMN";
    const advice = `write --solver ${solver} to compare the rows, or list a column per solver with --columns`;
    throw sheet.error(`${sheet.describe(value)} suggests a row per run, but no column names the solver; ${advice}`);
  }

  /** With no heading to go by, only the first column can name the instances. */
  private findUnheadedInstances(): void {
    const { sheet, options, columns } = this;
    const hasSeeds = columns.seed.length > 0;
    if (!hasSeeds && [...columns.tasks, ...columns.machines].includes(0)) columns.instance = [0];
    if (this.free[0] !== 0) return;
    if (sheet.hasNames(0)) this.take("instance", [0]);
    else if (this.headed(ROW_NUMBER)[0] === 0) {
      // Behind pandas' row numbers, a column of names says more.
      if (this.free[1] === 1 && sheet.isText(1) && sheet.hasNames(1)) this.take("instance", [1]);
      else if (!hasSeeds) this.take("instance", [0]);
    } else if (options.columns === undefined && sheet.distinct(0).every((cell) => /^\d+$/.test(cell))) {
      const advice = `write --instance ${sheet.option([0])}, or list the solvers with --columns`;
      throw sheet.error(`${sheet.describe(0)} could be a solver or the instances' numbers; ${advice}`);
    }
  }
}
