import { describeBudget, describeGroup, spreadOver } from "@sweeplab/core";
import {
  answerPieces,
  type Column,
  largestBudgetNote,
  list,
  type Piece,
  section,
  tableOf,
} from "../documents/pieces.ts";
import { aligned, numeric, optional } from "../documents/tables/columns.ts";
import { parametersKey } from "../documents/tables/rankings.ts";
import { trialsOf } from "../figures/trials-of.ts";
import type { Findings } from "../findings/findings.ts";
import { signOf } from "../results/results.ts";
import { counted, metricWord, significant, whole } from "../wording/numbers.ts";
import { describeSearchProgress } from "../wording/parameters.ts";
import type { Front, FrontFindings, FrontPoint, ObjectiveValues } from "./front.ts";
import { spanText, volumeText } from "./wording.ts";

type WithFront = Findings & { front: FrontFindings };

export const hasFront = (findings: Findings): findings is WithFront => findings.front !== undefined;

/** At most `limit` points that span the front, those that were rerun before the others, in the front's order. */
export function shownPoints({ objectives }: FrontFindings, { points }: Front, limit: number): FrontPoint[] {
  const costsOf = (point: FrontPoint): number[] =>
    objectives.map(({ name, direction }) => signOf({ direction }) * point.objectives[name]!);
  const reruns = points.filter(({ rerun }) => rerun);
  const wanted = new Set([reruns, points].flatMap((some) => spreadOver(some, costsOf, limit)));
  const shown = new Set([...wanted].slice(0, limit));
  return points.filter((point) => shown.has(point));
}

function heldText({ rerun }: FrontPoint): string | null {
  return optional(rerun, ({ held, dominatedBy }) => (held ? "yes" : dominatedBy ? "no" : "failed"));
}

function pointsTable(findings: WithFront, front: Front, limit: number): Piece[] {
  const { objectives, average } = findings.front;
  const rows = shownPoints(findings.front, front, limit);
  const columns = (
    prefix: string,
    read: (point: FrontPoint) => ObjectiveValues | null | undefined,
  ): Column<FrontPoint>[] =>
    objectives.map(({ name }) => aligned(prefix + metricWord({ name }), rows, (row) => read(row)?.[name] ?? null, 4));
  const caption = [
    `The front${front.group ? ` for ${describeGroup(front.group)}` : ""}`,
    rows.length < front.points.length && `, ${rows.length} of its ${whole(front.points.length)} points spread along it`,
    front.instances > 1 ? `: ${average}s over ${counted(front.instances, "instance")}.` : ".",
  ]
    .filter(Boolean)
    .join("");
  const reruns = rows.filter(({ rerun }) => rerun);
  const name: Column<FrontPoint> = {
    title: "Configuration",
    cell: (point) => point.name,
    behind: (point) => ({ ...trialsOf({ ...point, budget: front.budget }), group: front.group ?? undefined }),
  };
  const searched = columns("", (point) => point.objectives);
  const rerun = [
    ...columns("Fresh ", ({ rerun }) => rerun?.freshSeeds),
    ...columns("Held-out ", ({ rerun }) => rerun?.heldOut),
    { title: "Held", cell: heldText },
  ];
  const note = "Fresh is on fresh seeds. A point held if no other that was rerun dominates it.";
  const fitsOneTable = objectives.length === 2 && !reruns.some((point) => point.rerun!.heldOut);
  return [
    ...(fitsOneTable
      ? tableOf(reruns.length > 0 ? `${caption} ${note}` : caption, rows, [name, ...searched, ...rerun])
      : [...tableOf(caption, rows, [name, ...searched]), ...tableOf(`Its reruns. ${note}`, reruns, [name, ...rerun])]),
    ...list(parametersKey(findings, rows)),
  ];
}

function solversTable(front: Front): Piece[] {
  const { solvers } = front;
  if (solvers.length < 2) return [];
  return tableOf("Each solver's points on the front, and the hypervolume that it reaches alone.", solvers, [
    { title: "Solver", cell: ({ solver }) => solver },
    numeric("Points", ({ points }) => whole(points)),
    numeric("Hypervolume", ({ hypervolume }) => volumeText(front, hypervolume)),
  ]);
}

function groupsTable({ groups, objectives, smallerBudgets }: FrontFindings): Piece[] {
  const held = ({ points }: Front): string | null => {
    const reruns = points.flatMap(({ rerun }) => rerun ?? []);
    return reruns.length === 0 ? null : `${reruns.filter((rerun) => rerun.held).length}/${reruns.length}`;
  };
  return tableOf("Each group's own front.", groups, [
    { title: "Group", cell: ({ group }) => describeGroup(group!) },
    smallerBudgets.length > 0 && { title: "Budget", cell: ({ budget }) => describeBudget(budget) },
    numeric("Points", ({ points }) => whole(points.length)),
    ...objectives.map(({ name }) => numeric<Front>(metricWord({ name }), ({ points }) => spanText(points, name))),
    numeric("Hypervolume", (front) => volumeText(front, front.hypervolume)),
    numeric("Reference", ({ reference }) =>
      optional(reference, (values) => objectives.map(({ name }) => significant(values[name]!)).join(", ")),
    ),
    numeric("Held", held),
  ]);
}

const tables = (findings: WithFront, front: Front, rows: number): Piece[] => [
  ...pointsTable(findings, front, rows),
  ...solversTable(front),
];

const smallerBudget = (findings: WithFront, at: number, rows: number): Piece[] => {
  const front = findings.front.smallerBudgets[at]!;
  const pieces = [...tables(findings, front, rows), ...answerPieces(findings.smallerBudgets[at]!.answer)];
  return section(`With ${describeBudget(front.budget)}`, pieces);
};

/** What a report says in place of an answer, rankings and comparisons. */
export function frontOutline(findings: WithFront, rows: number): Piece[] {
  const { front, answer, caveats } = findings;
  const budgets = front.smallerBudgets.length + 1;

  const largest = front.groups.filter((_, index) => (index + 1) % budgets === 0);
  return [
    ...largestBudgetNote(front),
    ...answerPieces(answer),
    ...list(caveats, "caveats"),
    ...section("Front", tables(findings, front, rows)),
    ...section("By group", [...groupsTable(front), ...largest.flatMap((one) => pointsTable(findings, one, rows))]),
    ...[...front.smallerBudgets.keys()].reverse().flatMap((at) => smallerBudget(findings, at, rows)),
    ...section(
      "Progress",
      front.progress.map((one) => ({ kind: "paragraph", text: describeSearchProgress(one.solver, one) })),
    ),
  ];
}

/** What a run ends with. */
export function frontSummary(findings: WithFront, rows: number): Piece[] {
  const { front, answer, caveats } = findings;
  const largest = [...tables(findings, front, rows), ...groupsTable(front), ...answerPieces(answer)];
  return [
    ...front.smallerBudgets.flatMap((_, at) => smallerBudget(findings, at, rows)),
    ...(front.smallerBudgets.length > 0 ? section(`With ${describeBudget(front.budget)}`, largest) : largest),
    ...list(caveats, "caveats"),
  ];
}
