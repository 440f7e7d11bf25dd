import { InputError, suggest } from "@sweeplab/core";
import { groupBy, type Instance, type Results, type Series, splitByInstance } from "../results/results.ts";
import type { GroupFindings } from "./findings.ts";
import { type StandingSetting, standingOf } from "./standing.ts";
import { outcomeOf } from "./verdict.ts";

const MAX_GROUPS = 200;

type Group = GroupFindings["group"];

const columnsOf = ({ name, group, size }: Instance): Group => ({ ...size, group, instance: name });

/** Instances by their values in the columns `by`, in ascending order. */
function groupInstances(instances: readonly Instance[], by: readonly string[]): [Group, Instance[]][] {
  const known = [...new Set(instances.flatMap((instance) => Object.keys(columnsOf(instance))))];
  const unknown = by.find((column) => !known.includes(column));
  if (unknown !== undefined) throw new InputError(`cannot group by "${unknown}"; ${suggest(unknown, known)}`);
  const groupOf = (one: Instance): Group =>
    Object.fromEntries(by.map((column) => [column, columnsOf(one)[column] ?? null]));
  const groups = groupBy(instances, (instance) => Object.values(groupOf(instance)).join("\t"));
  if (groups.size > MAX_GROUPS) {
    throw new InputError(`grouping by ${by.join(", ")} gives ${groups.size} groups; the limit is ${MAX_GROUPS}`);
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...groups].sort(([a], [b]) => compare(a, b)).map(([, members]) => [groupOf(members[0]!), members]);
}

/** The winner of each group of instances. `results` must hold a single budget. */
export function findGroups(results: Results, by: readonly string[], setting: StandingSetting): GroupFindings[] {
  if (by.length === 0) return [];
  const groups = groupInstances(results.instances, by);
  const groupOf = new Map(groups.flatMap(([group, members]) => members.map((instance) => [instance, group] as const)));
  const split = (series: readonly Series[]): Map<Group, Series[]> =>
    splitByInstance(series, (one) => groupOf.get(one)!);
  const [search, confirm] = [split(results.search), split(results.confirm)];
  return groups.flatMap(([group]) => {
    const standing = standingOf(
      { ...results, search: search.get(group) ?? [], confirm: confirm.get(group) ?? [] },
      setting,
    );
    const rows = (standing.search.length > 0 ? standing.search : standing.confirm).map(({ row }) => row);
    if (rows.length === 0) return [];
    const leaders = [...groupBy(rows, ({ solver }) => solver).values()].map(([leader]) => leader!);
    const { basis, comparison } = standing;
    return [
      {
        group,
        budget: rows[0]!.budget,
        instances: rows[0]!.instances,
        leaders,
        ...outcomeOf(standing),
        basis,
        comparison,
      },
    ];
  });
}
