import type { ParameterValue } from "../parameters.ts";
import { roundComputed } from "./dimension.ts";

/** Null is an inactive parameter, and whatever depends on one: R's NA. */
export type Operand = ParameterValue | null;

type Binary = (a: Operand, b: Operand) => Operand;

/** A choice such as "2" counts as its number; other text gives NaN. */
const numberOf = (operand: Operand): number =>
  operand === null || (typeof operand === "string" && operand.trim() === "") ? Number.NaN : Number(operand);

export function truthOf(operand: Operand): boolean | null {
  if (typeof operand === "string" && /^(true|false)$/i.test(operand)) return /^true$/i.test(operand);
  const number = numberOf(operand);
  return Number.isNaN(number) ? null : number !== 0;
}

export function negate(operand: Operand): boolean | null {
  const truth = truthOf(operand);
  return truth === null ? null : !truth;
}

export function isEqual(a: Operand, b: Operand): boolean {
  if (a === null || b === null) return false;
  if (typeof a === typeof b) return a === b;
  const mixesTextAndTruth = typeof a !== "number" && typeof b !== "number";
  return mixesTextAndTruth ? truthOf(a) === truthOf(b) : numberOf(a) === numberOf(b);
}

/** Rounded, so that 0.1 + 0.2 equals 0.3. */
const computed = (result: number): Operand =>
  Number.isNaN(result) ? null : Number.isInteger(result) ? result : roundComputed(result);

const arithmetic =
  (apply: (a: number, b: number) => number): Binary =>
  (a, b) =>
    computed(apply(numberOf(a), numberOf(b)));

const ordering =
  (compare: (a: number, b: number) => boolean): Binary =>
  (a, b) =>
    Number.isNaN(numberOf(a)) || Number.isNaN(numberOf(b)) ? null : compare(numberOf(a), numberOf(b));

const equal: Binary = (a, b) => (a === null || b === null ? null : isEqual(a, b));

const and: Binary = (a, b) => (truthOf(a) === false || truthOf(b) === false ? false : truthOf(a) && truthOf(b));
const or: Binary = (a, b) => negate(and(negate(a), negate(b)));

const modulo = arithmetic((a, b) => a - b * Math.floor(roundComputed(a / b)));

const power = arithmetic((base, exponent) => {
  if (exponent === 0) return 1;
  const sign = base < 0 ? Math.cos(Math.PI * exponent) : 1;
  if (base < 0 && !Number.isInteger(exponent)) return Number.NaN;
  return sign * Math.exp(exponent * Math.log(Math.abs(base)));
});

/** A higher precedence binds tighter. */
export const BINARY: Record<string, { precedence: number; apply: Binary }> = {
  "||": { precedence: 1, apply: or },
  "|": { precedence: 1, apply: or },
  "&&": { precedence: 2, apply: and },
  "&": { precedence: 2, apply: and },
  "==": { precedence: 6, apply: equal },
  "!=": { precedence: 6, apply: (a, b) => negate(equal(a, b)) },
  "<": { precedence: 7, apply: ordering((a, b) => a < b) },
  "<=": { precedence: 7, apply: ordering((a, b) => a <= b) },
  ">": { precedence: 7, apply: ordering((a, b) => a > b) },
  ">=": { precedence: 7, apply: ordering((a, b) => a >= b) },
  "+": { precedence: 9, apply: arithmetic((a, b) => a + b) },
  "-": { precedence: 9, apply: arithmetic((a, b) => a - b) },
  "*": { precedence: 10, apply: arithmetic((a, b) => a * b) },
  "/": { precedence: 10, apply: arithmetic((a, b) => a / b) },
  "%": { precedence: 10, apply: modulo },
  "%%": { precedence: 11, apply: modulo },
  "%/%": { precedence: 11, apply: arithmetic((a, b) => Math.floor(roundComputed(a / b))) },
  "^": { precedence: 12, apply: power },
};

interface KnownFunction {
  apply(operands: Operand[]): Operand;
  variadic?: boolean;
}

const numeric = (apply: (...values: number[]) => number): KnownFunction => ({
  apply: (operands) => computed(apply(...operands.map(numberOf))),
});

export const FUNCTIONS: Record<string, KnownFunction> = {
  abs: numeric(Math.abs),
  ceiling: numeric(Math.ceil),
  floor: numeric(Math.floor),
  log: numeric(Math.log),
  max: { ...numeric(Math.max), variadic: true },
  min: { ...numeric(Math.min), variadic: true },
  sqrt: numeric(Math.sqrt),
  "as.integer": numeric(Math.trunc),
  "as.numeric": numeric(Number),
  "is.na": { apply: ([operand]) => operand === null },
};
