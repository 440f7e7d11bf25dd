import type { ParameterValue } from "../parameters.ts";
import {
  type Choices,
  clamp,
  type Domain,
  positionOf,
  roundComputed,
  type Spacing,
  stepFrom,
  valueAt,
} from "./dimension.ts";

/** Below this share of a range's ends, neighbouring steps are the same floating-point number. */
const FINEST_STEP = 1e-15;

export function choicesOf(choices: readonly ParameterValue[], ordered?: boolean): Choices {
  const distinct = [...new Set(choices)];
  if (ordered !== undefined) return { type: "choice", choices: distinct, ordered };
  // Numbers are neighbours by size only when they are listed that way.
  const rises = distinct.every((value, index) => typeof value === "number" && !(value < Number(distinct[index - 1])));
  const falls = distinct.every((value, index) => typeof value === "number" && !(value > Number(distinct[index - 1])));
  return { type: "choice", choices: distinct, ordered: rises || falls };
}

/** The values from `min` to `max`; undefined when there are none. */
export function rangeOf(min: number, max: number, spacing: Spacing): Domain | undefined {
  const { integer, log, step, points, digits } = spacing;
  if (!Number.isFinite(max - min) || max < min || (log && min <= 0)) return undefined;
  if (min === max) return choicesOf([min]);
  if (points !== undefined) return choicesOf(spread(min, max, log, points, integer ? 0 : digits));
  const gap = step ?? (integer ? 1 : digits === undefined ? undefined : Number(`1e-${digits}`));
  if (gap === undefined || isTooFine(gap, min, max)) return { type: "range", min, max, log };
  const first = step === undefined ? stepFrom(0, gap, -wholeSteps(0, gap, -min)) : min;
  const last = stepFrom(first, gap, wholeSteps(first, gap, max));
  return last < first ? undefined : { type: "range", min: first, max: last, log, step: gap };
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
    const inside = clamp(Number(wanted), domain.min, domain.max);
    return domain.step === undefined ? inside : valueAt(domain, positionOf(domain, inside));
  }
  if (wanted !== undefined && domain.choices.includes(wanted)) return wanted;
  if (typeof wanted !== "number") return valueAt(domain, domain.ordered ? 0.5 : 0);
  const distance = (value: ParameterValue): number => Math.abs(Number(value) - wanted);
  return domain.choices.reduce((best, value) => (distance(value) < distance(best) ? value : best));
}
