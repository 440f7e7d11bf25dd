import type * as Plot from "@observablehq/plot";
import { extentOf, wantsLog } from "../figures/extent.ts";
import { significant } from "../wording/numbers.ts";
import { widthOf } from "./canvas.ts";

/** "20k", "0.015" */
export function tickText(value: number): string {
  const [unit, suffix] = Math.abs(value) >= 1e6 ? [1e6, "M"] : Math.abs(value) >= 1e3 ? [1e3, "k"] : [1, ""];
  return Math.abs(value) >= 1e10
    ? Number(value.toPrecision(6)).toExponential()
    : `${significant(value / unit, 7)}${suffix}`;
}

/** Abbreviates the ticks of a linear axis where they would be long. */
export const shortTicks = (low: number, high: number): Plot.ScaleOptions =>
  Math.max(-low, high) >= 1e4 && high - low >= 1e3 ? { tickFormat: tickText } : {};

/** With zeros among them, values get a log scale only if a quarter would otherwise lie within this share of the axis. */
const CROWDED_SHARE = 0.01;

interface ScaleWishes {
  /** About how many there is room for. */
  ticks?: number;
  /** Default: whichever suits the values. */
  log?: boolean | undefined;
}

/** A scale for `values`: linear, or logarithmic with round ticks and, if need be, a place for zero. */
export function numberScale(
  values: readonly number[],
  label: string | null,
  { ticks: count = 6, log }: ScaleWishes = {},
): Plot.ScaleOptions {
  const [low, high] = extentOf(values);
  const common = { domain: [low, high], label, labelAnchor: "center", labelArrow: false, inset: 8 } as const;
  const positive = values.filter((value) => value > 0);
  const [least] = extentOf(positive);
  const isCrowded = 4 * positive.filter((value) => value < CROWDED_SHARE * high).length > positive.length;
  const isLog = log ?? (wantsLog([least, high]) && (low > 0 || isCrowded));
  if (low < 0 || !isLog) {
    return { ...common, ticks: count, nice: true, ...shortTicks(low, high) };
  }
  const [first, last] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(high))];
  const steps = last - first > count - 2 && last - first > 2 ? [1] : [1, 2, 5];
  const stride = Math.ceil((last - first) / (count + 2));
  const ticks = Array.from({ length: last - first + 1 }, (_, decade) => first + decade)
    .filter((exponent) => exponent % stride === 0)
    .flatMap((exponent) => steps.map((step) => Number(`${step}e${exponent}`)))
    .filter((tick) => tick >= least && tick <= high);
  // Far above its constant a symlog scale is a log scale, and unlike one it labels every tick.
  const scale = low === 0 ? { constant: least / 2, ticks: [0, ...ticks] } : { constant: least / 1e6, ticks };
  return { ...common, type: "symlog", ...scale, tickFormat: tickText, label: label && `${label}, log scale` };
}

/** How many ticks suit a horizontal axis in a picture this wide. */
export const ticksAcross = (width: number): number => Math.max(2, Math.min(6, Math.floor(width / 90)));

/** A scale whose domain is the positions of `labels`, so that no label is taken for a number or a date. */
export function labelScale(labels: readonly string[], label: string | null, maxTicks = Infinity): Plot.ScaleOptions {
  const domain = [...labels.keys()];
  const ticks = domain.filter((index) => index % Math.max(1, Math.ceil(labels.length / maxTicks)) === 0);
  return {
    domain,
    ticks,
    label,
    labelAnchor: "center",
    tickSize: 0,
    tickPadding: 7,
    tickFormat: (index: number) => labels[index],
  };
}

/** Turns the labels of a horizontal axis when they would collide, and says how much room they need. */
export function fitLabels(labels: readonly string[], width: number): { tickRotate: number; marginBottom: number } {
  const longest = widthOf(labels);
  return longest + 6 < width / labels.length
    ? { tickRotate: 0, marginBottom: 44 }
    : { tickRotate: -40, marginBottom: 38 + 0.64 * longest };
}
