import { describeBudget } from "@sweeplab/core";
import type { Pair } from "../findings/comparison.ts";
import { MAX_DETAILED_FAMILY } from "../findings/family.ts";
import type { Findings, GroupFindings, Verdict } from "../findings/findings.ts";
import type { RankingRow } from "../findings/ranking.ts";
import { isNamedByHash } from "../results/names.ts";
import { groupBy } from "../results/results.ts";
import { solversByName } from "../wording/answer.ts";
import { chanceCell, effectCell, isIdentical, marginPhrase } from "../wording/effects.ts";
import {
  counted,
  describeParams,
  metricWord,
  pClause,
  percent,
  pValue,
  shortened,
  significant,
  whole,
} from "../wording/numbers.ts";
import { type Column, type Table, tableOf } from "./blocks.ts";

const optional = <Value>(value: Value | null | undefined, write: (value: Value) => string): string | null =>
  value === null || value === undefined ? null : write(value);

const numeric = <Row>(title: string, cell: Column<Row>["cell"]): Column<Row> => ({ title, numeric: true, cell });

/** The same decimals all down a column, enough to give its smallest value `digits` digits. */
function aligned<Row>(
  title: string,
  rows: readonly Row[],
  read: (row: Row) => number | null,
  digits: number,
  unit = "",
): Column<Row> {
  const sizes = rows.map((row) => Math.abs(read(row) ?? 0)).filter((size) => size > 0);
  const decimals = Math.max(0, digits - 1 - Math.floor(Math.log10(Math.min(...sizes))));
  const write = (value: number): string =>
    decimals > 7 || Math.max(...sizes) >= 1e12 ? significant(value, digits) : value.toFixed(decimals);
  return numeric(title, (row) => optional(read(row), (value) => `${write(value)}${unit}`));
}

function gapColumn<Row>(title: string, rows: readonly Row[], read: (row: Row) => number | null): Column<Row> {
  return aligned(title, rows, (row) => (read(row) === null ? null : 100 * read(row)!), 3, "%");
}

function scoreColumn<Row>({ score }: Findings, rows: readonly Row[], read: (row: Row) => number | null): Column<Row> {
  return score === "mean gap"
    ? gapColumn("Mean gap", rows, read)
    : numeric("Mean rank", (row) => optional(read(row), (rank) => rank.toFixed(2)));
}

const RANK = numeric<RankingRow>("Rank", ({ rank }) => String(rank));
const NAME: Column<RankingRow> = { title: "Configuration", cell: ({ name }) => name };

/** Spells out the rows that are named by a hash. As a column, this would push a table off the page. */
export function parametersKey({ parameters }: Findings, rows: readonly RankingRow[]): string[] {
  const sweptOf = (row: RankingRow): string[] | undefined =>
    parameters.find(({ solver }) => solver === row.solver)?.swept;
  return [
    ...new Set(rows.filter(isNamedByHash).map((row) => `${row.name}: ${describeParams(row.params, sweptOf(row))}`)),
  ];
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
  const hasTopThree = rows.some(({ topThree }) => topThree !== undefined) && confirmed.length === 0;
  const caption = [
    rows.length < ranking.length
      ? `The best ${limit} of ${whole(ranking.length)} configurations and each solver's best`
      : "All configurations",
    confirmed.length > 0 ? ", in the search." : ".",
    isUneven
      ? " Rows ran on different instances, so their means do not compare; those that solved more come first."
      : "",
    rows.some(({ sd }) => sd !== null) ? " SD is between seeds." : "",
    hasTopThree ? " Top 3 is how often a row stays among the best three when results are resampled." : "",
  ];
  return tableOf(
    caption.join(""),
    rows,
    [
      RANK,
      NAME,
      (findings.score === "mean gap" || rows.some(({ instances }) => instances > 1)) &&
        scoreColumn(findings, rows, ({ score }) => score),
      aligned(`Mean ${metricWord(findings.metric)}`, rows, ({ mean }) => mean, 5),
      aligned("SD", rows, ({ sd }) => sd, 2),
      numeric("Evaluations", ({ evaluations }) => optional(evaluations, whole)),
      numeric("Seconds", ({ seconds }) =>
        optional(seconds, (time) => (time < 0.0001 ? "<0.0001" : significant(time, 2))),
      ),
      isUneven && numeric("Instances", ({ instances }) => whole(instances)),
      failedColumn(rows),
      hasTopThree &&
        numeric("Top 3", ({ topThree }) => optional(topThree, (share) => percent(Math.round(100 * share) / 100))),
    ],
    ({ rank }) => rank === 1 && confirmed.length === 0,
  );
}

export function confirmedTable(findings: Findings, { confirmed, best }: Verdict): Table[] {
  const { score, metric } = findings;
  const titles = { optimistic: "Search (optimistic)", freshSeeds: "Fresh seeds", heldOut: "Held out" };
  const figures = (["optimistic", "freshSeeds", "heldOut"] as const).map((key) =>
    score === "mean gap"
      ? gapColumn(titles[key], confirmed, (row) => row[key])
      : aligned(titles[key], confirmed, (row) => row[key], 5),
  );
  const caption = `Confirmation: the finalists' mean ${score === "mean gap" ? "gap" : metric.name} in the search and when rerun.`;
  return tableOf(
    caption,
    confirmed,
    [RANK, NAME, ...figures, failedColumn(confirmed)],
    ({ name }) => name === best?.name,
  );
}

export function instancesTable({ metric }: Findings, { byInstance, basis }: Verdict): Table[] {
  if (!byInstance) return [];
  const { columns, rows } = byInstance;
  const source = { all: "", shortlist: ", unconfirmed", "fresh-seeds": ", on fresh seeds", "held-out": ", held out" };
  const picks = columns.filter(({ solver, name }) => name !== solver).map(({ name }) => name);
  const key = picks.length > 0 ? ` Each solver's best: ${picks.join("; ")}.` : "";
  const cellsOf = (means: (number | null)[]): Column<number | null> => aligned("", means, (value) => value, 5);
  return tableOf(`Mean ${metricWord(metric)} by instance${source[basis]}.${key}`, rows, [
    { title: "Instance", cell: ({ instance }) => instance },
    ...columns.map(({ solver }, index) =>
      numeric<(typeof rows)[number]>(solver, ({ means }) => cellsOf(means).cell(means[index]!) ?? "failed"),
    ),
  ]);
}

/** Longer names would push a table of pairs off the page. */
const MAX_PAIR_NAME = 24;

/** Short names for the contenders that need one: the solver's, with a number if it has several. */
function abbreviations({ comparison, ranking }: Verdict): Map<string, string> {
  const solverOf = solversByName(ranking);
  const kinds = [...groupBy(comparison.contenders, (name) => solverOf.get(name)!)];
  return new Map(
    kinds
      .filter(([solver, names]) => names.some((name) => name !== solver && name.length > MAX_PAIR_NAME))
      .flatMap(([solver, names]) =>
        names.map((name, index) => [name, names.length === 1 ? solver : `${solver} (${index + 1})`]),
      ),
  );
}

export const contendersKey = (verdict: Verdict): string[] =>
  Array.from(abbreviations(verdict), ([name, short]) => `${short} is ${name}`);

export function pairsTable(verdict: Verdict): Table[] {
  const { pairs, contenders, scale, margin, friedman, adjustment } = verdict.comparison;
  const rows = pairs.length > MAX_DETAILED_FAMILY ? pairs.filter(({ a }) => a === contenders[0]) : pairs;
  const shortNames = abbreviations(verdict);
  const short = (name: string): string => shortNames.get(name) ?? name;
  const outcome = (pair: Pair): string => {
    const found =
      pair.better === null ? (isIdentical(pair) ? "identical" : "unresolved") : `${short(pair.better)} better`;
    return pair.equivalent ? `${pair.better === null ? "" : `${found}, `}${marginPhrase(margin!, scale)}` : found;
  };
  const kinds = [...new Set(rows.flatMap(({ chance }) => chance?.kind ?? []))];
  const caption = [
    rows === pairs
      ? "Pairwise comparisons."
      : `Comparisons with the leader, of ${counted(pairs.length, "pair")} tested.`,
    `Effects are A ${scale === "ratio" ? "relative to" : "minus"} B, with unadjusted 95% intervals; p is adjusted by Holm's method${adjustment === "holm" ? "" : ", also for picking the best of many"}.`,
    friedman && `Friedman statistic ${friedman.statistic.toFixed(2)}, ${pClause(friedman.p)}.`,
  ];
  return tableOf(caption.filter(Boolean).join(" "), rows, [
    { title: "A", cell: ({ a }) => short(a) },
    { title: "B", cell: ({ b }) => short(b) },
    numeric(
      "Win/tie/loss",
      ({ wins, ties, losses, unit }) => `${wins}/${ties}/${losses}${unit === "runs" ? " runs" : ""}`,
    ),
    numeric("Effect", ({ effect }) => optional(effect, (estimate) => effectCell(estimate, scale))),
    numeric(
      kinds.join(" or ").replace(/^./, (first) => first.toUpperCase()),
      ({ chance }) => optional(chance, chanceCell),
    ),
    numeric("p", ({ p }) => optional(p, pValue)),
    numeric("Adjusted p", ({ adjustedP }) => optional(adjustedP, pValue)),
    { title: "Outcome", cell: outcome },
  ]);
}

/** Each group's winner, and then how each swept solver's best parameters move between groups. */
export function groupTables(findings: Findings): Table[] {
  const { groups, parameters, smallerBudgets } = findings;
  if (groups.length === 0) return [];
  const keys: (Column<GroupFindings> | false)[] = [
    smallerBudgets.length > 0 && { title: "Budget", cell: ({ budget }) => describeBudget(budget) },
    ...Object.keys(groups[0]!.group).map((title) => ({
      title,
      cell: ({ group }: GroupFindings) => String(group[title] ?? "–"),
    })),
  ];
  const winners = tableOf("The best of each group. Tests are adjusted within a group, not across groups.", groups, [
    ...keys,
    numeric("Instances", ({ instances }) => whole(instances)),
    { title: "Best in the search", cell: ({ leaders }) => leaders[0]!.name },
    scoreColumn(findings, groups, ({ leaders }) => leaders[0]!.score),
    { title: "Tests", cell: groupOutcome },
  ]);
  const moves = parameters.flatMap(({ solver, swept }) => {
    const leaderOf = ({ leaders }: GroupFindings): RankingRow | undefined =>
      leaders.find((row) => row.solver === solver);
    if (groups.every((group) => leaderOf(group) === group.leaders[0])) return [];
    return tableOf(`The best observed ${solver} of each group.`, groups, [
      ...keys,
      {
        title: "Parameters",
        cell: (group) => optional(leaderOf(group), ({ params }) => describeParams(params, swept)),
      },
      scoreColumn(findings, groups, (group) => leaderOf(group)?.score ?? null),
    ]);
  });
  return [...winners, ...moves];
}

function groupOutcome({ comparison: { pairs }, best, leaders, basis }: GroupFindings): string | null {
  const own = pairs.filter(({ a }) => a === best?.name);
  if (!best || own.length === 0) return null;
  const beaten = own.filter(({ better }) => better === best.name).length;
  const subject = best.name === leaders[0]!.name ? "" : `${best.name} `;
  return `${subject}beats ${beaten} of ${own.length}${basis === "shortlist" ? "; unconfirmed" : ""}`;
}

export function failuresTable({ failures }: Findings): Table[] {
  return tableOf("The most common causes of failure.", failures, [
    { title: "Solver", cell: ({ solver }) => solver },
    numeric("Trials", ({ count }) => whole(count)),
    { title: "Error", cell: ({ error }) => shortened(error, 160) },
  ]);
}
