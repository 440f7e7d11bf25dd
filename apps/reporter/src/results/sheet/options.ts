import type { DirectionChoice } from "../direction.ts";

/** One column or several, each by its heading or by its number from 1. */
export type ColumnNames = string | readonly string[];

/** A direction is needed unless the measure's name gives it. Where the table names no measure, lower is better. */
export interface SheetOptions extends DirectionChoice {
  /** The column of results where a row is a run, and otherwise just their name. */
  metric?: string | undefined;
  /** The columns that together name a solver. */
  solver?: ColumnNames | undefined;
  /** The columns that together name an instance. */
  instance?: ColumnNames | undefined;
  /** The columns that together name a run. */
  seed?: ColumnNames | undefined;
  /** Several columns of results: one per solver; if rows name the solver, per instance; if they name both, per run. */
  columns?: ColumnNames | undefined;
  /** Columns to leave out. */
  ignore?: ColumnNames | undefined;
  /** Keeps only some rows: "COLUMN=VALUE" or "COLUMN!=VALUE". Several values for one column keep any of them. */
  where?: string | readonly string[] | undefined;
}
