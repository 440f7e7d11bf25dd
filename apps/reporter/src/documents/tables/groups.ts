import { type Budget, canonicalJson, describeBudget } from "@sweeplab/core";
import type { TrialSet } from "../../figures/trial-set.ts";
import { trialsOf } from "../../figures/trials-of.ts";
import type { Findings, GroupFindings } from "../../findings/findings.ts";
import { notToldApart, pairOf } from "../../findings/groups.ts";
import type { RankingRow } from "../../findings/ranking.ts";
import { type Basis, isConfirmed } from "../../findings/standing.ts";
import { effectCell } from "../../wording/effects.ts";
import { counted, pValue, whole } from "../../wording/numbers.ts";
import { type Column, type Table, tableOf } from "../pieces.ts";
import { aligned, numeric, optional, scoreColumn } from "./columns.ts";

const BASES: Record<Basis, string> = {
  all: "search",
  shortlist: "unconfirmed",
  "fresh-seeds": "fresh seeds",
  "held-out": "held out",
};

const BASIS_SENTENCES: Record<Basis, string> = {
  all: "All configurations are tested.",
  shortlist:
    "It is the best observed, and unconfirmed: a sweep file with confirm: {by: …} reruns each group's finalists.",
  "fresh-seeds": "It ranked first when the group's finalists were rerun on fresh seeds.",
  "held-out": "It ranked first when the group's finalists were rerun.",
};

/** More rivals than this in one cell would push the table off the page. */
const MAX_LISTED_RIVALS = 2;

/** A configuration in one group. */
interface Row {
  group: GroupFindings;
  own: RankingRow;
}

const isRerun = ({ group, own }: Row): boolean =>
  isConfirmed(group) && group.confirmed.some(({ name }) => name === own.name);

const behind = (row: Row): TrialSet => ({
  ...trialsOf(row.own, isRerun(row) ? "confirm" : "search"),
  group: row.group.group,
});

/** Each group's best, and then that of each swept solver which does not lead everywhere. */
export function bestOfGroupTables(findings: Findings): Table[] {
  const { groups, parameters } = findings;
  const rowsOf = (isChosen: (leader: RankingRow) => boolean): Row[] =>
    groups.flatMap((group) => optionalRow(group, group.leaders.find(isChosen)));
  const best = rowsOf(() => true);
  const others = parameters
    .filter(({ solver }) => best.some(({ own }) => own.solver !== solver))
    .flatMap(({ solver }) => {
      const rows = rowsOf((leader) => leader.solver === solver);
      return bestTable(findings, `The best ${solver} of each group, among its own settings.`, rows, solver);
    });
  const bases = [...new Set(groups.map(({ basis }) => basis))];
  const sizes = [...new Set(groups.map(({ instances }) => instances))];
  const caption = [
    `The best setting of each group${sizes.length === 1 ? `, on ${counted(sizes[0]!, bases.join() === "held-out" ? "held-out instance" : "instance")}` : ""}.`,
    findings.provisional && groups.some(isConfirmed)
      ? "It rests on the finalists' reruns so far."
      : bases.length === 1 && BASIS_SENTENCES[bases[0]!],
    "Tests are adjusted within a group, and not told apart does not mean equal.",
  ];
  return [...bestTable(findings, caption.filter(Boolean).join(" "), best), ...others];
}

const optionalRow = (group: GroupFindings, own: RankingRow | undefined): Row[] => (own ? [{ group, own }] : []);

/** With `solver`, only its configurations count as rivals. */
function bestTable(findings: Findings, caption: string, rows: Row[], solver?: string): Table[] {
  const hasFailed = ({ own }: Row): boolean => own.failed === own.trials;
  const isTested = ({ group, own }: Row): boolean => group.contenders.some(({ name }) => name === own.name);
  return tableOf(caption, rows, [
    ...keyColumns(findings),
    { title: "Best", cell: (row) => (hasFailed(row) ? "none: all failed" : row.own.name), behind },
    ...figureColumnsByStage(findings, rows),
    {
      title: "Not told apart from it",
      cell: (row) => (hasFailed(row) || !isTested(row) ? null : rivalsCell(row, solver)),
    },
    new Set(rows.map(({ own }) => own.instances)).size > 1 && numeric("Instances", ({ own }) => whole(own.instances)),
    new Set(rows.map(({ group }) => group.basis)).size > 1 && {
      title: "Basis",
      cell: ({ group }) => BASES[group.basis],
    },
    solver === undefined && { title: "Note", cell: ({ group }) => noteOn(group) },
  ]);
}

function noteOn({ failedConfirmation, disagreement, comparison }: GroupFindings): string | null {
  const { pairs, instances, seeds, needed } = comparison;
  if (failedConfirmation) return `every ${failedConfirmation === "all" ? "confirming" : "held-out"} trial failed`;
  if (disagreement) return "no winner: mean and rank disagree";
  const isOpen = pairs.length > 0 && pairs.every(({ better }) => better === null);
  return isOpen && instances < needed.instances && seeds < needed.seeds ? "too few results" : null;
}

/** A rank among a few finalists would say little, so it gives way to the mean. */
const figureColumn = (findings: Findings, rows: Row[]): Column<Row> =>
  findings.score === "mean rank"
    ? aligned("Mean", rows, ({ own }) => own.mean, 4)
    : scoreColumn(findings, rows, ({ own }) => own.score);

/** The heat maps give the search's figure for a setting, so a rerun's must not pass for that. */
function figureColumnsByStage(findings: Findings, rows: Row[]): Column<Row>[] {
  const { title, cell } = figureColumn(findings, rows);
  return [
    numeric(`${title} (search)`, (row) => (isRerun(row) ? null : cell(row))),
    numeric(`${title} (rerun)`, (row) => (isRerun(row) ? cell(row) : null)),
  ];
}

function keyColumns({ groups, smallerBudgets }: Findings): Column<Row>[] {
  const columns = Object.keys(groups[0]!.group).map(
    (title): Column<Row> => ({
      title,
      numeric: groups.every(({ group }) => typeof group[title] === "number"),
      cell: ({ group }) => String(group.group[title] ?? "–"),
    }),
  );
  return smallerBudgets.length > 0 ? [budgetColumn(groups.map(({ budget }) => budget)), ...columns] : columns;
}

/** Budgets that differ only in their evaluations need only that number. */
function budgetColumn(budgets: readonly Budget[]): Column<Row> {
  const { per, seconds } = budgets[0]!;
  const kinds = new Set(budgets.map((budget) => canonicalJson({ ...budget, evaluations: "evaluations" in budget })));
  return kinds.size === 1 && seconds === undefined
    ? numeric(`Evaluations${per ? ` per ${per}` : ""}`, ({ group }) => whole(group.budget.evaluations!))
    : { title: "Budget", cell: ({ group }) => describeBudget(group.budget) };
}

function rivalsCell({ group, own }: Row, solver: string | undefined): string | null {
  const counts = (other: RankingRow): boolean => solver === undefined || other.solver === solver;
  if (group.contenders.filter(counts).length < 2) return null;
  const names = notToldApart(group.contenders, group.comparison, own)
    .filter(counts)
    .map(({ name }) => name);
  const more = names.length - MAX_LISTED_RIVALS;
  return (more > 1 ? [...names.slice(0, MAX_LISTED_RIVALS), `${more} more`] : names).join("; ") || "none";
}

/** The tests behind the confirmed rows: each finalist against its group's best. */
export function groupFinalistsTable(findings: Findings): Table[] {
  const rows = findings.groups
    .filter(isConfirmed)
    .flatMap((group) => group.contenders.map((own): Row => ({ group, own })));
  if (rows.length === 0) return [];
  const testOf = ({ group, own }: Row) => pairOf(group.comparison, group.contenders[0]!.name, own.name);
  return tableOf(
    `Each group's finalists when rerun. Effects compare the ${findings.metric.name} of the group's best with each one's, with unadjusted 95% intervals.`,
    rows,
    [
      ...keyColumns(findings),
      { title: "Configuration", cell: ({ own }) => own.name, behind },
      figureColumn(findings, rows),
      {
        title: "Effect",
        numeric: true,
        cell: (row) => optional(testOf(row)?.effect, (effect) => effectCell(effect, row.group.comparison.scale)),
      },
      numeric("Adjusted p", (row) => optional(testOf(row)?.adjustedP, pValue)),
    ],
    ({ group, own }) => own.name === group.best?.name,
  );
}
