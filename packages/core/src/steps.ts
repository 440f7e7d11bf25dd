// What a trial reports on its way, and the limits that stop it there.
import * as z from "zod";
import { costOf, type Direction } from "./objective.ts";

export const MAX_STEPS = 100_000;

/** Stands for a step's value that was NaN or infinite, which JSON cannot carry. It is the worst in either direction. */
export const DIVERGED = Number.MAX_VALUE;

/** `value` is null when the report lacked the objective. `seconds` are since the trial began, and `metrics` is JSON. */
export type Step = [step: number, value: number | null, seconds: number, metrics: string];

/** A tuple schema says the same, at many times the cost for every step. */
export const stepSchema = z.custom<Step>(
  (data) =>
    Array.isArray(data) &&
    Number.isInteger(data[0]) &&
    (data[1] === null || typeof data[1] === "number") &&
    typeof data[2] === "number" &&
    typeof data[3] === "string",
);

/** A step with its value as a cost: lower is better, and Infinity has diverged. */
export type CurvePoint = readonly [step: number, cost: number];

/** What a strategy sets for one trial. It travels with the trial, and the worker enforces it alone. */
export const limitSchema = z.strictObject({
  /** Stop at this step, or at the first report after it. */
  lastStep: z.int().positive().optional(),
  /** By rising step: stop there, or at the first value after it, if the cost is higher than this. */
  toBeat: z.array(z.tuple([z.int().positive(), z.number()])).optional(),
  /** For a run-time objective: a cutoff below the sweep's own. */
  cutoff: z.number().positive().optional(),
});
export type Limit = z.infer<typeof limitSchema>;

export const stepCost = (value: number, direction: Direction): number =>
  value === DIVERGED ? Infinity : costOf(value, direction);

/** The steps that have a value. */
export function curveOf(steps: readonly Step[], direction: Direction): CurvePoint[] {
  return steps.flatMap(([step, value]): CurvePoint[] => (value === null ? [] : [[step, stepCost(value, direction)]]));
}

/**
 * The one rule for where a limit stops a trial. A worker applies it to reports as they come, and the coordinator to
 * stored curves, so a stored attempt gives the same answer as running the trial again.
 */
export class StepJudge {
  /** How many of `toBeat` have been passed. */
  private passed = 0;

  /** A trial that has reached its `fullSteps` is never stopped, since that would save no work. */
  constructor(
    private readonly limit: Limit,
    private readonly fullSteps: number,
  ) {}

  /** Whether a report of this step could stop the trial. */
  looksAt(step: number): boolean {
    const { lastStep = Infinity, toBeat } = this.limit;
    return step < this.fullSteps && step >= Math.min(lastStep, toBeat?.[this.passed]?.[0] ?? Infinity);
  }

  /** Call it for each report in turn, until it is true. `cost` is undefined for a report without a value. */
  stopsAt(step: number, cost: number | undefined): boolean {
    if (!this.looksAt(step)) return false;
    const { lastStep = Infinity, toBeat = [] } = this.limit;
    if (step >= lastStep) return true;
    if (cost === undefined) return false;
    for (; (toBeat[this.passed]?.[0] ?? Infinity) <= step; this.passed++) {
      if (cost > toBeat[this.passed]![1]) return true;
    }
    return false;
  }
}

/** The first of a trial's recorded steps at which the limit would have stopped it, if any. */
export function stoppingStep(
  steps: readonly Step[],
  { limit, fullSteps, direction }: { limit: Limit; fullSteps: number; direction: Direction },
): Step | undefined {
  const judge = new StepJudge(limit, fullSteps);
  return steps.find(([step, value]) => judge.stopsAt(step, value === null ? undefined : stepCost(value, direction)));
}

/** What a solver is told about its trial while that runs, and reports to. */
export interface RunningTrial {
  /** The trial's own. It is made when first asked for. */
  readonly folder: string;
  /** 1, unless the trial carries on from a checkpoint in its folder. */
  readonly firstStep: number;
  /** How many a full trial has; undefined when its entry does not say. */
  readonly steps: number | undefined;
  /**
   * Whether the harness reports for it: the objective's value, at equal shares of the budget. True for built-in
   * solvers.
   */
  readonly isMetered: boolean;
  /** The metrics of its latest step, which stand in for an answer that it does not give. */
  readonly lastMetrics: Record<string, unknown> | undefined;
  /** Whether it has been told to stop. However the solver then ends, the attempt is `pruned`. */
  readonly isStopped: boolean;
  /**
   * Takes a number or an object of metrics. `step` defaults to the one after the last, and a second report of a step
   * adds to it. False when the trial is to stop. Throws if the report is malformed.
   * `hasMovedOn` says that the solver is already past this step, so that its folder is no checkpoint of it.
   */
  report(metrics: unknown, step?: number, options?: { hasMovedOn: boolean }): boolean;
  /** Whether the solver has to wait for `report`'s answer at this step, before it goes on. */
  waitsAt(step: number): boolean;
}
