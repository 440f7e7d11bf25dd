import type { Pair } from "../findings/comparison.ts";
import type { Estimate } from "../findings/pair.ts";
import type { Scale } from "../findings/scale.ts";
import { percent, significant, whole } from "./numbers.ts";

const changeOf = (effect: number, scale: Scale): number => (scale === "ratio" ? effect - 1 : effect);

const amount = (change: number, scale: Scale): string => (scale === "ratio" ? percent(change) : significant(change, 3));

/** Writes an estimate and its interval with the same decimals: as many as the interval's width warrants. */
function writerFor({ estimate, interval }: Estimate, scale: Scale): (change: number) => string {
  const [factor, unit] = scale === "ratio" ? [100, "%"] : [1, ""];
  const size = Math.abs(changeOf(estimate, scale));
  const width = interval ? interval.high - interval.low : 0;
  const decimalsFor = (step: number): number => Math.max(0, -Math.floor(Math.log10(factor * step)));
  const usual = decimalsFor(Math.max(Math.min(width, size || Infinity), size / 10) / 10);
  // The ends of a narrow interval would otherwise print alike.
  const decimals = width > 0 ? Math.max(usual, Math.min(usual + 2, decimalsFor(width))) : usual;
  return (change) =>
    decimals > 6 || size >= 1e12 ? amount(change, scale) : `${(factor * change).toFixed(decimals)}${unit}`;
}

/** From this factor on, percentages crowd towards -100% or run into thousands. */
const LARGE_FACTOR = 10;

/** Whether a ratio, or an end of its interval, is better told as a factor. */
export const isLargeRatio = ({ estimate, interval }: Estimate): boolean =>
  [estimate, interval?.low ?? 1, interval?.high ?? 1].some((ratio) => Math.max(ratio, 1 / ratio) >= LARGE_FACTOR);

function factorNumber(factor: number): string {
  const rounded = Number(factor.toPrecision(3));
  if (rounded >= 1e9) return rounded.toExponential();
  return rounded >= 1000 ? whole(rounded) : significant(rounded, 3);
}

/** "×3,450" or "×0.00029" */
export const factorText = (factor: number): string => `×${factorNumber(factor)}`;

/** "lower by a factor of 3,450 (95% interval 11.1 to 250,000)" */
function factorPhrase({ estimate, interval }: Estimate): string {
  const factorOf = (ratio: number): number => (estimate > 1 ? ratio : 1 / ratio);
  const ends = interval && [interval.low, interval.high].map(factorOf).sort((a, b) => a - b);
  const range = ends ? ` (95% interval ${ends.map(factorNumber).join(" to ")})` : "";
  return `${estimate > 1 ? "higher" : "lower"} by a factor of ${factorNumber(factorOf(estimate))}${range}`;
}

/** "-3.1% [-4.2%, -1.9%]" or "×0.02 [×0.01, ×0.05]": how the first of a pair differs from the second. */
export function effectCell(effect: Estimate, scale: Scale): string {
  const { estimate, interval } = effect;
  const write = writerFor(effect, scale);
  const signed = (end: number): string => `${changeOf(end, scale) > 0 ? "+" : ""}${write(changeOf(end, scale))}`;
  const shown = scale === "ratio" && isLargeRatio(effect) ? factorText : signed;
  return `${shown(estimate)}${interval ? ` [${shown(interval.low)}, ${shown(interval.high)}]` : ""}`;
}

/** "3.1% lower (95% interval 1.9% to 4.2%)" */
export function effectPhrase(effect: Estimate, scale: Scale): string {
  if (scale === "ratio" && isLargeRatio(effect)) return factorPhrase(effect);
  const { estimate, interval } = effect;
  const write = writerFor(effect, scale);
  const sign = changeOf(estimate, scale) > 0 ? 1 : -1;
  const ends =
    interval && [interval.low, interval.high].map((end) => sign * changeOf(end, scale)).sort((a, b) => a - b);
  const [side, otherSide] = sign > 0 ? ["higher", "lower"] : ["lower", "higher"];
  const phrase = `${write(sign * changeOf(estimate, scale))} ${side}`;
  if (!ends) return phrase;
  const [near, far] = ends as [number, number];
  // After "lower", a minus sign would mean the opposite of what it means in the tables.
  const range = near < 0 ? `${write(-near)} ${otherSide} to ${write(far)} ${side}` : `${write(near)} to ${write(far)}`;
  return `${phrase} (95% interval ${range})`;
}

/** "0.82 [0.7, 0.91]" */
export function chanceCell({ estimate, interval }: NonNullable<Pair["chance"]>): string {
  return `${estimate.toFixed(2)}${interval ? ` [${interval.low.toFixed(2)}, ${interval.high.toFixed(2)}]` : ""}`;
}

export const marginPhrase = (margin: number, scale: Scale): string => `within ${amount(margin, scale)}`;

/** Whether the two tied everywhere, with nothing in the runs to tell them apart. */
export const isIdentical = ({ wins, losses, p }: Pair): boolean => wins + losses === 0 && (p ?? 1) > 0.999;
