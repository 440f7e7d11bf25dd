// What the columns of a revision's results hold, for whoever lays them out as a table with filters.
import {
  type CellValue,
  InputError,
  type JsonColumn,
  marked,
  type PlainValue,
  parseWithNumerals,
  plainValue,
  quote,
  splitColumn,
  suggest,
  TRIAL_STATUSES,
  valueToJson,
} from "@sweeplab/core";
import { type SQL, sql } from "drizzle-orm";
import { streamed } from "./exports.ts";
import {
  conditionsOf,
  filteredResults,
  isNumberColumn,
  paramsOfRevision,
  pathTo,
  type ResultFilter,
  type ResultOrder,
} from "./result-filters.ts";
import type { Revision } from "./revisions.ts";
import type { Store } from "./store.ts";
import { metricColumns } from "./views/projections.ts";

/** A column with more values than this is filtered by range or by text. */
const MAX_LISTED_VALUES = 200;

export interface ResultColumn {
  /** As a filter or a sort names it. */
  key: string;
  name: string;
  kind: "trial" | "setting" | "parameter" | "metric" | "effort";
  hasNumbers: boolean;
  hasOthers: boolean;
  /** Whether some trials may have no value. */
  mayBeAbsent: boolean;
  /** Each as JSON, so that 3.10 stays as it is written. Null if there are too many, or they are not known. */
  values: string[] | null;
}

/** The values of one column, as they are read. */
class Values {
  private readonly distinct = new Set<CellValue>();
  private count = 0;
  private numbers = 0;

  add(value: CellValue): void {
    this.count++;
    if (typeof plainValue(value) === "number") this.numbers++;
    if (this.distinct.size <= MAX_LISTED_VALUES) this.distinct.add(value);
  }

  describe(rows: number): Omit<ResultColumn, "key" | "name" | "kind"> {
    const { distinct, count, numbers } = this;
    const values = distinct.size > MAX_LISTED_VALUES ? null : [...distinct].sort(numbersFirst).map(valueToJson);
    return { hasNumbers: numbers > 0, hasOthers: count > numbers, mayBeAbsent: count < rows, values };
  }
}

const naturally = new Intl.Collator("en", { numeric: true });

function numbersFirst(a: CellValue, b: CellValue): number {
  const [x, y] = [plainValue(a), plainValue(b)];
  if (typeof x === "number") return typeof y === "number" ? x - y : -1;
  return typeof y === "number" ? 1 : naturally.compare(String(x), String(y));
}

/** A column for each key of the JSON objects that `query` gives, in the order in which they first appear. */
function columnsIn(store: Store, query: SQL, kind: ResultColumn["kind"], within?: JsonColumn): ResultColumn[] {
  const columns = new Map<string, Values>();
  let rows = 0;
  // Only a parameter's spelling matters, and keeping spellings is slower.
  const parse = within === "params" ? parseWithNumerals : JSON.parse;
  for (const [json] of streamed(store, query)) {
    rows++;
    for (const [name, value] of Object.entries<PlainValue>(parse(json as string))) {
      if (value === null && !within) continue;
      if (!columns.has(name)) columns.set(name, new Values());
      columns.get(name)!.add(marked(value));
    }
  }
  return [...columns].map(([name, values]) => {
    // A trial that fails has no metrics.
    const described = values.describe(within === "metrics" ? Infinity : rows);
    return { key: within ? `${within}.${name}` : name, name, kind, ...described };
  });
}

const instancesOf = (revision: number): SQL =>
  sql`revision_instances AS ri JOIN instances AS i ON i.id = ri.instance WHERE ri.revision = ${revision}`;

/** Gives the revision's JSON objects of one kind, in a column of that name. */
function objectsOf(revision: number, within: JsonColumn): SQL {
  if (within === "params") return paramsOfRevision(revision);
  if (within === "features") return sql`SELECT coalesce(features, '{}') AS features FROM ${instancesOf(revision)}`;
  return sql`SELECT metrics FROM ${filteredResults(revision, {})} AND metrics IS NOT NULL`;
}

/** The columns that a revision's results can fill, in the order of a table. */
export function resultColumnsOf(store: Store, { id, plan }: Revision): ResultColumn[] {
  const fixed = (kind: ResultColumn["kind"], names: (string | false)[], mayBeAbsent: boolean): ResultColumn[] =>
    names.flatMap((name) => {
      if (!name) return [];
      const hasNumbers = isNumberColumn(name);
      const values = name === "status" ? TRIAL_STATUSES.map(valueToJson) : null;
      return [{ key: name, name, kind, hasNumbers, hasOthers: !hasNumbers, mayBeAbsent, values }];
    });
  const lanes = sql`SELECT json_object('stage', stage, 'solver', name, 'budget', budget) FROM (
    SELECT DISTINCT q.stage, e.name, c.budget FROM requests AS q
    CROSS JOIN revision_entries AS e ON e.revision = q.revision AND e.position = q.entry
    CROSS JOIN configurations AS c ON c.id = q.configuration WHERE q.revision = ${id})`;
  const instances = sql`SELECT json_object('instance', name, 'group', "group") FROM ${instancesOf(id)}`;
  const isScored = plan.problem.name !== "custom";
  return store.read(() => [
    ...fixed("trial", ["trial", "status"], false),
    ...fixed("trial", ["value"], true),
    ...columnsIn(store, lanes, "setting"),
    ...columnsIn(store, objectsOf(id, "params"), "parameter", "params"),
    ...columnsIn(store, instances, "setting"),
    ...columnsIn(store, objectsOf(id, "features"), "setting", "features"),
    ...fixed("setting", ["seed"], false),
    ...fixed("setting", [plan.search.strategy !== "grid" && "position"], true),
    ...fixed("metric", isScored ? ["gap", ...Object.keys(metricColumns), "lower_bound"] : [], true),
    ...columnsIn(store, objectsOf(id, "metrics"), "metric", "metrics"),
    ...fixed("effort", [plan.entries.some(({ solver }) => solver.steps) && "steps"], true),
    ...fixed("effort", isScored ? ["evaluations", "iterations", "stopped"] : [], true),
    ...fixed("effort", ["seconds", "worker"], false),
    ...fixed("effort", ["error"], true),
  ]);
}

/** Refuses a parameter, metric or feature that the revision lacks, unless it has none of that kind so far. */
export function checkColumnsExist(store: Store, revision: number, selection: ResultFilter & ResultOrder): void {
  for (const key of [...conditionsOf(selection).map(([key]) => key), selection.sort ?? ""]) {
    const { within, name } = splitColumn(key);
    if (!within) continue;
    const objects = objectsOf(revision, within);
    if (store.db.get(sql`SELECT 1 FROM (${objects}) WHERE ${sql.identifier(within)} -> ${pathTo(name)} NOTNULL`))
      continue;
    const known = columnsIn(store, objects, "setting", within).map((column) => column.key);
    if (known.length > 0) throw new InputError(`the sweep has no column ${quote(key)}; ${suggest(key, known)}`);
  }
}
