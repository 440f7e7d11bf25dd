import { rateOf } from "@sweeplab/reporter/progress";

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
