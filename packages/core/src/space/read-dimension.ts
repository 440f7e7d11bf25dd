import { InputError, quote, suggest, within } from "../errors.ts";
import { textOf } from "../numerals.ts";
import { checkParameter, type Parameter, type ParameterValue } from "../parameters.ts";
import { parseFormula } from "./condition.ts";
import { type DependentRange, type Dimension, type Domain, spelledFor } from "./dimension.ts";
import { choiceMeant, choicesOf, isTooFine, nearestTo, rangeOf } from "./domains.ts";
import type { WrittenChoices, WrittenParameter, WrittenRange } from "./written.ts";

export type SpaceMode = "grid" | "sampled";

/** One parameter as written, checked against its declaration if it has one. Errors carry a path within `params`. */
export function readDimension(
  name: string,
  written: WrittenParameter,
  declared: Parameter | undefined,
  mode: SpaceMode,
): Dimension {
  const listed = typeof written === "object" && !Array.isArray(written) ? written : { choices: [written].flat() };
  const full = "choices" in listed ? listed : withConstantsComputed(name, listed);
  const domain = "choices" in full ? choicesOf(full.choices, full.ordered) : readRange(name, full, declared, mode);
  if (declared) {
    const ends = domain.type === "choice" ? domain.choices : domain.type === "range" ? [domain.min, domain.max] : [];
    for (const value of [...ends, full.default ?? []].flat()) checkParameter({ [name]: declared }, name, value);
  }
  const chosen = readDefault(name, full);
  const dimension: Dimension =
    domain.type === "dependent"
      ? { name, ...domain, default: chosen ?? declared?.default }
      : { name, ...domain, default: chosen ?? nearestTo(domain, declared?.default) };
  return full.when === undefined ? dimension : { ...dimension, when: full.when };
}

/** Whether a range counts in whole numbers. With a formula for an end, its step alone decides. */
export function isWhole({ min, max, type, step, points, digits, log = false }: WrittenRange): boolean {
  if (type === "integer" || digits === 0) return true;
  if (step !== undefined) return [min, max, step].every((one) => typeof one === "string" || Number.isInteger(one));
  if (typeof min === "string" || typeof max === "string") return false;
  const domain = rangeOf(min, max, { integer: false, log, points, digits });
  return domain?.type === "choice" && domain.choices.every(Number.isInteger);
}

/** A formula that reads no parameter, such as 2^10, is its number. */
function withConstantsComputed(name: string, range: WrittenRange): WrittenRange {
  const end = (key: "min" | "max"): number | string => {
    const written = range[key];
    if (typeof written === "number") return written;
    const formula = within([name, key], () => parseFormula(written));
    if (formula.names.length > 0) return written;
    const value = formula.valueFor({});
    if (!Number.isFinite(value)) throw new InputError(`${quote(written)} gives no number; correct it`, [name, key]);
    return value;
  };
  return { ...range, min: end("min"), max: end("max") };
}

function readRange(
  name: string,
  range: WrittenRange,
  declared: Parameter | undefined,
  mode: SpaceMode,
): Domain | DependentRange {
  const { min, max, step, points, digits, real, log = false } = range;
  const integer = (range.type ?? declared?.type) === "integer";
  checkRange(name, range, declared, integer);
  if (mode === "grid" && min !== max && step === undefined && points === undefined) {
    const advice = "add step or points, or sample it with search: { strategy: race, trials: 1000 }";
    throw new InputError(`a grid cannot cover every value from ${min} to ${max}; ${advice}`, [name]);
  }
  const spacing = { integer, log, step, points, digits, real };
  if (typeof min === "string" || typeof max === "string") {
    const limits = declared?.type === "choice" ? undefined : declared;
    const [lowest, highest] = [limited("max", min, limits?.min), limited("min", max, limits?.max)];
    return { type: "dependent", min: lowest, max: highest, ...spacing };
  }
  const gap = step ?? (integer && points === undefined ? 1 : undefined);
  if (gap !== undefined && min !== max && isTooFine(gap, min, max)) {
    throw new InputError(`steps of ${gap} are too fine to count from ${min} to ${max}; use a larger step`, [name]);
  }
  const domain = rangeOf(min, max, spacing);
  // A rate that must exceed 1, say, acts through how far it does: 1.01 and 1.1 differ as much as 1.1 and 2.
  const origin = declared?.type === "real" ? (declared.above ?? 0) : 0;
  if (domain?.type === "range" && domain.log && domain.step === undefined && origin > 0) return { ...domain, origin };
  if (domain) return domain;
  throw new InputError(`no value from ${min} to ${max} has ${digits} decimals; raise digits`, [name, "digits"]);
}

/** An end that stays within a limit that the solver declares. */
function limited(pick: "min" | "max", end: number | string, limit: number | undefined): number | string {
  if (limit === undefined) return end;
  return typeof end === "number" ? Math[pick](end, limit) : `${pick}(${end}, ${limit})`;
}

function checkRange(name: string, range: WrittenRange, declared: Parameter | undefined, isInteger: boolean): void {
  const refuse = (key: keyof WrittenRange, advice: string): never => {
    throw new InputError(`received ${quote(range[key])}; ${advice}`, [name, key]);
  };
  if (declared?.type === "choice") {
    throw new InputError(`${name} takes no range; list some of: ${declared.choices.map(textOf).join(", ")}`, [name]);
  }
  if (declared?.type === "integer" && !isInteger) refuse("type", `${name} takes whole numbers; leave type out`);
  const { min, max } = range;
  if (typeof min === "number" && typeof max === "number") {
    if (max < min) refuse("max", `max cannot be below min, which is ${min}`);
    if (!Number.isFinite(max - min)) refuse("max", "the range is too wide to compute with; narrow it");
  }
  if (range.log && typeof min === "number" && min <= 0) refuse("min", "a log scale needs a min above 0");
  if (range.step !== undefined) {
    if (range.points !== undefined) refuse("points", "give step or points, not both");
    if (range.log) refuse("step", "a log scale has no fixed step; give points instead");
    if (range.digits !== undefined) refuse("digits", "step already fixes the decimals; leave digits out");
  }
  for (const key of ["min", "max", "step", "default"] as const) {
    if (isInteger && typeof range[key] === "number" && !Number.isInteger(range[key]))
      refuse(key, `${name} takes whole numbers`);
  }
}

function readDefault(name: string, written: WrittenChoices | WrittenRange): ParameterValue | undefined {
  const value = written.default;
  if (value === undefined) return undefined;
  if ("choices" in written) {
    const choice = choiceMeant(written.choices, value);
    if (choice !== undefined) return choice;
    const advice = suggest(textOf(value), written.choices.map(textOf));
    throw new InputError(`received ${quote(value)}, which is not among the choices; ${advice}`, [name, "default"]);
  }
  if (Number(value) < Number(written.min) || Number(value) > Number(written.max)) {
    throw new InputError(`received ${value}; give a value from ${written.min} to ${written.max}`, [name, "default"]);
  }
  return spelledFor(written, Number(value));
}
