import type { Findings } from "../../findings/findings.ts";
import { significant } from "../../wording/numbers.ts";
import type { Column } from "../pieces.ts";

export const optional = <Value>(value: Value | null | undefined, write: (value: Value) => string): string | null =>
  value === null || value === undefined ? null : write(value);

export const numeric = <Row>(title: string, cell: Column<Row>["cell"]): Column<Row> => ({ title, numeric: true, cell });

/** Writes numbers with the same decimals, enough to give the smallest of `values` `digits` digits. */
export function alignedWriter(values: readonly (number | null)[], digits: number): (value: number) => string {
  const sizes = values.map((value) => Math.abs(value ?? 0)).filter((size) => size > 0);
  const decimals = Math.max(0, digits - 1 - Math.floor(Math.log10(Math.min(...sizes))));
  const isExtreme = decimals > 7 || Math.max(...sizes) >= 1e12;
  return (value) => (isExtreme ? significant(value, digits) : value.toFixed(decimals));
}

/** The same decimals all down a column. */
export function aligned<Row>(
  title: string,
  rows: readonly Row[],
  read: (row: Row) => number | null,
  digits: number,
  unit = "",
): Column<Row> {
  const write = alignedWriter(rows.map(read), digits);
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
