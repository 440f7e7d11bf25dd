import { type Budget, describeBudget } from "@sweeplab/core";
import type { Figure } from "../figures/figure.ts";
import type { TrialSet } from "../figures/trial-set.ts";

export interface Table {
  kind: "table";
  caption: string;
  columns: { title: string; numeric: boolean }[];
  /** `best` has the positions of the cells that hold the best value of their row. `behind` has a cell's trials, by its position. */
  rows: { cells: string[]; strong: boolean; best: number[]; behind?: Record<number, TrialSet | undefined> }[];
}

/** What every format lays out. All text is plain, and each format escapes it. */
export type Piece =
  | { kind: "heading"; text: string }
  | { kind: "paragraph"; text: string; role?: "lead" | "note" }
  | { kind: "list"; items: string[]; role?: "caveats" }
  | { kind: "code"; text: string }
  | { kind: "figure"; figure: Figure }
  | Table;

export interface Document {
  title: string;
  pieces: Piece[];
}

export const section = (text: string, pieces: Piece[]): Piece[] =>
  pieces.length === 0 ? [] : [{ kind: "heading", text }, ...pieces];

export const list = (items: string[], role?: "caveats"): Piece[] =>
  items.length === 0 ? [] : [{ kind: "list", items, ...(role && { role }) }];

/** A lead paragraph, and then a list of its details. */
export const answerPieces = ([lead, ...details]: string[]): Piece[] => [
  { kind: "paragraph", text: lead!, role: "lead" },
  ...list(details),
];

/** Says which budget an answer is for, if there are several. */
export function largestBudgetNote({ budget, smallerBudgets }: { budget: Budget; smallerBudgets: unknown[] }): Piece[] {
  const text = `With ${describeBudget(budget)}, the largest of ${smallerBudgets.length + 1} budgets:`;
  return smallerBudgets.length > 0 ? [{ kind: "paragraph", text, role: "note" }] : [];
}

export interface Column<Row> {
  title: string;
  numeric?: boolean;
  /** Null for nothing to show. */
  cell(row: Row): string | null;
  isBest?(row: Row): boolean;
  behind?(row: Row): TrialSet | undefined;
}

/** A column with nothing to show in any row is left out. */
export function tableOf<Row>(
  caption: string,
  rows: readonly Row[],
  wanted: readonly (Column<Row> | false)[],
  isStrong: (row: Row) => boolean = () => false,
): Table[] {
  const columns = wanted
    .filter((column) => column !== false)
    .filter(({ cell }) => rows.some((row) => cell(row) !== null));
  if (columns.length === 0) return [];
  return [
    {
      kind: "table",
      caption,
      columns: columns.map(({ title, numeric = false }) => ({ title, numeric })),
      rows: rows.map((row) => ({
        cells: columns.map(({ cell }) => cell(row) ?? "–"),
        strong: isStrong(row),
        best: columns.flatMap(({ isBest }, at) => (isBest?.(row) ? at : [])),
        behind: Object.fromEntries(columns.flatMap(({ behind }, at) => (behind ? [[at, behind(row)]] : []))),
      })),
    },
  ];
}

/** As few parts as hold at most `most` items each, of about equal length. */
export function evenParts<Item>(items: readonly Item[], most: number): Item[][] {
  const count = Math.ceil(items.length / most);
  const startOf = (part: number): number => Math.ceil((part * items.length) / count);
  return Array.from({ length: count }, (_, part) => items.slice(startOf(part), startOf(part + 1)));
}
