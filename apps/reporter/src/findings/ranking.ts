import { type Budget, compareForRanking, LASTING_SHARE, type Params, roundForRanking } from "@sweeplab/core";
import { mean, midranks, square, standardDeviation } from "@sweeplab/stats";
import { type Instance, isFailure, type Metric, type Series, signOf } from "../results/results.ts";
import { averageCost, scoreOf } from "./score.ts";

export interface RankingRow {
  rank: number;
  name: string;
  solver: string;
  params: Params;
  budget: Budget;
  /** What the findings' `score` names. A gap is a fraction. All but a mean rank are null after a failure. */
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

/**
 * The ranking that core's ranking.ts defines, for any metric and any subset of instances.
 * `sampled` says that a strategy chose how many trials each series got.
 */
export function rank(series: readonly Series[], metric: Metric, sampled = false): Ranked[] {
  const score = scoreOf(metric);
  const costs = score === "mean rank" ? meanRanks(series) : series.map((one) => averageCost(one.costs, metric));
  const tallies = series.map(tally);
  const mostTrials = new Map<string, number>();
  for (const [at, { configuration }] of sampled ? series.entries() : []) {
    mostTrials.set(configuration.solver, Math.max(mostTrials.get(configuration.solver) ?? 0, tallies[at]!.trials));
  }
  return series
    .map((one, at) => {
      const { trials, failed, solved } = tallies[at]!;
      const lasted = Number(
        failed < trials && trials >= LASTING_SHARE * (mostTrials.get(one.configuration.solver) ?? 0),
      );
      return {
        one,
        at,
        trials,
        failed,
        solved,
        lasted,
        score: roundForRanking(Number(score === "mean gap") + costs[at]!),
      };
    })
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
        score: score === "mean rank" ? costs[at]! : failed > 0 ? null : signOf(metric) * costs[at]! + 0,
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

export function meanRanks(series: readonly Series[]): number[] {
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
