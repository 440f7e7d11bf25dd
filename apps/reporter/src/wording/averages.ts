import type { Disagreement } from "../findings/conflict.ts";
import { averageFor, type Score, scoreOf } from "../findings/score.ts";
import type { Metric, Results } from "../results/results.ts";
import { percent, significant } from "./numbers.ts";

/** "mean gap", "mean loss" or "geometric mean loss" */
export const averageName = (score: Score, { name }: Pick<Metric, "name">): string =>
  score === "mean gap" ? score : `${averageFor(score)} ${name}`;

export const averageText = (value: number, metric: Metric): string =>
  scoreOf(metric) === "mean gap" ? percent(value) : significant(value, 5);

export function describeDisagreement({ byMean, byRank, inSearch }: Disagreement, metric: Metric): string {
  const means = `${averageText(byMean.mean, metric)} against ${averageText(byRank.mean, metric)}`;
  const ranks = `${byRank.meanRank.toFixed(2)} against ${byMean.meanRank.toFixed(2)}`;
  const rankClause =
    byRank.meanRank === byMean.meanRank
      ? `ties with ${byRank.name} in mean rank (${byRank.meanRank.toFixed(2)})`
      : `${byRank.name} the better mean rank (${ranks})`;
  return `Mean and rank disagree${inSearch ? " in the search" : ""}, so there is no winner: ${byMean.name} has the better ${averageName(scoreOf(metric), metric)} (${means}), and ${rankClause}.`;
}

export const chooseAggregate = ({ isScenario }: Results): string =>
  isScenario
    ? "Say which counts, with report --aggregate mean, geomean or rank."
    : "Say which counts, with aggregate: mean, geomean or rank in the sweep file, or with --aggregate.";
