import { median } from "@sweeplab/stats";

/** One measured result of a benchmark. */
export interface Figure {
  name: string;
  /** One value per repeat; the table shows their median and range. */
  samples: number[];
  /** "×" for a ratio, or such as "%", "s", "MB". */
  unit: string;
  target?: { atLeast: number } | { atMost: number };
  /** What stands behind the figure, such as both sides' rates; or why it was skipped, when there are no samples. */
  detail?: string;
}

export type Benchmark = () => Promise<Figure[]>;

export const rounded = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });

export function describeFigure({ name, samples, unit, target, detail }: Figure): string {
  if (samples.length === 0) return `skipped  ${name}: ${detail}`;
  const value = median(samples);
  const spread = samples.length > 1 ? ` (${rounded(Math.min(...samples))} to ${rounded(Math.max(...samples))})` : "";
  const met = target && ("atLeast" in target ? value >= target.atLeast : value <= target.atMost);
  const goal = target ? `, target ${"atLeast" in target ? `≥ ${target.atLeast}` : `≤ ${target.atMost}`}` : "";
  const verdict = target ? (met ? "met" : "MISSED") : "";
  return `${verdict.padEnd(8)} ${name}: ${rounded(value)} ${unit}${spread}${goal}${detail ? `\n         ${detail}` : ""}`;
}
