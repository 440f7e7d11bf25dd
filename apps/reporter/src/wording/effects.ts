import type { Pair } from "../findings/comparison.ts";
import type { Estimate } from "../findings/pair.ts";
import type { Scale } from "../findings/scale.ts";
import { percent, significant } from "./numbers.ts";

const changeOf = (effect: number, scale: Scale): number => (scale === "ratio" ? effect - 1 : effect);

const amount = (change: number, scale: Scale): string => (scale === "ratio" ? percent(change) : significant(change, 3));

/** "-3.1% [-4.2%, -1.9%]": how the first of a pair differs from the second. */
export function effectCell({ estimate, interval }: Estimate, scale: Scale): string {
  const signed = (effect: number): string =>
    `${changeOf(effect, scale) > 0 ? "+" : ""}${amount(changeOf(effect, scale), scale)}`;
  return `${signed(estimate)}${interval ? ` [${signed(interval.low)}, ${signed(interval.high)}]` : ""}`;
}

/** "3.1% lower (95% interval 1.9% to 4.2%)" */
export function effectPhrase({ estimate, interval }: Estimate, scale: Scale): string {
  const sign = changeOf(estimate, scale) > 0 ? 1 : -1;
  const ends =
    interval && [interval.low, interval.high].map((end) => sign * changeOf(end, scale)).sort((a, b) => a - b);
  const range = ends ? ` (95% interval ${ends.map((end) => amount(end, scale)).join(" to ")})` : "";
  return `${amount(sign * changeOf(estimate, scale), scale)} ${sign > 0 ? "higher" : "lower"}${range}`;
}

/** "0.82 [0.7, 0.91]" */
export function chanceCell({ estimate, interval }: NonNullable<Pair["chance"]>): string {
  return `${estimate.toFixed(2)}${interval ? ` [${interval.low.toFixed(2)}, ${interval.high.toFixed(2)}]` : ""}`;
}

export const marginPhrase = (margin: number, scale: Scale): string => `within ${amount(margin, scale)}`;

/** Whether the two tied everywhere, with nothing in the runs to tell them apart. */
export const isIdentical = ({ wins, losses, p }: Pair): boolean => wins + losses === 0 && (p ?? 1) > 0.999;
