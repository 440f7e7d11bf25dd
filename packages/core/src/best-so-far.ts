import { quote } from "./errors.ts";
import { COST, POINT_LENGTH, type TraceEnd, type TraceFields, thinTrace, UNKNOWN_EFFORT } from "./trace.ts";

/** The objective's value after some effort: `[evaluations, value]`, or an object with evaluations, seconds or both. */
export type BestSoFarPoint =
  | readonly [evaluations: number, value: number]
  | { value: number; evaluations?: number; seconds?: number; iterations?: number };

const CLOCKS = ["evaluations", "iterations", "seconds"] as const;
type Effort = Record<(typeof CLOCKS)[number], number>;

const EXPECTED = 'expected [evaluations, value], or an object with "value" and "evaluations", "seconds" or both';

/** One run of a solver, as the harness saw it. */
export interface ReportedRun {
  /** Of its answer. */
  cost: number;
  /** The count in its answer. */
  evaluations?: number | null | undefined;
  /** What earlier runs of the same trial took. */
  before?: { evaluations: number; seconds: number };
}

/** The curve that a solver gives as `bestSoFar` in its answer. */
export class ReportedCurve {
  /** Improvements, as `thinTrace` takes them. */
  private readonly points: number[] = [];

  /** A cost times `sign` is a value. */
  constructor(private readonly sign: number) {}

  /** Throws when the curve is malformed. Points that improve nothing are dropped. */
  add(curve: unknown, run: ReportedRun): void {
    if (!Array.isArray(curve)) throw new Error(`bestSoFar is ${quote(curve)}; expected a list of points`);
    const { points, sign } = this;
    const { before = { evaluations: 0, seconds: 0 } } = run;
    let previous: Effort | undefined;
    for (const [index, written] of curve.entries()) {
      const point = readPoint(written, index, previous);
      previous = point;
      if (point.evaluations > (run.evaluations ?? Infinity))
        throw pointError(written, index, `the answer counts only ${run.evaluations} evaluations`);
      // Only the answer is known to have been found.
      const cost = Math.max(run.cost, sign * point.value);
      if (!(cost < (points.at(COST - POINT_LENGTH) ?? Infinity))) continue;
      const milliseconds = point.seconds === UNKNOWN_EFFORT ? UNKNOWN_EFFORT : 1000 * (before.seconds + point.seconds);
      const isCounted = point.evaluations !== UNKNOWN_EFFORT && before.evaluations !== UNKNOWN_EFFORT;
      const evaluations = isCounted ? before.evaluations + point.evaluations : UNKNOWN_EFFORT;
      points.push(evaluations, point.iterations, cost, milliseconds, 0);
    }
  }

  thinned(cost: number, totals: { [Key in "evaluations" | "iterations"]?: number | undefined }): TraceFields {
    const { evaluations = UNKNOWN_EFFORT, iterations = UNKNOWN_EFFORT } = totals;
    const end: TraceEnd = { cost, sign: this.sign, evaluations, iterations };
    return this.points.length === 0 ? {} : thinTrace(this.points, end);
  }
}

const pointError = (written: unknown, index: number, problem: string): Error =>
  new Error(`bestSoFar[${index}] is ${quote(written)}; ${problem}`);

function readPoint(written: unknown, index: number, previous: Effort | undefined): Effort & { value: number } {
  const fail = (problem: string): Error => pointError(written, index, problem);
  const isPair = Array.isArray(written) && written.length === 2;
  const given: Record<string, unknown> = isPair ? { evaluations: written[0], value: written[1] } : Object(written);
  if ((given.evaluations ?? given.seconds ?? null) === null) throw fail(EXPECTED);
  const stray = Object.keys(given).find((key) => key !== "value" && !CLOCKS.some((clock) => clock === key));
  if (stray !== undefined) throw fail(`"${stray}" is not a key of a point; ${EXPECTED}`);
  if (typeof given.value !== "number" || !Number.isFinite(given.value))
    throw fail("its value must be a finite number, so start with the first solution found");

  const point = {
    value: given.value,
    evaluations: UNKNOWN_EFFORT,
    iterations: UNKNOWN_EFFORT,
    seconds: UNKNOWN_EFFORT,
  };
  for (const clock of CLOCKS) {
    const effort = given[clock] ?? undefined;
    if (previous && (effort === undefined) !== (previous[clock] === UNKNOWN_EFFORT))
      throw fail(`give ${clock} in every point, or in none`);
    if (effort === undefined) continue;
    const isValid = clock === "seconds" ? Number.isFinite : Number.isSafeInteger;
    if (typeof effort !== "number" || !isValid(effort) || effort < 0)
      throw fail(`${clock} must be a ${clock === "seconds" ? "" : "whole "}number, at least 0`);
    if (previous && effort < previous[clock])
      throw fail(`the point before has ${previous[clock]} ${clock}; count from the start of the run, in order`);
    point[clock] = effort;
  }
  return point;
}
