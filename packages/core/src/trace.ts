import * as z from "zod";

export const MAX_TRACE_POINTS = 32;

/** Stands for a count or a time that a solver did not give, where only numbers fit. */
export const UNKNOWN_EFFORT = -1;

/** Costs kept up by deltas differ from a full scoring in their last digits. */
const ROUNDING = 1e-9;

/** How a trial's best value improved. */
export const traceFields = {
  /** Flat (evaluation, iteration, value) triples. */
  trace: z
    .array(z.number())
    .max(3 * MAX_TRACE_POINTS)
    .optional(),
  /** For each point, since the trial began. They differ from run to run, unlike the triples. */
  traceMicroseconds: z.array(z.number()).max(MAX_TRACE_POINTS).optional(),
  /** Bit i is set when improvements between points i - 1 and i were left out. */
  traceGaps: z.int32().optional(),
};
export type TraceFields = z.infer<z.ZodObject<typeof traceFields>>;

/** The numbers of one improvement in a flat list. `FOLLOWS_GAP` is 1 when some just before it are not listed. */
export const [EVALUATIONS, ITERATIONS, COST, MILLISECONDS, FOLLOWS_GAP, POINT_LENGTH] = [0, 1, 2, 3, 4, 5] as const;

export interface TraceEnd {
  /** The answer's. A cost times `sign` is a value. */
  cost: number;
  sign: number;
  /** The trial's totals. */
  evaluations: number;
  iterations: number;
}

/**
 * Keeps at most `MAX_TRACE_POINTS` of a trial's improvements, given as a flat list with falling costs.
 * They end where the answer was reached, so a trace never shows more than the trial delivered.
 */
export function thinTrace(points: readonly number[], end: TraceEnd): Required<TraceFields> {
  const reached = end.cost + ROUNDING * Math.abs(end.cost);
  let last = 0;
  while (last < points.length && points[last + COST]! > reached) last += POINT_LENGTH;
  const isListed = last < points.length;

  // Steps are even in a blend of the linear and the logarithmic axis, so the curve reads well on both.
  const isCounted = points[EVALUATIONS] !== UNKNOWN_EFFORT && points.at(-POINT_LENGTH) !== UNKNOWN_EFFORT;
  const effortAt = (at: number): number =>
    Math.max(1, isCounted ? points[at + EVALUATIONS]! : 1000 * points[at + MILLISECONDS]!);
  const span = effortAt(isListed ? last : last - POINT_LENGTH);
  const stepAt = (effort: number): number =>
    Math.floor(((MAX_TRACE_POINTS - 3) * (effort / span + Math.log(effort) / Math.log(span + 1))) / 2);
  const stepOf = (at: number): number => stepAt(Math.min(span, effortAt(at)));
  const fits = last < POINT_LENGTH * MAX_TRACE_POINTS;

  const trace: number[] = [];
  const traceMicroseconds: number[] = [];
  let traceGaps = 0;
  let step = fits ? 0 : stepOf(0);
  for (let at = 0; at <= last; at += POINT_LENGTH) {
    const next = at + POINT_LENGTH;
    const nextStep = fits || next >= last ? step : stepOf(next);
    const isKept = fits || at === 0 || next >= last || nextStep > step;
    step = Math.max(step, nextStep);
    if (!isKept || points[at + FOLLOWS_GAP] !== 0) traceGaps |= 1 << traceMicroseconds.length;
    if (!isKept) continue;
    const cost = at === last ? end.cost : points[at + COST]!;
    trace.push(
      points[at + EVALUATIONS] ?? end.evaluations,
      points[at + ITERATIONS] ?? end.iterations,
      end.sign * cost + 0,
    );
    const milliseconds = points[at + MILLISECONDS] ?? UNKNOWN_EFFORT;
    traceMicroseconds.push(milliseconds === UNKNOWN_EFFORT ? UNKNOWN_EFFORT : Math.round(1000 * milliseconds));
  }
  return { trace, traceMicroseconds, traceGaps };
}
