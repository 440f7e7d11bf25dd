import { itemsOf, marked, plainValue, unmarked } from "../numerals.ts";
import type { ParameterValue } from "../parameters.ts";
import {
  type Choices,
  clamp,
  type Domain,
  levelCount,
  numberOf,
  positionOf,
  type Range,
  roundComputed,
  type Spacing,
  spelledFor,
  stepFrom,
  valueAt,
} from "./dimension.ts";

/** Below this share of a range's ends, neighbouring steps are the same floating-point number. */
const FINEST_STEP = 1e-15;
/** A range with more steps than this is taken to have a whole value. */
const MAX_STEPS_SEARCHED = 100;

export function choicesOf(choices: readonly ParameterValue[], ordered?: boolean): Choices {
  const distinct = [...new Set(choices)];
  if (ordered !== undefined) return { type: "choice", choices: distinct, ordered };
  // Numbers are neighbours by size only when they are listed that way.
  const numbers = distinct.map(numberOf);
  const rises = numbers.every((number, index) => number >= (numbers[index - 1] ?? number));
  const falls = numbers.every((number, index) => number <= (numbers[index - 1] ?? number));
  return { type: "choice", choices: distinct, ordered: rises || falls };
}

/** The values from `min` to `max`; undefined when there are none. */
export function rangeOf(min: number, max: number, spacing: Spacing): Domain | undefined {
  const { integer, log, step, points, digits } = spacing;
  if (!Number.isFinite(max - min) || max < min || (log && min <= 0)) return undefined;
  if (min === max || points !== undefined) {
    const values = min === max ? [min] : spread(min, max, log, points!, integer ? 0 : digits);
    return choicesOf(values.map((value) => spelledFor(spacing, value)));
  }
  const withReal = (range: Range): Range => (spacing.real && hasWholeValue(range) ? { ...range, real: true } : range);
  const gap = step ?? (integer ? 1 : digits === undefined ? undefined : Number(`1e-${digits}`));
  if (gap === undefined || isTooFine(gap, min, max)) return withReal({ type: "range", min, max, log });
  const first = step === undefined ? stepFrom(0, gap, -wholeSteps(0, gap, -min)) : min;
  const last = stepFrom(first, gap, wholeSteps(first, gap, max));
  return last < first ? undefined : withReal({ type: "range", min: first, max: last, log, step: gap });
}

/** Only such a range is marked as `real`. The mark changes no value of any other, but would change its plan's hash. */
function hasWholeValue(range: Range): boolean {
  const { min, max, step } = range;
  if (Math.ceil(min) > max) return false;
  if (step === undefined) return true;
  for (let level = 0; level < levelCount(range); level++) {
    if (level === MAX_STEPS_SEARCHED || Number.isInteger(stepFrom(min, step, level))) return true;
  }
  return false;
}

export const isTooFine = (step: number, min: number, max: number): boolean =>
  step < FINEST_STEP * Math.max(Math.abs(min), Math.abs(max));

/** The most steps from `start` that do not pass `end`. */
function wholeSteps(start: number, step: number, end: number): number {
  const nearest = Math.round((end - start) / step);
  return stepFrom(start, step, nearest) > end ? nearest - 1 : nearest;
}

function spread(min: number, max: number, log: boolean, points: number, digits: number | undefined): number[] {
  return Array.from({ length: points }, (_, index) => {
    const rest = points - 1 - index;
    const between = (low: number, high: number): number => (low * rest + high * index) / (points - 1);
    const value = log ? Math.exp(between(Math.log(min), Math.log(max))) : between(min, max);
    // What should be 0 can come out as 1e-17, which significant digits would keep.
    const isZero = !log && Math.abs(value) < FINEST_STEP * (max - min);
    const computed = index === 0 ? min : rest === 0 ? max : isZero ? 0 : roundComputed(value);
    return clamp(digits === undefined ? computed : Number(computed.toFixed(digits)) + 0, min, max);
  });
}

/** `wanted` if the domain allows it, or else the nearest value; without one, the middle or first. */
export function nearestTo(domain: Domain, wanted: ParameterValue | undefined): ParameterValue {
  if (domain.type === "range") {
    if (wanted === undefined) return valueAt(domain, 0.5);
    const inside = clamp(numberOf(wanted), domain.min, domain.max);
    return domain.step === undefined ? spelledFor(domain, inside) : valueAt(domain, positionOf(domain, inside));
  }
  if (wanted !== undefined && domain.choices.includes(wanted)) return wanted;
  if (Number.isNaN(numberOf(wanted))) return valueAt(domain, domain.ordered ? 0.5 : 0);
  const distance = (value: ParameterValue): number => Math.abs(Number(plainValue(value)) - numberOf(wanted));
  return domain.choices.reduce((best, value) => (distance(value) < distance(best) ? value : best));
}

/** The choice that is `value`, or else the only one with the same numbers, as 1.0 is to 1. */
export function choiceMeant(choices: readonly ParameterValue[], value: ParameterValue): ParameterValue | undefined {
  if (choices.includes(value)) return value;
  const byValue = (one: ParameterValue): ParameterValue => (itemsOf(one) ? marked(unmarked(one)) : numberOf(one));
  const equal = choices.filter((choice) => byValue(choice) === byValue(value));
  return equal.length === 1 ? equal[0] : undefined;
}
