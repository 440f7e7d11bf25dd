import { type Budget, compareForRanking, type Params, roundForRanking } from "@sweeplab/core";
import { mean, midranks, square, standardDeviation } from "@sweeplab/stats";
import { type Instance, isFailure, type Metric, type Series, signOf } from "../results/results.ts";

export interface RankingRow {
  rank: number;
  name: string;
  solver: string;
  params: Params;
  budget: Budget;
  /** The mean gap as a fraction (null after a failure), or the mean rank over instances. */
  score: number | null;
  /** Of the metric, each instance weighing the same; null after a failure. */
  mean: number | null;
  /** Between seeds, pooled over instances. */
  sd: number | null;
  instances: number;
  trials: number;
  failed: number;
  evaluations: number | null;
  seconds: number | null;
}

export interface Ranked {
  series: Series;
  row: RankingRow;
}

export const gapOf = (value: number, { lowerBound }: Instance): number =>
  value === lowerBound ? 0 : value / lowerBound! - 1;

/** The ranking that core's ranking.ts defines, for any metric and any subset of instances. */
export function rank(series: readonly Series[], metric: Metric): Ranked[] {
  const scores = metric.bounded ? series.map(meanGap) : meanRanks(series);
  return series
    .map((one, at) => ({ ...tally(one), one, at, score: roundForRanking(Number(metric.bounded) + scores[at]!) }))
    .sort(compareForRanking)
    .map(({ one, at, trials, failed }, index) => {
      const { name, solver, params, budget } = one.configuration;
      const cells = [...one.costs.values()];
      const spreads = cells.filter(({ length }) => length > 1).map((costs) => square(standardDeviation(costs)));
      const row: RankingRow = {
        rank: index + 1,
        name,
        solver,
        params,
        budget,
        score: failed > 0 && metric.bounded ? null : scores[at]!,
        mean: failed > 0 ? null : signOf(metric) * mean(cells.map(mean)) + 0,
        sd: failed > 0 || spreads.length === 0 ? null : Math.sqrt(mean(spreads)),
        instances: cells.length,
        trials,
        failed,
        evaluations: one.evaluations,
        seconds: one.seconds,
      };
      return { series: one, row };
    });
}

function tally(one: Series): Record<"trials" | "failed" | "solved", number> {
  let [trials, failed, solved] = [0, 0, 0];
  for (const cell of one.costs.values()) {
    const before = failed;
    for (let seed = 0; seed < cell.length; seed++) if (isFailure(cell[seed]!)) failed++;
    trials += cell.length;
    if (failed === before) solved++;
  }
  return { trials, failed, solved };
}

/** Over the trials that succeeded, which orders configurations that failed equally often. */
function meanGap({ costs }: Series): number {
  const gaps: number[] = [];
  for (const [instance, cell] of costs) {
    const gap = gapOf(mean(cell.some(isFailure) ? cell.filter((cost) => !isFailure(cost)) : cell), instance);
    if (Number.isFinite(gap)) gaps.push(gap);
  }
  return gaps.length === 0 ? Infinity : mean(gaps);
}

function meanRanks(series: readonly Series[]): number[] {
  const rivalsOn = new Map<Instance, { indexes: number[]; means: number[] }>();
  for (const [index, { costs }] of series.entries()) {
    for (const [instance, cell] of costs) {
      if (!rivalsOn.has(instance)) rivalsOn.set(instance, { indexes: [], means: [] });
      const { indexes, means } = rivalsOn.get(instance)!;
      indexes.push(index);
      means.push(roundForRanking(mean(cell)));
    }
  }
  const totals = series.map(() => 0);
  for (const { indexes, means } of rivalsOn.values()) {
    const ranks = midranks(means, (a, b) => a === b);
    for (const [place, index] of indexes.entries()) totals[index]! += ranks[place]!;
  }
  return totals.map((total, index) => total / series[index]!.costs.size);
}
