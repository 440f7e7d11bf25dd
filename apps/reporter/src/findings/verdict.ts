import { groupBy, Random } from "@sweeplab/core";
import { midranks, topFrequencies } from "@sweeplab/stats";
import { isConfirmedByGroup, type Metric, type Results, signOf, sweptParameters } from "../results/results.ts";
import { answerOf } from "../wording/answer.ts";
import type { ConfirmedRow, Verdict } from "./findings.ts";
import { instanceMeans } from "./instance-means.ts";
import { type Measure, unitScores } from "./measure.ts";
import type { Ranked } from "./ranking.ts";
import { averageFor, averageOn, scoreOf, termOf } from "./score.ts";
import { isConfirmed, isHeldOut, type Standing } from "./standing.ts";

/** Rows further down hardly ever reach the top when resampled. */
const RESAMPLED_ROWS = 100;

export function verdictOf(
  standing: Standing,
  results: Results,
  measure: Measure,
  effort: Verdict["unequalEffort"],
): Verdict {
  const { search, basis, comparison, disagreement, failedConfirmation } = standing;
  const frequencies = basis === "shortlist" ? topThreeFrequencies(search, results, measure) : new Map<Ranked, number>();
  const verdict = {
    budget: search[0]?.row.budget ?? {},
    ...outcomeOf(standing),
    disagreement,
    failedConfirmation,
    unequalEffort: effort,
    basis,
    ranking: search.map((ranked) =>
      frequencies.has(ranked) ? { ...ranked.row, topThree: frequencies.get(ranked)! } : ranked.row,
    ),
    confirmed: isConfirmedByGroup(results) || hasNothingFresh(results) ? [] : confirmedRows(standing, results),
    byInstance: instanceMeans(standing.contenders, results.metric),
    tuned: results.sampled ? tunedOf(standing) : [],
    comparison,
  };
  return { answer: answerOf(verdict, standing.contenders[0]?.row, results), ...verdict };
}

export function outcomeOf(standing: Standing): Pick<Verdict, "best" | "winner"> {
  const { contenders, comparison, disagreement, failedConfirmation } = standing;
  const row = contenders[0]?.row;
  if (!row || row.failed === row.trials) return { best: null, winner: null };
  const { name, solver, params } = row;
  const beaten = comparison.pairs.filter(({ better }) => better === name).length;
  const isWinner = beaten > 0 && beaten === contenders.length - 1 && !disagreement && !failedConfirmation;
  return { best: { name, solver, params }, winner: isWinner ? name : null };
}

function tunedOf({ contenders, search, confirm, basis }: Standing): Verdict["tuned"] {
  const rows = [...contenders, ...(isConfirmed({ basis }) ? confirm : []), ...search].map(({ row }) => row);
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
    metric.aggregate ? measureOfScore(metric, measure) : measure,
  );
  if (rows.length <= 3 || scores[0]!.length < 2) return new Map();
  const random = Random.of("top three");
  const signed = scores.map((row) => row.map((score) => signOf(metric) * score));
  const costs = scoreOf(metric) === "mean rank" ? ranksByColumn(signed) : signed;
  return new Map(topFrequencies(costs, 3, () => random.float()).map((share, index) => [rows[index]!, share]));
}

function measureOfScore(metric: Metric, measure: Measure): Measure {
  const average = averageFor(scoreOf(metric));
  return { ...measure, of: (cost, instance) => signOf(metric) * termOf(cost, instance, average) };
}

function ranksByColumn(rows: readonly number[][]): number[][] {
  const columns = rows[0]!.map((_, column) => midranks(rows.map((row) => row[column]!)));
  return rows.map((_, row) => columns.map((ranks) => ranks[row]!));
}

/** A deterministic solver's finalists on its one instance are the search's own trials. */
const hasNothingFresh = ({ isOneTask = false, confirm }: Results): boolean =>
  isOneTask && confirm.every(({ configuration }) => configuration.deterministic);

/** Ranked as in the verdict: on the held-out instances, where the tests use those. */
export function confirmedRows({ search, confirm, tested, basis }: Standing, { metric }: Results): ConfirmedRow[] {
  const searchOf = new Map(search.map(({ series }) => [series.configuration, series]));
  const isRankedHeldOut = basis === "held-out";
  const rankOf = new Map(isRankedHeldOut ? tested.map(({ series, row }) => [series.configuration, row.rank]) : []);
  const rows = confirm.map(({ series, row }) => {
    const searched = searchOf.get(series.configuration);
    const instances = [...series.costs.keys()];
    const compared = instances.filter((instance) => searched?.costs.has(instance));
    return {
      ...row,
      rank: rankOf.get(series.configuration) ?? row.rank,
      optimistic: searched ? averageOn(searched, compared, metric) : null,
      freshSeeds: averageOn(series, compared, metric),
      comparedInstances: compared.length,
      allSearched: averageOn(
        series,
        instances.filter(({ heldOut }) => !heldOut),
        metric,
      ),
      heldOut: averageOn(series, instances.filter(isHeldOut), metric),
    };
  });
  return rows.sort((a, b) => a.rank - b.rank);
}
