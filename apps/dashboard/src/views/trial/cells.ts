// A trial's values, by the keys that filters use. Users' names have a prefix there, so none is taken for one of ours.

import { secondsText, significant } from "@sweeplab/reporter/numbers";
import { splitColumn, type TrialRow } from "@sweeplab/server/client";

/** Significant digits of a measured number. Parameters are never rounded. */
export const DIGITS = { table: 6, page: 12 };

function objectIn(row: TrialRow, within: "params" | "metrics" | "features"): Record<string, unknown> {
  return (within === "features" ? JSON.parse(String(row.features ?? null)) : row[within]) ?? {};
}

export const keysIn = (row: TrialRow, within: "params" | "metrics" | "features"): string[] =>
  Object.keys(objectIn(row, within)).map((name) => `${within}.${name}`);

/** Undefined where the trial has no value. A parameter's null is a value. */
export function cellOf(row: TrialRow, key: string): unknown {
  const { within, name } = splitColumn(key);
  if (!within) return row[name] ?? undefined;
  const object = objectIn(row, within);
  return Object.hasOwn(object, name) ? object[name] : undefined;
}

/** Text that could be taken for a number, a list or nothing keeps its quotation marks. */
const quotedIfUnclear = (text: string): string =>
  /^(|true|false|null|-?\d[\d.e+-]*|\[.*\])$/i.test(text) ? JSON.stringify(text) : text;

/** `{"evaluations":100,"restart":true}` as "evaluations=100, restart=true" */
const budgetText = (json: string): string => json.replace(/[{}"]/g, "").replaceAll(":", "=").replaceAll(",", ", ");

/** The gap to the lower bound is stored as a fraction, and shown in percent. */
export const isPercent = (key: string): boolean => key === "gap";

/** Undefined where the trial has no value. */
export function textIn(row: TrialRow, key: string, digits: number): string | undefined {
  const value = cellOf(row, key);
  if (value === undefined) return undefined;
  const { within, name } = splitColumn(key);
  if (within === "params" && Object.hasOwn(row.spellings, name)) return row.spellings[name];
  if (typeof value === "string") return within ? quotedIfUnclear(value) : value;
  if (key === "budget") return budgetText(JSON.stringify(value));
  if (typeof value !== "number" || within === "params" || (Number.isSafeInteger(value) && !isPercent(key)))
    return JSON.stringify(value);
  if (isPercent(key)) return `${(100 * value).toFixed(2)}%`;
  return key === "seconds" ? secondsText(value) : significant(value, digits);
}

/** One of a column's values, which is given as JSON. */
export function choiceText(key: string, json: string): string {
  if (!json.startsWith('"')) return json;
  const text: string = JSON.parse(json);
  if (key === "budget" && text.startsWith("{")) return budgetText(text);
  return splitColumn(key).within ? quotedIfUnclear(text) : text;
}

/** A column's plain name. A user's name that another of `keys` has too keeps its prefix, as in a CSV export. */
export function namesOf(keys: readonly string[]): (key: string) => string {
  const byName = new Map<string, number>();
  for (const { name } of keys.map(splitColumn)) byName.set(name, (byName.get(name) ?? 0) + 1);
  return (key) => {
    const { name } = splitColumn(key);
    return byName.get(name) === 1 ? name : key;
  };
}
