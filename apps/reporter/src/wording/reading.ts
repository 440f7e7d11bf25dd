import type { SheetReading } from "../findings/findings.ts";
import type { Metric } from "../results/results.ts";
import { counted, listed } from "./numbers.ts";

const MAX_NAMES = 30;

export const ASSUMED_DIRECTION =
  "The table names no measure, so lower is assumed to be better; if not, add --maximize.";

/** Says which columns of a file were taken as what. */
export function describeReading(reading: Omit<SheetReading, "text">, { name, direction }: Metric): string {
  const { columns, across, ignored, where, rows } = reading;
  const { value = [], ...others } = columns;
  const quoted = (headings: string[]): string =>
    listed(
      headings.map((heading) => `"${heading}"`),
      MAX_NAMES,
    );
  const parts = [
    `${quoted(value)} as the results${across ? `, one per ${across === "seed" ? "run" : across}` : ""}`,
    ...Object.entries(others).map(([role, headings]) => `${quoted(headings)} as ${role}`),
  ];
  const areRowsRuns = across !== "solver" || "seed" in columns;
  return [
    `Read ${counted(rows, "row")}${where.length > 0 ? ` where ${listed(where, MAX_NAMES)}` : ""}, taking ${parts.join("; ")}.`,
    !("instance" in columns || across === "instance") &&
      (areRowsRuns ? "No column names the instance." : "Each row is an instance."),
    ignored.length > 0 && `Not used: ${quoted(ignored)}.`,
    `${direction === "maximize" ? "Higher" : "Lower"} ${name} is better.`,
  ]
    .filter(Boolean)
    .join(" ");
}
