import { type GroupValues, groupBy } from "@sweeplab/core";
import { groupsOf, type Results, type Series, splitByInstance } from "../results/results.ts";
import type { Comparison, Pair } from "./comparison.ts";
import type { GroupFindings } from "./findings.ts";
import type { RankingRow } from "./ranking.ts";
import { type Standing, type StandingSetting, standingOf } from "./standing.ts";
import { confirmedRows, outcomeOf } from "./verdict.ts";

/** One group of instances under one budget, with its tests done. */
export interface GroupStanding {
  group: GroupValues;
  results: Results;
  standing: Standing;
}

/** Ranks and tests each group of instances on its own. `results` must hold a single budget. */
export function groupStandings(results: Results, by: readonly string[], setting: StandingSetting): GroupStanding[] {
  if (by.length === 0) return [];
  const groups = groupsOf(results, by).map(({ values, positions }) => ({
    values,
    instances: positions.map((position) => results.instances[position]!),
  }));
  const groupOf = new Map(groups.flatMap((group) => group.instances.map((instance) => [instance, group] as const)));
  const split = (series: readonly Series[]) => splitByInstance(series, (one) => groupOf.get(one)!);
  const [search, confirm] = [split(results.search), split(results.confirm)];
  return groups.flatMap((group) => {
    let own = {
      ...results,
      instances: group.instances,
      search: search.get(group) ?? [],
      confirm: confirm.get(group) ?? [],
    };
    let standing = standingOf(own, setting);
    if (groups.length > 1 && !isLeaderConfirmed(standing)) {
      own = { ...own, confirm: [] };
      standing = standingOf(own, setting);
    }
    return standing.contenders.length === 0 ? [] : [{ group: group.values, results: own, standing }];
  });
}

/** Finalists that were picked on other instances say nothing about what is best here, if they lack the leader. */
function isLeaderConfirmed({ search, confirm }: Standing): boolean {
  const leader = search[0]?.series.configuration;
  return !leader || confirm.length === 0 || confirm.some(({ series }) => series.configuration === leader);
}

/** A solver's searched configurations: its leading contender, which is the confirmed best if any is, and then by rank. */
export function leaderFirst({ search, contenders }: Standing, solver: string): Series[] {
  const searched = search.map(({ series }) => series).filter((one) => one.configuration.solver === solver);
  const leader = contenders.find(({ row }) => row.solver === solver)?.series.configuration;
  const isLeader = ({ configuration }: Series): boolean => configuration === leader;
  return [...searched.filter(isLeader), ...searched.filter((one) => !isLeader(one))];
}

export const pairOf = ({ pairs }: Comparison, one: string, other: string): Pair | undefined =>
  pairs.find(({ a, b }) => (a === one && b === other) || (a === other && b === one));

/** The other contenders that `own` has not beaten. */
export function notToldApart(contenders: readonly RankingRow[], comparison: Comparison, own: RankingRow): RankingRow[] {
  return contenders.filter(({ name }) => name !== own.name && pairOf(comparison, own.name, name)?.better !== own.name);
}

export function groupFindings({ group, results, standing }: GroupStanding): GroupFindings {
  const { basis, comparison, contenders, disagreement, failedConfirmation } = standing;
  const rows = [...contenders, ...standing.search].map(({ row }) => row);
  const tested = contenders.map(({ row }) => row);
  const outcome = outcomeOf(standing);
  return {
    group,
    budget: rows[0]!.budget,
    instances: rows[0]!.instances,
    ...outcome,
    notToldApart: outcome.best ? notToldApart(tested, comparison, tested[0]!).map(({ name }) => name) : [],
    disagreement,
    failedConfirmation,
    leaders: [...groupBy(rows, ({ solver }) => solver).values()].map(([leader]) => leader!),
    contenders: tested,
    confirmed: confirmedRows(standing, results),
    basis,
    comparison,
  };
}
