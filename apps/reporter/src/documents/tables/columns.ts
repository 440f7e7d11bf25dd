import type { Findings } from "../../findings/findings.ts";
import { significant } from "../../wording/numbers.ts";
import type { Column } from "../blocks.ts";

export const optional = <Value>(value: Value | null | undefined, write: (value: Value) => string): string | null =>
  value === null || value === undefined ? null : write(value);

export const numeric = <Row>(title: string, cell: Column<Row>["cell"]): Column<Row> => ({ title, numeric: true, cell });

/** The same decimals all down a column, enough to give its smallest value `digits` digits. */
export function aligned<Row>(
  title: string,
  rows: readonly Row[],
  read: (row: Row) => number | null,
  digits: number,
  unit = "",
): Column<Row> {
  const sizes = rows.map((row) => Math.abs(read(row) ?? 0)).filter((size) => size > 0);
  const decimals = Math.max(0, digits - 1 - Math.floor(Math.log10(Math.min(...sizes))));
  const isExtreme = decimals > 7 || Math.max(...sizes) >= 1e12;
  const write = (value: number): string => (isExtreme ? significant(value, digits) : value.toFixed(decimals));
  return numeric(title, (row) => optional(read(row), (value) => `${write(value)}${unit}`));
}

export function gapColumn<Row>(title: string, rows: readonly Row[], read: (row: Row) => number | null): Column<Row> {
  return aligned(title, rows, (row) => (read(row) === null ? null : 100 * read(row)!), 3, "%");
}

export function scoreColumn<Row>(
  { score }: Findings,
  rows: readonly Row[],
  read: (row: Row) => number | null,
): Column<Row> {
  if (score === "mean" || score === "geometric mean")
    return aligned(score === "mean" ? "Mean" : "Geometric mean", rows, read, 5);
  return score === "mean gap"
    ? gapColumn("Mean gap", rows, read)
    : numeric("Mean rank", (row) => optional(read(row), (rank) => rank.toFixed(2)));
}
