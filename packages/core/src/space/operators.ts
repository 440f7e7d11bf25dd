import { InputError } from "../errors.ts";
import { itemsOf, plainValue, unmarked } from "../numerals.ts";
import type { ParameterValue } from "../parameters.ts";
import { roundComputed } from "./dimension.ts";

/** Null is an inactive parameter, and whatever depends on one: R's NA. */
export type Operand = ParameterValue | null;

/** One value or a list. */
export type Operands = Operand | readonly Operand[];

type Binary = (a: Operand, b: Operand) => Operand;

const MAX_LIST_LENGTH = 1_000_000;

export const isList = (value: Operands): value is readonly Operand[] => Array.isArray(value);

export const listOf = (value: Operands): readonly Operand[] => (isList(value) ? value : [value]);

/** Applies `apply` item by item, repeating shorter lists as R does. */
export function itemwise(values: readonly Operands[], apply: (...items: Operand[]) => Operand): Operands {
  if (!values.some(isList)) return apply(...(values as Operand[]));
  const lists = values.map(listOf);
  const length = lists.some((list) => list.length === 0) ? 0 : Math.max(...lists.map((list) => list.length));
  return listWith(length, (at) => apply(...lists.map((list) => list[at % list.length] ?? null)));
}

export function listWith(length: number, itemAt: (index: number) => Operand): Operand[] {
  if (length < 0 || length > MAX_LIST_LENGTH) {
    throw new InputError(`a list would have ${length} items, and can have 0 to ${MAX_LIST_LENGTH}`);
  }
  return Array.from({ length }, (_, index) => itemAt(index));
}

/** A choice such as "2" counts as its number; other text gives NaN. */
export const asNumber = (operand: Operand): number =>
  operand === null || (typeof operand === "string" && operand.trim() === "") ? Number.NaN : Number(operand);

export function truthOf(operand: Operand): boolean | null {
  if (typeof operand === "string" && /^(true|false)$/i.test(operand)) return /^true$/i.test(operand);
  const number = asNumber(operand);
  return Number.isNaN(number) ? null : number !== 0;
}

export function negate(operand: Operand): boolean | null {
  const truth = truthOf(operand);
  return truth === null ? null : !truth;
}

function isEqual(a: Operand, b: Operand): boolean {
  if (a === b || a === null || b === null) return a === b;
  if (typeof a === typeof b) return !!itemsOf(a) && JSON.stringify(unmarked(a)) === JSON.stringify(unmarked(b));
  const mixesTextAndTruth = typeof a !== "number" && typeof b !== "number";
  return mixesTextAndTruth ? truthOf(a) === truthOf(b) : asNumber(a) === asNumber(b);
}

/** The items of a list, which may be a parameter's value. */
export const membersOf = (list: Operands): readonly Operand[] => itemsOf(list)?.map(plainValue) ?? listOf(list);

export const isMember = (item: Operand, list: Operands): boolean =>
  membersOf(list).some((other) => isEqual(item, other));

/** Rounded, so that 0.1 + 0.2 equals 0.3. */
export const computed = (result: number): Operand =>
  Number.isNaN(result) ? null : Number.isInteger(result) ? result : roundComputed(result);

/** `from`, `from + step` and so on, not past `to`. Empty when one of them is NaN. */
export function sequence(from: number, to: number, step = to < from ? -1 : 1): Operand[] {
  return listWith(Math.floor(roundComputed((to - from) / step)) + 1, (index) => computed(from + index * step));
}

const arithmetic =
  (apply: (a: number, b: number) => number): Binary =>
  (a, b) =>
    computed(apply(asNumber(a), asNumber(b)));

const equal: Binary = (a, b) => (a === null || b === null ? null : isEqual(a, b));

const and: Binary = (a, b) => (truthOf(a) === false || truthOf(b) === false ? false : truthOf(a) && truthOf(b));
const or: Binary = (a, b) => negate(and(negate(a), negate(b)));

const quotient = (a: number, b: number): number => Math.floor(asNumber(computed(a / b)));
const modulo = arithmetic((a, b) => a - b * quotient(a, b));

/** Whole exponents go by squaring, which keeps 2^40 exact. */
function power(base: number, exponent: number): number {
  if (exponent === 0 || base === 1) return 1;
  if (!Number.isInteger(exponent)) return Math.exp(exponent * Math.log(base));
  if (exponent < 0) return 1 / power(base, -exponent);
  return (exponent % 2 === 1 ? base : 1) * power(base * base, Math.floor(exponent / 2));
}

interface Operator {
  /** A higher one binds tighter. The order is that of R's ?Syntax. */
  precedence: number;
  groupsRight?: boolean;
  /** Absent where the right side is taken whole, or the result is a list. */
  apply?: Binary;
  /** It compares text with text when either side is written as text. */
  compares?: boolean;
}

const ordering = (compare: (a: number, b: number) => boolean): Operator => ({
  precedence: 7,
  compares: true,
  apply: (a, b) => (Number.isNaN(asNumber(a)) || Number.isNaN(asNumber(b)) ? null : compare(asNumber(a), asNumber(b))),
});

export const NOT_PRECEDENCE = 3;
export const SIGN_PRECEDENCE = 13;

export const BINARY: Record<string, Operator> = {
  "||": { precedence: 1, apply: or },
  "|": { precedence: 1, apply: or },
  "&&": { precedence: 2, apply: and },
  "&": { precedence: 2, apply: and },
  "==": { precedence: 6, compares: true, apply: equal },
  "!=": { precedence: 6, compares: true, apply: (a, b) => negate(equal(a, b)) },
  "<": ordering((a, b) => a < b),
  "<=": ordering((a, b) => a <= b),
  ">": ordering((a, b) => a > b),
  ">=": ordering((a, b) => a >= b),
  "+": { precedence: 9, apply: arithmetic((a, b) => a + b) },
  "-": { precedence: 9, apply: arithmetic((a, b) => a - b) },
  "*": { precedence: 10, apply: arithmetic((a, b) => a * b) },
  "/": { precedence: 10, apply: arithmetic((a, b) => a / b) },
  "%": { precedence: 10, apply: modulo },
  "%%": { precedence: 11, apply: modulo },
  "%/%": { precedence: 11, apply: arithmetic(quotient) },
  "%in%": { precedence: 11, compares: true },
  in: { precedence: 11, compares: true },
  ":": { precedence: 12 },
  "^": { precedence: 14, groupsRight: true, apply: arithmetic(power) },
  "**": { precedence: 14, groupsRight: true, apply: arithmetic(power) },
};
