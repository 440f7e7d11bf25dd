import { InputError } from "@sweeplab/core";
import { mean } from "@sweeplab/stats";
import { type Instance, isFailure, type Metric, type Results, type Series, signOf } from "../results/results.ts";
import { significant } from "../wording/numbers.ts";

/** What configurations are ranked by. */
export type Score = "mean gap" | "mean rank" | "mean" | "geometric mean";

const SCORES = { rank: "mean rank", mean: "mean", geomean: "geometric mean" } as const;

export const scoreOf = ({ aggregate, bounded }: Metric): Score =>
  aggregate ? SCORES[aggregate] : bounded ? "mean gap" : "mean rank";

/** The average that stands for a configuration in words and tables. A rank says too little for that. */
export type Average = Exclude<Score, "mean rank">;

export const averageFor = (score: Score): Average => (score === "mean rank" ? "mean" : score);

export const gapOf = (value: number, { lowerBound }: Instance): number =>
  value === lowerBound ? 0 : value / lowerBound! - 1;

/** What a mean cost on one instance adds to an average. It rises with the cost. */
export function termOf(cost: number, instance: Instance, average: Average): number {
  if (average === "mean gap") return gapOf(cost, instance);
  return average === "mean" ? cost : Math.sign(cost) * Math.log(Math.abs(cost));
}

/** A series' average as a cost. It is over the trials that succeeded, which orders those that failed equally often. */
export function averageCost(costs: Iterable<readonly [Instance, readonly number[]]>, metric: Metric): number {
  const average = averageFor(scoreOf(metric));
  const terms: number[] = [];
  for (const [instance, cell] of costs) {
    const term = termOf(mean(cell.some(isFailure) ? cell.filter((cost) => !isFailure(cost)) : cell), instance, average);
    if (Number.isFinite(term)) terms.push(term);
  }
  if (terms.length === 0) return Infinity;
  return average === "geometric mean" ? signOf(metric) * Math.exp(signOf(metric) * mean(terms)) : mean(terms);
}

/** A series' average in the metric's own sign, on some of its instances; null after a failure there, or on none. */
export function averageOn({ costs }: Series, instances: readonly Instance[], metric: Metric): number | null {
  const cells = instances.map((instance) => [instance, costs.get(instance)!] as const);
  if (cells.length === 0 || cells.some(([, cell]) => cell.some(isFailure))) return null;
  return signOf(metric) * averageCost(cells, metric) + 0;
}

/** A geometric mean needs a mean above zero on each instance. */
export function checkAggregate({ metric, search, confirm }: Results): void {
  if (metric.aggregate !== "geomean") return;
  for (const { configuration, costs } of [...search, ...confirm]) {
    for (const [instance, cell] of costs) {
      const value = signOf(metric) * mean(cell.filter((cost) => !isFailure(cost)));
      if (!(value <= 0)) continue;
      throw new InputError(
        `aggregate geomean needs values above zero, but ${configuration.name} has a mean ${metric.name} of ${significant(value)} on ${instance.name}; use mean or rank, for which the results are kept`,
      );
    }
  }
}
