import {
  COST,
  EVALUATIONS,
  FOLLOWS_GAP,
  ITERATIONS,
  MILLISECONDS,
  POINT_LENGTH,
  type TraceFields,
  thinTrace,
} from "@sweeplab/core";
import type { Goal } from "./goal.ts";
import type { Meter } from "./meter.ts";

/** Improvements this close in evaluations share a point, so a billion evaluations hold about a thousand. */
const SPACING = 1.02;

/** How the best cost fell during a trial. */
export class Trace {
  /** As `thinTrace` takes them. */
  private readonly points: number[] = [];
  private nextPointAt = 0;
  // Not the trial's own clock, which leaves out pauses but is several times dearer to read.
  private readonly startedAt = performance.now();

  constructor(private readonly meter: Meter) {}

  /** Since the trial began. */
  get milliseconds(): number {
    return performance.now() - this.startedAt;
  }

  record(cost: number): void {
    const { points, milliseconds } = this;
    const { evaluations, iterations } = this.meter;
    if (evaluations >= this.nextPointAt) {
      this.nextPointAt = evaluations * SPACING;
      points.push(evaluations, iterations, cost, milliseconds, 0);
      return;
    }
    const at = points.length - POINT_LENGTH;
    if (points[at + EVALUATIONS] !== evaluations) points[at + FOLLOWS_GAP] = 1;
    points[at + EVALUATIONS] = evaluations;
    points[at + ITERATIONS] = iterations;
    points[at + COST] = cost;
    points[at + MILLISECONDS] = milliseconds;
  }

  thinned({ sign, undefinedFrom }: Goal, cost: number): TraceFields {
    const { points } = this;
    const { evaluations, iterations } = this.meter;
    let first = 0;
    while (first < points.length && points[first + COST]! >= undefinedFrom) first += POINT_LENGTH;
    return thinTrace(first === 0 ? points : points.slice(first), { cost, sign, evaluations, iterations });
  }
}
