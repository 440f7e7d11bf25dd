import type { Stage } from "@sweeplab/core";
import { trialsOf } from "../../figures/trials-of.ts";
import type { ConfirmedRow, Findings, Verdict } from "../../findings/findings.ts";
import type { RankingRow } from "../../findings/ranking.ts";
import { isNamedByHash } from "../../results/names.ts";
import { averageName } from "../../wording/averages.ts";
import { describePredictor } from "../../wording/failures.ts";
import {
  describeParams,
  digitsToTellApart,
  metricWord,
  percent,
  secondsText,
  shortened,
  whole,
} from "../../wording/numbers.ts";
import { type Column, type Table, tableOf } from "../pieces.ts";
import { aligned, gapColumn, numeric, optional, scoreColumn } from "./columns.ts";

const RANK = numeric<RankingRow>("Rank", ({ rank }) => String(rank));
const nameColumn = (stage: Stage): Column<RankingRow> => ({
  title: "Configuration",
  cell: ({ name }) => name,
  behind: (row) => trialsOf(row, stage),
});

/** Spells out the rows that are named by a hash. As a column, this would push a table off the page. */
export function parametersKey(
  { parameters }: Findings,
  rows: readonly Pick<RankingRow, "name" | "solver" | "params">[],
): string[] {
  const sweptOf = (row: { solver: string }): string[] | undefined =>
    parameters.find(({ solver }) => solver === row.solver)?.swept;
  const hashed = rows.filter(isNamedByHash);
  const digits = digitsToTellApart(hashed.map(({ params }) => params));
  return [...new Set(hashed.map((row) => `${row.name}: ${describeParams(row.params, sweptOf(row), digits)}`))];
}

const failedColumn = (rows: readonly RankingRow[]): Column<RankingRow> | false =>
  rows.some(({ failed }) => failed > 0) &&
  numeric("Failed", ({ failed, trials }) => `${whole(failed)}/${whole(trials)}`);

/** The first `limit` rows, and further down each solver's best. */
export function leadingRows({ ranking }: Verdict, limit: number): Verdict["ranking"] {
  const bestOf = new Map(ranking.toReversed().map((row) => [row.solver, row]));
  return ranking.filter((row) => row.rank <= limit || bestOf.get(row.solver) === row).slice(0, 4 * limit);
}

export function rankingTable(findings: Findings, verdict: Verdict, limit: number): Table[] {
  const { ranking, confirmed } = verdict;
  const rows = leadingRows(verdict, limit);
  const isUneven = rows.some(({ instances }) => instances !== rows[0]!.instances);
  // Only a race gives one solver's configurations unequal numbers of trials on purpose.
  const isRaced =
    verdict.tuned.length > 0 &&
    rows.some(({ solver, trials }) => solver === rows[0]!.solver && trials !== rows[0]!.trials);
  const hasSeveralSolvers = rows.some(({ solver }) => solver !== rows[0]!.solver);
  const hasTopThree = rows.some(({ topThree }) => topThree !== undefined) && confirmed.length === 0;
  const caption = [
    rows.length < ranking.length
      ? `The best ${limit} of ${whole(ranking.length)} configurations${hasSeveralSolvers ? " and each solver's best" : ""}`
      : "All configurations",
    confirmed.length > 0 ? ", in the search." : ".",
    isUneven
      ? " Rows ran on different instances, so their scores and means do not compare. Rank goes first by the number of instances run without a failure, and only then by score: a row can rank high with poor results, just because it ran on more."
      : "",
    isRaced ? " Those that the search dropped early come last, since a few trials can look good by luck." : "",
    rows.some(({ sd }) => sd !== null) ? " SD is between seeds." : "",
    hasTopThree ? " Top 3 is how often a row stays among the best three when results are resampled." : "",
  ];
  return tableOf(
    caption.join(""),
    rows,
    [
      RANK,
      nameColumn("search"),
      isUneven && numeric("Instances", ({ instances }) => whole(instances)),
      findings.score !== "mean" &&
        (findings.score === "mean gap" || rows.some(({ instances }) => instances > 1)) &&
        scoreColumn(findings, rows, ({ score }) => score),
      aligned(`Mean ${metricWord(findings.metric)}`, rows, ({ mean }) => mean, 5),
      aligned("SD", rows, ({ sd }) => sd, 2),
      numeric("Evaluations", ({ evaluations }) => optional(evaluations, whole)),
      numeric("Seconds", ({ seconds }) => optional(seconds, secondsText)),
      isRaced && numeric("Trials", ({ trials }) => whole(trials)),
      failedColumn(rows),
      hasTopThree &&
        numeric("Top 3", ({ topThree }) => optional(topThree, (share) => percent(Math.round(100 * share) / 100))),
    ],
    ({ rank }) => rank === 1 && confirmed.length === 0,
  );
}

export function confirmedTable(findings: Findings, { confirmed, best, basis }: Verdict): Table[] {
  const { score, metric } = findings;
  const isPartial = confirmed.some(({ freshSeeds, allSearched }) => freshSeeds !== allSearched);
  const figure = (title: string, key: "optimistic" | "freshSeeds" | "allSearched" | "heldOut"): Column<ConfirmedRow> =>
    score === "mean gap"
      ? gapColumn(title, confirmed, (row) => row[key])
      : aligned(title, confirmed, (row) => row[key], 5);
  const figures = [
    isPartial && figure("All instances", "allSearched"),
    isPartial && numeric<ConfirmedRow>("Searched", ({ comparedInstances }) => whole(comparedInstances)),
    figure("Search (optimistic)", "optimistic"),
    figure("Fresh seeds", "freshSeeds"),
    figure("Held out", "heldOut"),
  ];
  const caption = [
    `Confirmation: the finalists' ${averageName(score, metric)} in the search and when rerun.`,
    basis === "held-out" ? " Rank goes by the held-out instances." : "",
    isPartial
      ? " All instances is on fresh seeds, and compares between finalists. Search and Fresh seeds cover only the instances that the search ran each on."
      : "",
  ].join("");
  return tableOf(
    caption,
    confirmed,
    [RANK, nameColumn("confirm"), ...figures, failedColumn(confirmed)],
    ({ name }) => name === best?.name,
  );
}

export function failuresTable({ failures }: Findings): Table[] {
  return tableOf("The most common causes of failure.", failures, [
    { title: "Solver", cell: ({ solver }) => solver },
    numeric("Trials", ({ count }) => whole(count)),
    { title: "Error", cell: ({ error }) => shortened(error, 160) },
    { title: "Happens", cell: ({ predictor }) => (predictor ? describePredictor(predictor) : null) },
  ]);
}
