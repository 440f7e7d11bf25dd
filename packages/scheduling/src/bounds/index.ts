import type { Instance } from "../instance.ts";
import { dualWeights } from "./dual-weights.ts";
import { forwardPaths, tailsOf } from "./paths.ts";
import { longestTasksBound, workBound } from "./work.ts";

export { dualWeights, quickDualWeights } from "./dual-weights.ts";
export { leastCost } from "./shortlist.ts";

/** No schedule of the instance has a shorter makespan. */
export const lowerBound = (instance: Instance): number => lowerBoundBy(instance, dualWeights(instance));

/** The bound that follows from any weights per machine that sum to 1. */
export function lowerBoundBy(instance: Instance, weights: Float64Array): number {
  const { heads, longest } = forwardPaths(instance);
  const shared = Math.max(workBound(instance, weights, heads, tailsOf(instance)), longestTasksBound(instance));
  // A schedule adds the same times in another order, and its rounding must not take it below the bound.
  return Math.max(longest, shared * (1 - 2 * (instance.tasks + instance.machines) * Number.EPSILON));
}
