import { asReal, plainValue } from "../numerals.ts";
import type { ParameterValue } from "../parameters.ts";

export interface Choices {
  type: "choice";
  /** A fixed parameter has one. */
  choices: ParameterValue[];
  ordered: boolean;
}

export interface Range {
  type: "range";
  min: number;
  max: number;
  log: boolean;
  /** In a continuous log range: ratios are of the distances from this. Absent for 0. */
  origin?: number;
  /** Values are `min` plus a multiple of this, and `max` is one of them. Absent in a continuous range. */
  step?: number;
  /** Whole values are written with a point. Absent when the solver cannot tell, or the range has none. */
  real?: true;
}

/** The values that one parameter can take. */
export type Domain = Choices | Range;

/** Which values between its ends a range takes. */
export interface Spacing {
  integer: boolean;
  log: boolean;
  step?: number;
  points?: number;
  digits?: number;
  real?: true;
}

/** A range with an end that is a formula of other parameters. `SpaceRules` gives its domain in a configuration. */
export interface DependentRange extends Spacing {
  type: "dependent";
  min: number | string;
  max: number | string;
}

/** A parameter whose values are known. */
export type ResolvedDimension = Domain & { name: string; default: ParameterValue; when?: string };

/** Its default is the value nearest to `default` in the range of the moment, or else that range's middle. */
export type DependentDimension = DependentRange & { name: string; default?: ParameterValue; when?: string };

export type Dimension = ResolvedDimension | DependentDimension;

/** A continuous value is given to about a millionth of its range: finer digits only clutter a pasted winner. */
const RANGE_DIGITS = 6;
const MAX_DIGITS = 12;

/** Hides the last bits, in which hosts' math functions may differ. */
export const roundComputed = (value: number): number => Number(value.toPrecision(MAX_DIGITS));

/** A number as a range gives it. */
export const spelledFor = ({ real }: { real?: true }, value: number): ParameterValue => (real ? asReal(value) : value);

/** NaN for text. */
export function numberOf(value: ParameterValue | undefined): number {
  const plain = plainValue(value);
  return typeof plain === "number" ? plain : Number.NaN;
}

/** How many values there are; Infinity in a continuous range, and in one whose ends are not known yet. */
export function levelCount(domain: Domain | DependentRange): number {
  if (domain.type === "dependent") return Infinity;
  if (domain.type === "choice") return domain.choices.length;
  return domain.step === undefined ? Infinity : Math.round((domain.max - domain.min) / domain.step) + 1;
}

/** The value numbered `level`, from 0, of choices or of a range with a step. */
export function levelValue(domain: Domain, level: number): ParameterValue {
  return domain.type === "choice"
    ? domain.choices[level]!
    : spelledFor(domain, stepFrom(domain.min, domain.step!, level));
}

/** `start + count × step` in decimal, so that three steps of 0.1 make 0.3. */
export function stepFrom(start: number, step: number, count: number): number {
  const places = Math.max(decimalPlaces(start), decimalPlaces(step));
  // Adding 0 turns -0 into 0.
  return Number((start + count * step).toFixed(Math.min(places, 100))) + 0;
}

function decimalPlaces(value: number): number {
  if (Number.isInteger(value)) return 0;
  const [mantissa, exponent] = Math.abs(value).toExponential().split("e");
  return Math.max(0, mantissa!.replace(".", "").length - 1 - Number(exponent));
}

/** The value at `position` in [0, 1]. Uniform positions give uniform values, or log-uniform ones. */
export function valueAt(domain: Domain, position: number): ParameterValue {
  const last = levelCount(domain) - 1;
  if (domain.type === "choice") return levelValue(domain, clamp(Math.floor(position * (last + 1)), 0, last));
  const [low, high] = scaledEnds(domain);
  const scaled = low + position * (high - low);
  const value = domain.log ? (domain.origin ?? 0) + Math.exp(scaled) : scaled;
  if (domain.step !== undefined) {
    return levelValue(domain, clamp(Math.round((value - domain.min) / domain.step), 0, last));
  }
  const sizeToWidth = (domain.log ? 1 : Math.abs(value)) / (high - low);
  const digits = clamp(Math.ceil(Math.log10(sizeToWidth)) + RANGE_DIGITS + 1, 1, MAX_DIGITS);
  return spelledFor(domain, clamp(Number(value.toPrecision(digits)), domain.min, domain.max));
}

/** The inverse of `valueAt`. A number outside a range gets a position outside [0, 1]. */
export function positionOf(domain: Domain, value: ParameterValue): number {
  if (domain.type === "choice") return (domain.choices.indexOf(value) + 0.5) / domain.choices.length;
  const [low, high] = scaledEnds(domain);
  return ((domain.log ? Math.log(numberOf(value) - (domain.origin ?? 0)) : numberOf(value)) - low) / (high - low);
}

/** How far the next value lies from `position`; 0 in a continuous range. */
export function gapAt(domain: Domain | DependentRange, position: number): number {
  if (domain.type !== "range" || !domain.log || domain.step === undefined) return 1 / levelCount(domain);
  const [low, high] = scaledEnds(domain);
  return Math.log1p(domain.step / Math.exp(low + position * (high - low))) / (high - low);
}

/** Whether `value` is one of the domain's. */
export function includes(domain: Domain, value: ParameterValue): boolean {
  if (domain.type === "choice") return domain.choices.includes(value);
  const number = numberOf(value);
  if (!(number >= domain.min && number <= domain.max)) return false;
  const { min, step } = domain;
  return (
    value === (step === undefined ? spelledFor(domain, number) : levelValue(domain, Math.round((number - min) / step)))
  );
}

/** Half a step beyond each end gives the end values their full share of positions. */
function scaledEnds({ min, max, log, origin, step = 0 }: Range): [number, number] {
  if (origin !== undefined) return [Math.log(min - origin), Math.log(max - origin)];
  if (!log) return [min - step / 2, max + step / 2];
  return [Math.log(Math.max(min - step / 2, min / 2)), Math.log(max + step / 2)];
}

export const clamp = (value: number, min: number, max: number): number => Math.min(max, Math.max(min, value));
