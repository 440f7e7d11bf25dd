import type { Pair } from "../findings/comparison.ts";
import type { Estimate } from "../findings/pair.ts";
import type { Scale } from "../findings/scale.ts";
import { percent, significant } from "./numbers.ts";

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

/** "-3.1% [-4.2%, -1.9%]": how the first of a pair differs from the second. */
export function effectCell(effect: Estimate, scale: Scale): string {
  const { estimate, interval } = effect;
  const write = writerFor(effect, scale);
  const signed = (end: number): string => `${changeOf(end, scale) > 0 ? "+" : ""}${write(changeOf(end, scale))}`;
  return `${signed(estimate)}${interval ? ` [${signed(interval.low)}, ${signed(interval.high)}]` : ""}`;
}

/** "3.1% lower (95% interval 1.9% to 4.2%)" */
export function effectPhrase(effect: Estimate, scale: Scale): string {
  const { estimate, interval } = effect;
  const write = writerFor(effect, scale);
  const sign = changeOf(estimate, scale) > 0 ? 1 : -1;
  const ends =
    interval && [interval.low, interval.high].map((end) => sign * changeOf(end, scale)).sort((a, b) => a - b);
  const range = ends ? ` (95% interval ${ends.map(write).join(" to ")})` : "";
  return `${write(sign * changeOf(estimate, scale))} ${sign > 0 ? "higher" : "lower"}${range}`;
}

/** "0.82 [0.7, 0.91]" */
export function chanceCell({ estimate, interval }: NonNullable<Pair["chance"]>): string {
  return `${estimate.toFixed(2)}${interval ? ` [${interval.low.toFixed(2)}, ${interval.high.toFixed(2)}]` : ""}`;
}

export const marginPhrase = (margin: number, scale: Scale): string => `within ${amount(margin, scale)}`;

/** Whether the two tied everywhere, with nothing in the runs to tell them apart. */
export const isIdentical = ({ wins, losses, p }: Pair): boolean => wins + losses === 0 && (p ?? 1) > 0.999;
