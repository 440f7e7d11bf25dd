import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import {
  type Attempt,
  type Batch,
  DIVERGED,
  type Limit,
  MAX_STEPS,
  quote,
  type RunningTrial,
  type Step,
  StepJudge,
  stepCost,
  trialTime,
} from "@sweeplab/core";
import { removeTree } from "@sweeplab/processes";
import { TRIAL_NOTES } from "./trial-notes.ts";

/** Of all of a trial's reports together, since they travel in one message. */
const MAX_METRICS_CHARACTERS = 20_000_000;

/** Takes a trial's reports, and enforces its limit. */
export class TrialUnderWay implements RunningTrial {
  readonly firstStep = 1;
  readonly curve: Step[] = [];
  lastMetrics: Record<string, unknown> | undefined;
  private stoppedAt: number | undefined;
  private readonly judge: StepJudge | undefined;
  private madeFolder: string | undefined;
  private characters = 0;

  /** `startedAt` is on the clock of `trialTime`. */
  constructor(
    private readonly batch: Batch,
    private readonly limit: Limit | undefined,
    private readonly scratch: string,
    private readonly startedAt: number,
  ) {
    this.judge = limit && this.steps ? new StepJudge(limit, this.steps) : undefined;
  }

  get isStopped(): boolean {
    return this.stoppedAt !== undefined;
  }

  get steps(): number | undefined {
    return this.batch.solver.steps;
  }

  get cutoff(): number | undefined {
    return this.limit?.cutoff;
  }

  get folder(): string {
    this.madeFolder ??= mkdtempSync(join(this.scratch, "trial-"));
    return this.madeFolder;
  }

  waitsAt(step: number): boolean {
    return this.batch.solver.checkpoints === true || (this.judge?.looksAt(step) ?? false);
  }

  report(reported: unknown, step: number = (this.curve.at(-1)?.[0] ?? this.firstStep - 1) + 1): boolean {
    this.checkStep(step);
    const earlier = this.curve.at(-1)?.[0] === step ? this.curve.pop() : undefined;
    const metrics = earlier ? { ...this.lastMetrics, ...this.metricsIn(reported) } : this.metricsIn(reported);
    const text = JSON.stringify(metrics);
    this.characters += text.length;
    if (this.characters > MAX_METRICS_CHARACTERS) {
      throw new Error(`the trial's reports take over ${MAX_METRICS_CHARACTERS} characters; report fewer metrics`);
    }
    const value = earlier?.[1] ?? this.valueOf(metrics);
    this.curve.push([step, value, (trialTime() - this.startedAt) / 1000, text]);
    TRIAL_NOTES.addStep(this.curve.at(-1)!);
    this.lastMetrics = metrics;
    const cost = value === null ? undefined : stepCost(value, this.batch.objective.direction);
    if (!this.isStopped && this.judge?.stopsAt(step, cost)) this.stoppedAt = step;
    return !this.isStopped;
  }

  /** The attempt with its curve. A solver that was told to stop may end in any way that it likes. */
  completed(attempt: Attempt): Attempt {
    const { curve: steps } = this;
    if (steps.length === 0) return attempt;
    if (!this.isStopped) return { ...attempt, steps };
    const { configuration, instance, seed, seconds } = attempt;
    const { stoppedAt } = this;
    const reported = steps.find(([step]) => step === stoppedAt)![3];
    return { configuration, instance, seed, status: "pruned", seconds, steps, stoppedAt, reported };
  }

  close(): void {
    if (this.madeFolder) removeTree(this.madeFolder);
  }

  private checkStep(step: number): void {
    const last = this.curve.at(-1)?.[0] ?? 0;
    const refuse = (advice: string): never => {
      throw new Error(`the solver reported step ${quote(step)}${advice}`);
    };
    if (!Number.isInteger(step) || step < 0) refuse("; steps are whole numbers, counted from 1");
    if (step < last) refuse(` after step ${last}; steps must rise`);
    if (step > (this.steps ?? Infinity)) refuse(`, but its entry has steps: ${this.steps}; give its last step there`);
    if (step > MAX_STEPS) refuse(`, and the limit is ${MAX_STEPS}; count epochs or reports instead`);
  }

  private metricsIn(reported: unknown): Record<string, unknown> {
    if (typeof reported === "object" && reported !== null && !Array.isArray(reported)) return { ...reported };
    const wanted = Object.keys(this.batch.objective.weights);
    if (typeof reported === "number" && wanted.length === 1) return { [wanted[0]!]: reported };
    throw new Error(`the solver reported ${quote(reported)}; expected an object with ${wanted.join(" and ")}`);
  }

  private valueOf(metrics: Record<string, unknown>): number | null {
    const { weights } = this.batch.objective;
    let value = 0;
    for (const name in weights) {
      const metric = metrics[name];
      if (metric === undefined || metric === null) return null;
      // A program's NaN and Infinity arrive as text.
      if (typeof metric !== "number" && !/^-?(NaN|Infinity)$/.test(String(metric))) {
        throw new Error(`the solver reported ${name} as ${quote(metric)}; expected a number`);
      }
      value += weights[name]! * Number(metric);
    }
    return Number.isFinite(value) ? value : DIVERGED;
  }
}
