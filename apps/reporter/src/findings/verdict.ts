import { Random } from "@sweeplab/core";
import { topFrequencies } from "@sweeplab/stats";
import {
  type Configuration,
  groupBy,
  type Instance,
  type Results,
  restrictTo,
  signOf,
  sweptParameters,
} from "../results/results.ts";
import { answerOf } from "../wording/answer.ts";
import type { ConfirmedRow, Verdict } from "./findings.ts";
import { instanceMeans } from "./instance-means.ts";
import { type Measure, unitScores } from "./measure.ts";
import { type Ranked, type RankingRow, rank } from "./ranking.ts";
import { isHeldOut, type Standing } from "./standing.ts";

/** Rows further down hardly ever reach the top when resampled. */
const RESAMPLED_ROWS = 100;

export function verdictOf(standing: Standing, results: Results, measure: Measure): Verdict {
  const { search, basis, comparison } = standing;
  const frequencies = basis === "shortlist" ? topThreeFrequencies(search, results, measure) : new Map<Ranked, number>();
  const verdict = {
    budget: search[0]?.row.budget ?? {},
    ...outcomeOf(standing),
    basis,
    ranking: search.map((ranked) =>
      frequencies.has(ranked) ? { ...ranked.row, topThree: frequencies.get(ranked)! } : ranked.row,
    ),
    confirmed: confirmedRows(standing, results),
    byInstance: instanceMeans(standing.contenders, results.metric),
    tuned: results.sampled ? tunedOf(standing) : [],
    comparison,
  };
  return { answer: answerOf(verdict, standing.contenders[0]?.row, results), ...verdict };
}

export function outcomeOf({ contenders, comparison }: Standing): Pick<Verdict, "best" | "winner"> {
  const row = contenders[0]?.row;
  if (!row || row.failed === row.trials) return { best: null, winner: null };
  const { name, solver, params } = row;
  const own = comparison.pairs.filter(({ a }) => a === name);
  return {
    best: { name, solver, params },
    winner: own.length > 0 && own.every(({ better }) => better === name) ? name : null,
  };
}

function tunedOf({ search, confirm }: Standing): Verdict["tuned"] {
  const rows = [...confirm, ...search].map(({ row }) => row);
  return [...groupBy(rows, ({ solver }) => solver)].flatMap(([solver, own]) => {
    const best = own.find(({ failed, trials }) => failed < trials);
    return best && sweptParameters(own.map(({ params }) => params)).length > 0 ? { solver, params: best.params } : [];
  });
}

function topThreeFrequencies(search: readonly Ranked[], { metric }: Results, measure: Measure): Map<Ranked, number> {
  const instances = [...search[0]!.series.costs.keys()];
  const rows = search
    .slice(0, RESAMPLED_ROWS)
    .filter(({ series, row }) => row.failed === 0 && instances.every((instance) => series.costs.has(instance)));
  const { scores } = unitScores(
    rows.map(({ series }) => series),
    instances,
    measure,
  );
  if (rows.length <= 3 || scores[0]!.length < 2) return new Map();
  const random = Random.of("top three");
  const costs = scores.map((row) => row.map((score) => signOf(metric) * score));
  return new Map(topFrequencies(costs, 3, () => random.float()).map((share, index) => [rows[index]!, share]));
}

function confirmedRows({ search, confirm }: Standing, results: Results): ConfirmedRow[] {
  const figureOf = (row: RankingRow): number | null => (results.metric.bounded ? row.score : row.mean);
  const figures = (ranked: readonly Ranked[]): Map<Configuration, number | null> =>
    new Map(ranked.map(({ series, row }) => [series.configuration, figureOf(row)]));
  const figuresOn = (isChosen: (instance: Instance) => boolean): Map<Configuration, number | null> =>
    figures(rank(restrictTo(results.confirm, isChosen), results.metric));
  const [optimistic, fresh, heldOut] = [figures(search), figuresOn((one) => !one.heldOut), figuresOn(isHeldOut)];
  return confirm.map(({ series: { configuration }, row }) => ({
    ...row,
    optimistic: optimistic.get(configuration) ?? null,
    freshSeeds: fresh.get(configuration) ?? null,
    heldOut: heldOut.get(configuration) ?? null,
  }));
}
