// Turns a filter into SQL over `_attempts`. Users' names and values are always bound, and never written into a statement.

import {
  asksForValue,
  type CellValue,
  type Condition,
  InputError,
  JSON_COLUMNS,
  type JsonColumn,
  plainValue,
  quote,
  type Stage,
  splitColumn,
  suggest,
  TRIAL_STATUSES,
  type TrialStatus,
  valueToJson,
  type Where,
} from "@sweeplab/core";
import { getViewSelectedFields, type SQL, sql } from "drizzle-orm";
import { sqlList } from "./sql-list.ts";
import { isResultOf, resultsView } from "./views/results.ts";

/** Which of a revision's results to read. All that is given must hold. */
export interface ResultFilter {
  where?: Where;
  stage?: Stage;
  solver?: string;
  /** Canonical JSON, as in the `params` column. */
  params?: string;
  /** Ids, as the cells of a heat map list them. */
  configurations?: number[];
  instance?: string;
  status?: TrialStatus;
}

export interface ResultOrder {
  /** A column, named as in a filter. Without one, rows come in the order of the indexes, and nothing is sorted. */
  sort?: string;
  order?: "asc" | "desc";
}

const SHORTHANDS = ["stage", "solver", "params", "instance", "status"] as const;

const FIXED_CHOICES: Record<string, readonly string[]> = { status: TRIAL_STATUSES, stage: ["search", "confirm"] };

const VIEW_COLUMNS = new Map(Object.entries(getViewSelectedFields(resultsView)));

export const isNumberColumn = (name: string): boolean => VIEW_COLUMNS.get(name)?.dataType === "number";

/** How a column is read in SQL. */
interface Cell {
  /** NULL where a trial has none. */
  value: SQL;
  isNumber: SQL;
  isAmong(values: CellValue[]): SQL;
}

/** SQLite reads a quoted step of a path as a JSON string, so this holds for any name. */
export const pathTo = (name: string): string => `$.${JSON.stringify(name)}`;

export const paramsOfRevision = (revision: number): SQL =>
  sql`SELECT params FROM configurations WHERE id IN (SELECT configuration FROM requests WHERE revision = ${revision})`;

function jsonCell(revision: number, within: JsonColumn, name: string): Cell {
  const [column, path] = [sql.identifier(within), pathTo(name)];
  const isNumber = sql`json_type(${column}, ${path}) IN ('integer', 'real')`;
  const [json, plain] = [sql`${column} -> ${path}`, sql`${column} ->> ${path}`];
  return {
    // A choice of null is a value, which sorts as its text.
    value: sql`coalesce(${plain}, ${json})`,
    isNumber,
    isAmong(values) {
      const texts = values.map(valueToJson);
      const numbers = sqlList(values.filter((value) => typeof plainValue(value) === "number").map(valueToJson));
      // 3.1 finds 3.10, unless both are choices of the parameter.
      const isNoChoice = sql`NOT EXISTS (SELECT 1 FROM (${paramsOfRevision(revision)}) WHERE params -> ${path} = value)`;
      const bySize = sql`SELECT value ->> '$' FROM ${numbers} WHERE ${within === "params" ? isNoChoice : sql`1`}`;
      return sql`(${json} IN ${sqlList(texts)} OR ${isNumber} AND ${plain} IN (${bySize}))`;
    },
  };
}

function viewCell(name: string): Cell {
  if (!VIEW_COLUMNS.has(name)) {
    const others = JSON_COLUMNS.map((column) => `${column}.NAME`).join(", ");
    throw new InputError(`results have no column ${quote(name)}; ${suggest(name, [...VIEW_COLUMNS.keys(), others])}`);
  }
  const value = sql`${sql.identifier(name)}`;
  return { value, isNumber: sql`1`, isAmong: (values) => sql`${value} IN ${sqlList(values.map(plainValue))}` };
}

function cellOf(revision: number, key: string): Cell {
  const { within, name } = splitColumn(key);
  return within ? jsonCell(revision, within, name) : viewCell(name);
}

/** Refuses a condition that no value of a column of the view could meet, which must be a mistake. */
function checkFits(name: string, { in: values = [], min, max }: Condition): void {
  const isNumber = isNumberColumn(name);
  if (!isNumber && (min !== undefined || max !== undefined))
    throw new InputError(`${name} holds text, so it has no min or max; use in or contains`);
  for (const value of values) {
    const json = valueToJson(value);
    if (isNumber ? typeof plainValue(value) !== "number" : !json.startsWith('"')) {
      const advice = json === "null" ? '; {"absent": true} finds the trials that have none' : "";
      throw new InputError(`${name} holds ${isNumber ? "numbers" : "text"}, not ${json}${advice}`);
    }
    const choices = FIXED_CHOICES[name];
    if (choices && !choices.includes(String(value)))
      throw new InputError(`${name} is never ${json}; ${suggest(String(value), choices)}`);
  }
}

const allOf = (parts: (SQL | false | undefined)[]): SQL =>
  sql`(${sql.join([sql`1`, ...parts.filter((part) => !!part)], sql` AND `)})`;

function conditionOn(revision: number, key: string, condition: Condition): SQL {
  const { value, isNumber, isAmong } = cellOf(revision, key);
  if (VIEW_COLUMNS.has(key)) checkFits(key, condition);
  const { min, max, contains, absent } = condition;
  if (!asksForValue(condition)) return absent ? sql`${value} IS NULL` : sql`${value} IS NOT NULL`;
  const passes = allOf([
    condition.in && isAmong(condition.in),
    min !== undefined && sql`${value} >= ${min}`,
    max !== undefined && sql`${value} <= ${max}`,
    (min ?? max) !== undefined && isNumber,
    contains !== undefined && sql`instr(lower(${value}), lower(${contains})) > 0`,
  ]);
  return absent ? sql`(${passes} OR ${value} IS NULL)` : passes;
}

/** The columns that a filter looks at, each with its condition. */
export function conditionsOf(filter: ResultFilter): [key: string, condition: Condition][] {
  const short = SHORTHANDS.flatMap((key): [string, Condition][] =>
    filter[key] === undefined ? [] : [[key, { in: [filter[key]] }]],
  );
  return [...short, ...Object.entries(filter.where ?? {})];
}

/** Over rows that have the columns of `_attempts` which the filter names. */
export function passesFilter(revision: number, filter: ResultFilter): SQL {
  const { configurations, where } = filter;
  const trials = where?.trial?.absent ? undefined : where?.trial?.in?.map(plainValue);
  return allOf([
    ...conditionsOf(filter).map(([key, condition]) => conditionOn(revision, key, condition)),
    configurations && sql`configuration_id IN ${sqlList(configurations)}`,
    // This changes no answer, and spares reading the trials of all other configurations.
    trials && sql`configuration_id IN (SELECT configuration FROM attempts WHERE id IN ${sqlList(trials)})`,
  ]);
}

/** What follows FROM, for the results that pass. */
export const filteredResults = (revision: number, filter: ResultFilter): SQL =>
  sql`_attempts WHERE ${isResultOf(revision)} AND ${passesFilter(revision, filter)}`;

export const sortKeyOf = (revision: number, key: string): SQL => cellOf(revision, key).value;

/** Trials without a value come last either way. */
export const orderBy = (key: SQL, order: ResultOrder["order"], trial: SQL): SQL =>
  sql`ORDER BY ${key} ${order === "desc" ? sql`DESC` : sql`ASC`} NULLS LAST, ${trial}`;
