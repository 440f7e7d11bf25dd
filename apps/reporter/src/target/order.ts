import type { Effort, TargetClock } from "./effort.ts";
import type { TargetRow } from "./findings.ts";

/** The rows that count on a clock: by their median effort, and then by how many runs reach the target. */
export function quickestFirst(rows: readonly TargetRow[], clock: TargetClock): TargetRow[] {
  const medianOf = (row: TargetRow): number => row[clock]!.median?.most ?? Infinity;
  return rows
    .filter((row) => row[clock] !== null)
    .sort((a, b) => medianOf(a) - medianOf(b) || b.reached / b.runs - a.reached / a.runs);
}

/** Whether one effort is the lower wherever in their ranges the two lie. Null is a target that was not reached. */
export const isSurelyLess = (a: Effort | null, b: Effort | null): boolean =>
  a !== null && (b === null || a.most < b.least);

/** The position of the effort that is surely less than all the others, if there is one. */
export function soleLeast(efforts: readonly (Effort | null)[]): number | undefined {
  const at = efforts.findIndex((own, index) => efforts.every((other, to) => to === index || isSurelyLess(own, other)));
  return efforts.length > 1 && at >= 0 ? at : undefined;
}
