import { mean, quantiles, standardDeviation } from "@sweeplab/stats";

/** Where the warp is halfway to its ceiling, in units of the way from the best cost to the median. */
const HALFWAY = 4;
/** How far a failure lies above the worst success, in standard deviations. */
const FAILURE_GAP = 0.5;

/**
 * An increasing function that brings `costs` to a mean of 0 and a deviation of 1, whatever their scale and sign. It
 * levels off, so that a few terrible costs do not hide the differences among good ones. Infinity, a failure, comes
 * out a little above the worst success.
 */
export function warpOf(costs: readonly number[]): (cost: number) => number {
  const finite = costs.filter(Number.isFinite);
  if (finite.length === 0) return (cost) => (cost === Infinity ? 1 : 0);
  const [best, middle, worst] = quantiles(finite, [0, 0.5, 1]) as [number, number, number];
  const unit = HALFWAY * (middle - best || worst - best || 1);
  const squash = (cost: number): number => (cost - best) / (unit + Math.max(0, cost - best));
  const failed = squash(worst) + FAILURE_GAP * (standardDeviation(finite.map(squash)) || 1);
  const raw = (cost: number): number => (cost === Infinity ? failed : squash(cost));
  const scale = standardised(costs.map(raw));
  return (cost) => scale(raw(cost));
}

/** The straight line that brings `values` to a mean of 0 and a deviation of 1. */
export function standardised(values: readonly number[]): (value: number) => number {
  const [centre, spread] = [mean(values), standardDeviation(values) || 1];
  return (value) => (value - centre) / spread;
}
