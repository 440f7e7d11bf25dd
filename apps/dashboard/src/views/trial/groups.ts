import type { TrialRow } from "@sweeplab/server/client";
import { cellOf, keysIn } from "./cells.ts";

const SETTING = ["instance", "group", "seed", "budget", "stage", "position"];
const EFFORT = ["steps", "evaluations", "iterations", "seconds", "stopped", "worker"];

/** Any other number in a row is a metric that the problem scores. */
const NOT_METRICS = new Set([...SETTING, ...EFFORT, "trial", "value", "revision", "held_out", "tasks", "machines"]);

const scoredIn = (row: TrialRow): string[] =>
  Object.keys(row).filter((key) => typeof row[key] === "number" && !NOT_METRICS.has(key));

/** The keys for which any of the trials has a value, under their headings. */
export function groupsOf(
  rows: readonly TrialRow[],
): Record<"Result" | "Configuration" | "Setting" | "Effort", string[]> {
  const given = (keysOf: (row: TrialRow) => string[]): string[] => [
    ...new Set(rows.flatMap((row) => keysOf(row).filter((key) => cellOf(row, key) !== undefined))),
  ];
  return {
    Result: given((row) => ["value", ...(row.status === "ok" ? scoredIn(row) : []), ...keysIn(row, "metrics")]),
    Configuration: given((row) => ["solver", ...keysIn(row, "params")]),
    Setting: given((row) => [...SETTING, ...keysIn(row, "features")]),
    Effort: given(() => EFFORT),
  };
}
