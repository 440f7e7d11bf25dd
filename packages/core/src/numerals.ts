/*
 * A numeral is a number that JavaScript would print otherwise than it is written, such as 1.0, 3.10, 1e3 or
 * 9007199254740993. It is held as its JSON text behind a mark. Being a string, it compares with ===, and passes
 * unchanged through plans, queues and pipes. A choice that is null or a list is held the same way, for the same
 * reasons.
 * Wherever a value leaves sweeplab, use `textOf`, `spellNumerals` or `unmarked`.
 */

/** Unicode reserves this noncharacter for a program's internal use, so no user's text starts with it. */
const MARK = "\uFDD0";

const JSON_NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?`;
const NUMERAL = new RegExp(`^${MARK}${JSON_NUMBER}$`);
/** A whole string of JSON text that is no key. */
const QUOTED_MARKED = new RegExp(String.raw`(?<!\\)"${MARK}[^"\\]*(?:\\.[^"\\]*)*"(?!:)`, "g");
/** Strings are matched so that the digits inside them are skipped. */
const STRING_OR_NUMBER = new RegExp(String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|${JSON_NUMBER}`, "g");

export const isNumeral = (value: unknown): boolean => typeof value === "string" && NUMERAL.test(value);

/** A parameter's value as JavaScript has it. */
export type PlainValue = string | number | boolean | null | readonly PlainValue[];

export const NULL_CHOICE = `${MARK}null`;

/** The inverse of `unmarked`. A list may hold values that are marked already. */
export function marked(value: PlainValue): string | number | boolean {
  return typeof value === "object" ? MARK + spellNumerals(JSON.stringify(value)) : value;
}

/** The items of a choice that is a list, each held as a value is. Undefined for any other value. */
export function itemsOf(value: unknown): (string | number | boolean)[] | undefined {
  if (typeof value !== "string" || !value.startsWith(`${MARK}[`)) return undefined;
  try {
    return (parseWithNumerals(value.slice(1)) as PlainValue[]).map(marked);
  } catch {
    return undefined;
  }
}

/** Whether it is a numeral, null or a list. */
export const isMarked = (value: unknown): boolean =>
  typeof value === "string" && value[0] === MARK && (value === NULL_CHOICE || isNumeral(value) || !!itemsOf(value));

/** A value to hand to JavaScript. */
export const unmarked = (value: string | number | boolean): PlainValue =>
  isMarked(value) ? JSON.parse(String(value).slice(1)) : value;

/** The value that is written as this JSON number. */
export function numberWritten(text: string): number | string {
  return String(Number(text)) === text ? Number(text) : MARK + text;
}

/** A number that every language reads as a real: 1 becomes 1.0. */
export function asReal(value: number): number | string {
  return Number.isInteger(value) && !String(value).includes("e") ? `${MARK}${value}.0` : value;
}

/** A value as a word of a command, or as a person reads it. */
export const textOf = (value: string | number | boolean): string =>
  isMarked(value) ? String(value).slice(1) : String(value);

/** A value to compute with: a numeral becomes the nearest number. */
export const plainValue = <Value>(value: Value): Value | number =>
  isNumeral(value) ? Number(String(value).slice(1)) : value;

/** Turns the marked values in JSON text into the numbers, nulls and lists that they stand for. */
export function spellNumerals(json: string): string {
  if (!json.includes(MARK)) return json;
  return json.replace(QUOTED_MARKED, (quoted) => {
    const value: string = JSON.parse(quoted);
    return isMarked(value) ? value.slice(1) : quoted;
  });
}

/** Turns the numerals in any other text, such as CSV, into what was written. */
export const withoutMarks = (text: string): string => text.replaceAll(MARK, "");

/** `JSON.parse` that keeps how each number is written: the inverse of `spellNumerals`. */
export function parseWithNumerals(json: string): unknown {
  // Most texts hold no numeral, and seeing that natively is several times quicker than looking at each number.
  const plain: unknown = JSON.parse(json);
  if (JSON.stringify(plain) === json) return plain;
  const keep = (token: string): string =>
    token.startsWith('"') || String(Number(token)) === token ? token : `"${MARK}${token}"`;
  return JSON.parse(json.replace(STRING_OR_NUMBER, keep));
}

/** The one of `choices` that is this value, or else the same number written otherwise. Failing both, the value. */
export function asWrittenIn<Value>(choices: readonly Value[], value: Value): Value {
  return choices.includes(value) ? value : (choices.find((one) => plainValue(one) === plainValue(value)) ?? value);
}
