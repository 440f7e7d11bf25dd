// What an ablation averages over instances.
import type { Direction } from "@sweeplab/core";
import type { Findings } from "@sweeplab/reporter";
import { mean, midranks } from "@sweeplab/stats";
import type { Average, Table } from "./gains.ts";

/** A path's tables as they are averaged; null for a configuration with a failed trial. */
export interface Measured {
  average: Average;
  tables: (Table | null)[];
}

const hasRatios = (table: Table): boolean => table.every((row) => mean(row) > 0);

/**
 * Follows `score` where the user or the problem chose it. Otherwise instances of unlike scale must weigh alike: by
 * ratios, as in reports, or else by each one's range. Ranks would give a small step the same share as a large one.
 */
export function measurePath(
  tables: (Table | null)[],
  score: Findings["score"] | undefined,
  direction: Direction,
): Measured {
  const known = tables.filter((table) => table !== null);
  const average = score ?? (known.every(hasRatios) ? "geometric mean" : "mean scaled");
  if ((average !== "mean rank" && average !== "mean scaled") || known.length === 0) return { average, tables };
  const byInstance = known[0]!.map((_, instance) => {
    const rows = known.map((table) => table[instance]!);
    return average === "mean rank" ? ranked(rows, direction) : scaled(rows);
  });
  return { average, tables: tables.map((table) => table && byInstance.map((rows) => rows[known.indexOf(table)]!)) };
}

/** The rank of each row's mean, from 1 for the best. */
const ranked = (rows: number[][], direction: Direction): number[][] =>
  midranks(rows.map((row) => (direction === "maximize" ? -mean(row) : mean(row)))).map((rank) => [rank]);

/** From 0 for the lowest trial to 1 for the highest. */
function scaled(rows: number[][]): number[][] {
  const values = rows.flat();
  const low = values.reduce((a, b) => Math.min(a, b));
  const range = values.reduce((a, b) => Math.max(a, b)) - low;
  return rows.map((row) => row.map((value) => (range === 0 ? 0 : (value - low) / range)));
}
