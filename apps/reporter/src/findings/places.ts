import { groupBy } from "@sweeplab/core";
import { mean, midranks } from "@sweeplab/stats";
import { isFailure, type Series } from "../results/results.ts";
import type { Measure } from "./measure.ts";

/** What figures show after a race that no model describes. It needs no scale that instances share. */
export const PLACE: Pick<Measure, "label" | "direction"> = { label: "percentile on instance", direction: "minimize" };

/**
 * Each series' mean place among the successful results on the instances that it ran, from near 0 for the best to near
 * 100 for the worst. NaN where it met no other.
 */
export function meanPlaces(series: readonly Series[]): number[] {
  const results = series.flatMap(({ costs }, index) =>
    Array.from(costs, ([instance, cell]) => ({ index, instance, cost: mean(cell) })),
  );
  const places = series.map((): number[] => []);
  const sound = results.filter(({ cost }) => !isFailure(cost));
  for (const rivals of groupBy(sound, ({ instance }) => instance).values()) {
    if (rivals.length < 2) continue;
    const costs = rivals.map(({ cost }) => cost);
    const ranks = midranks(costs, (a, b) => a === b);
    for (const [at, { index }] of rivals.entries()) places[index]!.push((100 * (ranks[at]! - 0.5)) / rivals.length);
  }
  return places.map(mean);
}
