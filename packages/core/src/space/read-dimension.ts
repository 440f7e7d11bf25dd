import { InputError, quote, suggest } from "../errors.ts";
import { checkParameter, type Parameter, type ParameterValue } from "../parameters.ts";
import {
  type Choices,
  clamp,
  type Dimension,
  type Domain,
  positionOf,
  roundComputed,
  stepFrom,
  valueAt,
} from "./dimension.ts";
import type { WrittenChoices, WrittenParameter, WrittenRange } from "./written.ts";

export type SpaceMode = "grid" | "sampled";

/** Below this share of a range's ends, neighbouring steps are the same floating-point number. */
const FINEST_STEP = 1e-15;

/** One parameter as written, checked against its declaration if it has one. Errors carry a path within `params`. */
export function readDimension(
  name: string,
  written: WrittenParameter,
  declared: Parameter | undefined,
  mode: SpaceMode,
): Dimension {
  const full = typeof written === "object" && !Array.isArray(written) ? written : { choices: [written].flat() };
  const domain = "choices" in full ? readChoices(full) : readRange(name, full, declared, mode);
  if (declared) {
    const ends = domain.type === "choice" ? domain.choices : [domain.min, domain.max];
    for (const value of [...ends, full.default ?? []].flat()) checkParameter({ [name]: declared }, name, value);
  }
  checkDefault(name, full);
  const dimension = { name, ...domain, default: full.default ?? nearestTo(domain, declared?.default) };
  return full.when === undefined ? dimension : { ...dimension, when: full.when };
}

function readChoices({ choices, ordered }: WrittenChoices): Choices {
  const distinct = [...new Set(choices)];
  if (ordered !== undefined) return { type: "choice", choices: distinct, ordered };
  // Numbers are neighbours by size only when they are listed that way.
  const rises = distinct.every((value, index) => typeof value === "number" && !(value < Number(distinct[index - 1])));
  const falls = distinct.every((value, index) => typeof value === "number" && !(value > Number(distinct[index - 1])));
  return { type: "choice", choices: distinct, ordered: rises || falls };
}

function readRange(name: string, range: WrittenRange, declared: Parameter | undefined, mode: SpaceMode): Domain {
  const { min, max, step, points, log = false } = range;
  const isInteger = (range.type ?? declared?.type) === "integer";
  checkRange(name, range, declared, isInteger);
  if (min === max) return readChoices({ choices: [min] });
  if (points !== undefined) return readChoices({ choices: spread(range, points, isInteger ? 0 : range.digits) });
  if (step === undefined && mode === "grid") {
    const advice = "add step or points, or sample it with search: { strategy: race, trials: 1000 }";
    throw new InputError(`a grid cannot cover every value from ${min} to ${max}; ${advice}`, [name]);
  }
  const rounding = range.digits === undefined ? undefined : Number(`1e-${range.digits}`);
  const spacing = step ?? (isInteger ? 1 : rounding);
  const isTooFine = spacing !== undefined && spacing < FINEST_STEP * Math.max(Math.abs(min), Math.abs(max));
  if (isTooFine && (step !== undefined || isInteger)) {
    throw new InputError(`steps of ${spacing} are too fine to count from ${min} to ${max}; use a larger step`, [name]);
  }
  if (spacing === undefined || isTooFine) return { type: "range", min, max, log };

  const first = step === undefined ? stepFrom(0, spacing, -wholeSteps(0, spacing, -min)) : min;
  const last = stepFrom(first, spacing, wholeSteps(first, spacing, max));
  if (last < first) {
    throw new InputError(`no value from ${min} to ${max} has ${range.digits} decimals; raise digits`, [name, "digits"]);
  }
  return { type: "range", min: first, max: last, log, step: spacing };
}

/** The most steps from `start` that do not pass `end`. */
function wholeSteps(start: number, step: number, end: number): number {
  const nearest = Math.round((end - start) / step);
  return stepFrom(start, step, nearest) > end ? nearest - 1 : nearest;
}

function checkRange(name: string, range: WrittenRange, declared: Parameter | undefined, isInteger: boolean): void {
  const refuse = (key: keyof WrittenRange, advice: string): never => {
    throw new InputError(`received ${quote(range[key])}; ${advice}`, [name, key]);
  };
  if (declared?.type === "choice") {
    throw new InputError(`${name} takes no range; list some of: ${declared.choices.join(", ")}`, [name]);
  }
  if (declared?.type === "integer" && !isInteger) refuse("type", `${name} takes whole numbers; leave type out`);
  if (range.max < range.min) refuse("max", `max cannot be below min, which is ${range.min}`);
  if (!Number.isFinite(range.max - range.min)) refuse("max", "the range is too wide to compute with; narrow it");
  if (range.log && range.min <= 0) refuse("min", "a log scale needs a min above 0");
  if (range.step !== undefined) {
    if (range.points !== undefined) refuse("points", "give step or points, not both");
    if (range.log) refuse("step", "a log scale has no fixed step; give points instead");
    if (range.digits !== undefined) refuse("digits", "step already fixes the decimals; leave digits out");
  }
  for (const key of ["min", "max", "step", "default"] as const) {
    if (isInteger && !Number.isInteger(range[key] ?? 0)) refuse(key, `${name} takes whole numbers`);
  }
}

function spread({ min, max, log }: WrittenRange, points: number, digits: number | undefined): number[] {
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

function checkDefault(name: string, written: WrittenChoices | WrittenRange): void {
  const value = written.default;
  if (value === undefined) return;
  if ("choices" in written) {
    if (written.choices.includes(value)) return;
    const advice = suggest(String(value), written.choices.map(String));
    throw new InputError(`received ${quote(value)}, which is not among the choices; ${advice}`, [name, "default"]);
  }
  if (clamp(Number(value), written.min, written.max) !== value) {
    throw new InputError(`received ${value}; give a value from ${written.min} to ${written.max}`, [name, "default"]);
  }
}

/** The solver's own default if the domain allows it, or else the nearest value; without one, the middle or first. */
function nearestTo(domain: Domain, wanted: ParameterValue | undefined): ParameterValue {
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
