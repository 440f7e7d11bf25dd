import { InputError } from "@sweeplab/core";
import { areTied } from "@sweeplab/stats";
import { isFailure, type Results, signOf } from "../results/results.ts";

/** Ratios weigh large and small instances alike, but need values above zero. */
export type Scale = "ratio" | "difference";

const SCALES = { rank: undefined, mean: "difference", geomean: "ratio" } as const;

export function chooseScale({ metric, search, confirm }: Results, declared?: Scale): Scale {
  const implied = metric.aggregate && SCALES[metric.aggregate];
  if (implied && declared && declared !== implied)
    throw new InputError(`aggregate ${metric.aggregate} compares by ${implied}s; leave out --scale ${declared}`);
  if (implied) return implied;
  if (declared === "difference") return declared;
  const sign = signOf(metric);
  const arePositive = (costs: number[]): boolean => costs.every((cost) => isFailure(cost) || sign * cost > 0);
  if ([...search, ...confirm].every(({ costs }) => [...costs.values()].every(arePositive))) return "ratio";
  if (declared)
    throw new InputError(`${metric.name} reaches zero or less, so it has no ratios; use --scale difference`);
  return "difference";
}

export type Margin = Partial<Record<Scale, number>>;

export function marginOn(scale: Scale, margin?: Margin): number | undefined {
  if (!margin || margin[scale] !== undefined) return margin?.[scale];
  throw new InputError(
    scale === "ratio"
      ? "these results are compared by ratios; give the margin as a percentage, or add --scale difference"
      : "these results are compared by differences; give the margin in the metric's units, without %",
  );
}

/** A cost on the scale where it is subtracted. Lower stays better. */
export const scaled = (cost: number, scale: Scale): number =>
  scale === "ratio" ? Math.sign(cost) * Math.log(Math.abs(cost)) : cost;

/** Negative when `a` is better, and exactly zero for a tie. */
export const scaledDifference = (a: number, b: number, scale: Scale): number =>
  areTied(a, b) ? 0 : scaled(a, scale) - scaled(b, scale);
