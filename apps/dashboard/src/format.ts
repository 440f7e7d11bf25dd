import { rateOf } from "@sweeplab/reporter/progress";

/** A value of the results, for a table. */
export function cellText(value: unknown): string {
  if (value === null || value === undefined) return "–";
  if (typeof value === "number") return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
  if (typeof value !== "object") return String(value);
  const pairs = Object.entries(value).map(
    ([key, inner]) => `${key}=${typeof inner === "object" ? JSON.stringify(inner) : cellText(inner)}`,
  );
  return pairs.join(", ") || "–";
}

export const gapText = (gap: unknown): string => (typeof gap === "number" ? `${(100 * gap).toFixed(2)}%` : "–");

export const rateText = (rate: number): string => (rate > 0 ? rateOf(rate) : "–");

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** "3 minutes ago" */
export function ago(moment: number): string {
  const seconds = (Date.now() - moment) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? [];
  return unit && size ? new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / size), unit) : "just now";
}

/** A trial's parameters, with text for those that parsing has changed, such as 3.10. */
export const writtenParams = ({ params, spellings }: Record<string, unknown>): object => ({
  ...Object(params),
  ...Object(spellings),
});
