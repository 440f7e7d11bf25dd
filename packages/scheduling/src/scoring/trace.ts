import { MAX_TRACE_POINTS } from "@sweeplab/core";
import type { Goal } from "./goal.ts";
import type { Meter } from "./meter.ts";

/** Improvements this close in evaluations share a point, so a billion evaluations hold about a thousand. */
const SPACING = 1.02;
/** Costs kept up by deltas differ from a full scoring in their last digits. */
const ROUNDING = 1e-9;

/** How the best cost fell during a trial. */
export class Trace {
  /** Flat (evaluation, iteration, cost) triples. */
  private readonly points: number[] = [];
  private nextPointAt = 0;

  constructor(private readonly meter: Meter) {}

  record(cost: number): void {
    const { points } = this;
    const { evaluations, iterations } = this.meter;
    if (evaluations >= this.nextPointAt) {
      this.nextPointAt = evaluations * SPACING;
      points.push(evaluations, iterations, cost);
    } else {
      points[points.length - 3] = evaluations;
      points[points.length - 2] = iterations;
      points[points.length - 1] = cost;
    }
  }

  /** At most `MAX_TRACE_POINTS` (evaluation, iteration, value) triples, which end where the answer was reached. */
  thinned(goal: Goal, finalCost: number): number[] {
    const { points, meter } = this;
    const reached = finalCost + ROUNDING * Math.abs(finalCost);
    let first = 0;
    while (first < points.length && points[first + 2]! >= goal.undefinedFrom) first += 3;
    let last = first;
    while (last < points.length && points[last + 2]! > reached) last += 3;
    const end = points[last] ?? meter.evaluations;

    // Steps are even in a blend of the linear and the logarithmic axis, so the curve reads well on both.
    const steps = MAX_TRACE_POINTS - 3;
    const stepOf = (index: number): number =>
      Math.floor((steps * (points[index]! / end + Math.log(points[index]!) / Math.log(end + 1))) / 2);
    const fits = last - first < 3 * MAX_TRACE_POINTS;
    const kept: number[] = [];
    for (let index = first; index < last && points[index]! < end; index += 3) {
      if (fits || index === first || index + 3 === last || stepOf(index) !== stepOf(index + 3)) {
        kept.push(points[index]!, points[index + 1]!, goal.sign * points[index + 2]!);
      }
    }
    kept.push(end, points[last + 1] ?? meter.iterations, goal.sign * finalCost + 0);
    return kept;
  }
}
