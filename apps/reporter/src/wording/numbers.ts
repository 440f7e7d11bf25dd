import type { Params } from "@sweeplab/core";
import { textOf } from "@sweeplab/core/numerals";

/** Rounds to significant digits, but keeps every digit before the point. */
export function significant(value: number, digits = 4): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) return Number(value.toPrecision(digits)).toExponential();
  const whole = Math.round(value);
  return String(String(Math.abs(whole)).length > digits ? whole : Number(value.toPrecision(digits)));
}

export const percent = (fraction: number, digits = 3): string => `${significant(100 * fraction, digits)}%`;

/** A solver's time, which is never known to more than two digits. */
export const secondsText = (seconds: number): string => (seconds < 0.0001 ? "<0.0001" : significant(seconds, 2));

/** "12,500" */
export const whole = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");

/** "1 seed", "12,500 trials" */
export const counted = (count: number, noun: string): string => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A third digit keeps a value just above 0.05 from printing as 0.05. */
export const pValue = (p: number): string => (p < 0.0001 ? "<0.0001" : significant(p, p > 0.045 && p < 0.055 ? 3 : 2));

export const pClause = (p: number): string => (p < 0.0001 ? "p < 0.0001" : `p = ${pValue(p)}`);

/** "a, b and c", or "a, b, c, d and 7 more". */
export function listed(items: readonly string[], limit = 4): string {
  const shown = items.length > limit + 1 ? [...items.slice(0, limit), `${items.length - limit} more`] : items;
  return shown.length < 2 ? shown.join() : `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}`;
}

/** Seventeen digits tell any two numbers apart. */
const PARAMETER_DIGITS = { usual: 4, most: 17 };

/** The fewest digits with which those of `settings` that differ are also written differently. */
export function digitsToTellApart(settings: readonly Params[], names?: readonly string[]): number {
  const countAt = (digits: number): number => new Set(settings.map((one) => describeParams(one, names, digits))).size;
  const distinct = countAt(PARAMETER_DIGITS.most);
  let digits = PARAMETER_DIGITS.usual;
  while (countAt(digits) < distinct) digits++;
  return digits;
}

/** "lambda=1.02, population=10" */
export function describeParams(
  params: Params,
  names: readonly string[] = Object.keys(params),
  digits = PARAMETER_DIGITS.usual,
): string {
  const written = (value: Params[string]): string =>
    typeof value === "number" ? significant(value, digits) : textOf(value);
  return names
    .filter((name) => Object.hasOwn(params, name))
    .map((name) => `${name}=${written(params[name]!)}`)
    .join(", ");
}

/** Cuts text that would crowd a table or a figure. */
export function shortened(text: string, length: number): string {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

/** A weighted sum of metrics is too long to repeat. */
export const metricWord = ({ name }: { name: string }): string =>
  / [×+-] /.test(name) ? "objective" : shortened(name, 24);

export const amountText = (amount: number): string => (amount >= 1000 ? whole(amount) : significant(amount));
