import { InputError, suggest } from "./errors.ts";

/** Each group gets finalists, tests and a row in the report. */
const MAX_GROUPS = 200;

/** What instances can be grouped by. `features` are the problem's own numbers, such as an instance's size. */
export interface GroupableInstance {
  name: string;
  group: string | null;
  features?: Record<string, number> | undefined;
}

/** A group's value in each of the columns that it was grouped by. */
export type GroupValues = Record<string, string | number | null>;

export interface InstanceGroup {
  values: GroupValues;
  /** Ascending, among the instances that were grouped. */
  positions: number[];
}

/** Instances by their values in the columns `by`, in ascending order. Confirming and reporting share this. */
export function groupInstances(instances: readonly GroupableInstance[], by: readonly string[]): InstanceGroup[] {
  const rows = instances.map(({ name, group, features }): GroupValues => ({ ...features, group, instance: name }));
  const known = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const unknown = by.find((column) => !known.includes(column));
  if (unknown !== undefined) throw new InputError(`cannot group by "${unknown}"; ${suggest(unknown, known)}`);
  const groups = new Map<string, InstanceGroup>();
  for (const [position, row] of rows.entries()) {
    const values = Object.fromEntries(by.map((column) => [column, row[column] ?? null]));
    const key = Object.values(values).join("\t");
    if (!groups.has(key)) groups.set(key, { values, positions: [] });
    groups.get(key)!.positions.push(position);
  }
  if (groups.size > MAX_GROUPS) {
    throw new InputError(`grouping by ${by.join(", ")} gives ${groups.size} groups; the limit is ${MAX_GROUPS}`);
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  return [...groups].sort(([a], [b]) => compare(a, b)).map(([, group]) => group);
}

/** "tasks=100, group=easy" */
export const describeGroup = (values: GroupValues): string =>
  Object.entries(values)
    .map(([column, value]) => `${column}=${value ?? "none"}`)
    .join(", ");
