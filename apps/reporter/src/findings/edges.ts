import { type Parameter, plainValue } from "@sweeplab/core";
import { areTied, median, sorted } from "@sweeplab/stats";
import type { Series } from "../results/results.ts";

/** A best value at an end of its swept range, beyond which better ones may lie. */
export interface Edge {
  parameter: string;
  value: number;
  side: "lowest" | "highest";
}

/** A sampled value is on the edge when it lies in this outer share of the range. */
const EDGE_SHARE = 0.03;

/** `series` are one solver's configurations, best first, and `means` their mean measures. */
export function edgeOf(
  parameter: string,
  series: readonly Series[],
  means: readonly number[],
  sampled: boolean,
): Edge[] {
  const values = series.map(({ configuration }) => plainValue(configuration.params[parameter]));
  const [value] = values;
  const tried = sorted([...new Set(values)].filter((one) => typeof one === "number"));
  // With two values, either is an edge; and a best that ties with another value points nowhere.
  const isTied = values.some((other, index) => other !== value && areTied(means[index]!, means[0]!));
  if (typeof value !== "number" || !Number.isFinite(means[0]) || tried.length < 3 || isTied) return [];

  const [lowest, highest, middle] = [tried[0]!, tried.at(-1)!, median(tried)];
  const isLogScale =
    lowest > 0 && Math.abs(middle - Math.sqrt(lowest * highest)) < Math.abs(middle - (lowest + highest) / 2);
  const place = isLogScale ? Math.log : Number;
  const reach = sampled ? EDGE_SHARE * (place(highest) - place(lowest)) : 0;
  const isNear = (a: number, b: number): boolean => Math.abs(place(a) - place(b)) <= reach;
  const side = isNear(value, lowest) ? "lowest" : "highest";
  const end = { lowest, highest }[side];
  const limit = legalRange(series[0]!.configuration.declared?.[parameter])[side];
  return isNear(value, end) && !isNear(end, limit) ? [{ parameter, value, side }] : [];
}

function legalRange(declared: Parameter | undefined): Record<Edge["side"], number> {
  if (!declared) return { lowest: -Infinity, highest: Infinity };
  if (declared.type === "choice") {
    const numbers = declared.choices.filter((choice) => typeof choice === "number");
    return { lowest: Math.min(...numbers), highest: Math.max(...numbers) };
  }
  const { type, min = -Infinity, above = -Infinity, max = Infinity } = declared;
  return { lowest: Math.max(min, type === "integer" ? Math.floor(above) + 1 : above), highest: max };
}
