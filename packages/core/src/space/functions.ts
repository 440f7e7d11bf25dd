import { NULL_CHOICE } from "../numerals.ts";
import {
  asNumber,
  computed,
  itemwise,
  listOf,
  membersOf,
  type Operand,
  type Operands,
  sequence,
  truthOf,
} from "./operators.ts";

export interface KnownFunction {
  /** The names of its arguments, in order. "..." takes any number, as one list of values; "?" marks an optional one. */
  takes: readonly string[];
  /** Gets the values of "..." in `rest`, and the others in order, with undefined for those left out. */
  apply(values: readonly (Operands | undefined)[], rest: readonly Operands[]): Operands;
  /** The same for single values, which is quicker. */
  applyToItems?(...items: Operand[]): Operand;
  /** It gets its arguments as text. */
  readsText?: boolean;
  /** Even when its arguments are single values. */
  makesList?: boolean;
}

/** A function of single values, which is applied to each item of a list. Optional arguments go at the end. */
export const ofItems = (takes: string[], apply: (...items: Operand[]) => Operand): KnownFunction => ({
  takes,
  applyToItems: apply,
  apply: (values, rest) => itemwise([...values.filter((value) => value !== undefined), ...rest], apply),
});

const numeric = (apply: (...values: number[]) => number, takes = ["x"]): KnownFunction =>
  ofItems(takes, (...items) => computed(apply(...items.map(asNumber))));

const extreme = (pick: (a: number, b: number) => number, start: number): KnownFunction => ({
  takes: ["..."],
  apply: (_, rest) =>
    computed(rest.flatMap(membersOf).reduce<number>((best, item) => pick(best, asNumber(item)), start)),
});

/** R's rounding: to the nearer of the two candidates as floating-point numbers, and in a tie to the even one. */
export function roundTo(value: number, digits = 0): number {
  if (Number.isNaN(digits)) return Number.NaN;
  const scale = Number(`1e${Math.round(digits)}`);
  const below = Math.floor(value * scale);
  const [down, up] = [below / scale, Math.ceil(value * scale) / scale];
  const lean = value - down - (up - value);
  return (lean < 0 || (lean === 0 && below % 2 === 0) ? down : up) + 0;
}

/** Among numbers, R makes TRUE 1. */
function combine(items: Operand[]): Operand[] {
  const types = new Set(items.map((item) => typeof item));
  const isNumeric = types.has("number") && !types.has("string");
  return isNumeric ? items.map((item) => (item === null ? null : Number(item))) : items;
}

const first = (value: Operands): number => asNumber(listOf(value)[0] ?? null);

export const FUNCTIONS: Readonly<Record<string, KnownFunction>> = {
  abs: numeric(Math.abs),
  ceiling: numeric(Math.ceil),
  exp: numeric(Math.exp),
  floor: numeric(Math.floor),
  length: {
    takes: ["x"],
    apply: ([list = null]) => (list === null ? null : list === NULL_CHOICE ? 0 : membersOf(list).length),
  },
  log: numeric((x, base = Math.E) => Math.log(x) / Math.log(base), ["x", "base?"]),
  log2: numeric(Math.log2),
  log10: numeric(Math.log10),
  max: extreme(Math.max, -Infinity),
  min: extreme(Math.min, Infinity),
  pmax: numeric(Math.max, ["..."]),
  pmin: numeric(Math.min, ["..."]),
  round: numeric(roundTo, ["x", "digits?"]),
  sqrt: numeric(Math.sqrt),
  trunc: numeric(Math.trunc),
  "as.character": { ...ofItems(["x"], (text) => text), readsText: true },
  "as.integer": numeric(Math.trunc),
  "as.logical": ofItems(["x"], truthOf),
  "as.numeric": numeric(Number),
  "is.na": ofItems(["x"], (item) => item === null),
  ifelse: ofItems(["test", "yes", "no"], (test, yes, no) => (truthOf(test) === null ? null : truthOf(test) ? yes : no)),
  xor: ofItems(["x", "y"], (x, y) => (truthOf(x) === null || truthOf(y) === null ? null : truthOf(x) !== truthOf(y))),
  c: { takes: ["..."], makesList: true, apply: (_, rest) => combine(rest.flatMap(listOf)) },
  seq: {
    takes: ["from", "to", "by?"],
    makesList: true,
    apply: ([from, to, by]) => sequence(first(from!), first(to!), by === undefined ? undefined : first(by)),
  },
};
