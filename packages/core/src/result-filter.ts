// Which of a sweep's results to show. The store applies a filter, and the dashboard holds one in its address.
import { marked, type PlainValue, parseWithNumerals, plainValue, spellNumerals } from "./numerals.ts";

/** A value of a column. Numerals, null and lists are marked: see numerals.ts. */
export type CellValue = string | number | boolean;

/** A value passes if all of the first four hold for it. Both ends of a range are included. */
export interface Condition {
  in?: CellValue[];
  min?: number;
  max?: number;
  /** Ignores the case of the letters A to Z. */
  contains?: string;
  /** Whether trials without a value pass, such as those in which a parameter is inactive. Alone, it selects those. */
  absent?: boolean;
}

/** By column: one of the `results` view, or `params.NAME`, `metrics.NAME` or `features.NAME`. All must hold. */
export type Where = Record<string, Condition>;

export const JSON_COLUMNS = ["params", "metrics", "features"] as const;
export type JsonColumn = (typeof JSON_COLUMNS)[number];

/** All that follows the first dot is the name, whatever it holds. */
export function splitColumn(key: string): { within?: JsonColumn; name: string } {
  const within = JSON_COLUMNS.find((column) => key.startsWith(`${column}.`));
  return { within, name: within ? key.slice(within.length + 1) : key };
}

export const asksForValue = (condition: Condition): boolean =>
  [condition.in, condition.min, condition.max, condition.contains].some((part) => part !== undefined);

/** As JSON, in which a bare value is short for a condition that allows only it. */
export function whereToJson(where: Where): string {
  const shortened = (condition: Condition): unknown => {
    const [only] = condition.in ?? [];
    const isAlone = JSON.stringify(condition) === JSON.stringify({ in: [only] });
    return isAlone && !valueToJson(only!).startsWith("[") ? only : condition;
  };
  const entries = Object.entries(where).map(([key, condition]) => [key, shortened(condition)]);
  return spellNumerals(JSON.stringify(Object.fromEntries(entries)));
}

export const valueToJson = (value: CellValue): string => spellNumerals(JSON.stringify(value));

export const valueFromJson = (json: string): CellValue => marked(parseWithNumerals(json) as PlainValue);

const EXAMPLE = '{"status": "ok", "params.rate": {"min": 0.001, "max": 0.1}}';

const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The inverse of `whereToJson`. Throws a SyntaxError that says what is wrong. */
export function whereFromJson(json: string): Where {
  let parsed: unknown;
  try {
    parsed = parseWithNumerals(json);
  } catch {
    parsed = undefined;
  }
  if (!isObject(parsed)) throw new SyntaxError(`expected a JSON object such as ${EXAMPLE}, not ${json.slice(0, 80)}`);
  return Object.fromEntries(Object.entries(parsed).map(([key, given]) => [key, conditionFrom(key, given)]));
}

function conditionFrom(key: string, given: unknown): Condition {
  const wrong = (complaint: string): SyntaxError => new SyntaxError(`${JSON.stringify(key)} ${complaint}`);
  if (Array.isArray(given)) throw wrong('has a list; write {"in": [...]} with the values that may pass');
  if (!isObject(given)) return { in: [marked(given as PlainValue)] };
  const parts = Object.entries(given).map(([part, value]): [string, unknown] => {
    const expected = (what: string): SyntaxError => wrong(`needs ${what} as ${part}, not ${valueToJson(value)}`);
    switch (part) {
      case "in":
        if (!Array.isArray(value) || value.some(isObject)) throw expected("a list of values");
        return [part, value.map(marked)];
      case "min":
      case "max":
        if (!Number.isFinite(plainValue(value))) throw expected("a number");
        return [part, plainValue(value)];
      case "contains":
        if (typeof value !== "string" || valueToJson(value)[0] !== '"') throw expected("text");
        return [part, value];
      case "absent":
        if (typeof value !== "boolean") throw expected("true or false");
        return [part, value];
      default:
        throw wrong(`has ${JSON.stringify(part)}; use in, min, max, contains or absent`);
    }
  });
  if (parts.length === 0) throw wrong("has no condition; use in, min, max, contains or absent");
  return Object.fromEntries(parts);
}
