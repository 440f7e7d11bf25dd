import type { CurvePoint } from "@sweeplab/core";

/** The first rung is a 32nd of the way. */
const HALVINGS = 5;

/**
 * The steps at which curves are compared, rising. Each is about twice the one before, and the last is half of `steps`.
 */
export function rungsOf(steps: number): number[] {
  const halves = Array.from({ length: HALVINGS }, (_, index) => Math.round(steps / (1 << (HALVINGS - index))));
  return [...new Set(halves)].filter((step) => step >= 1 && step < steps);
}

/** A curve's cost at each rung that it has reached: the first at or after it, which is the one that a limit judges. */
export function costsAt(rungs: readonly number[], curve: readonly CurvePoint[]): number[] {
  const costs: number[] = [];
  for (const [step, cost] of curve) while ((rungs[costs.length] ?? Infinity) <= step) costs.push(cost);
  return costs;
}
