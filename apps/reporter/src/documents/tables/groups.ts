import { describeBudget } from "@sweeplab/core";
import type { Findings, GroupFindings } from "../../findings/findings.ts";
import type { RankingRow } from "../../findings/ranking.ts";
import { describeParams, whole } from "../../wording/numbers.ts";
import { type Column, type Table, tableOf } from "../blocks.ts";
import { numeric, optional, scoreColumn } from "./columns.ts";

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

function groupOutcome({
  comparison: { pairs, instances, seeds, needed },
  best,
  leaders,
  basis,
}: GroupFindings): string | null {
  const own = pairs.filter(({ a }) => a === best?.name);
  if (!best || own.length === 0) return null;
  const beaten = own.filter(({ better }) => better === best.name).length;
  if (beaten === 0 && instances < needed.instances && seeds < needed.seeds) return "too few results";
  const subject = best.name === leaders[0]!.name ? "" : `${best.name} `;
  return `${subject}beats ${beaten} of ${own.length}${basis === "shortlist" ? "; unconfirmed" : ""}`;
}
