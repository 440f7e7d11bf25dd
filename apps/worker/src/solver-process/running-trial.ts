import {
  type Attempt,
  type Batch,
  curveOf,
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
import type { TrialFolder } from "./trial-folder.ts";
import { TRIAL_NOTES } from "./trial-notes.ts";

/** Of all of a trial's reports together, since they travel in one message. */
const MAX_METRICS_CHARACTERS = 20_000_000;

/** Takes a trial's reports, and enforces its limit. */
export class TrialUnderWay implements RunningTrial {
  readonly firstStep: number;
  readonly curve: Step[];
  /** How long the steps before `firstStep` took. */
  readonly earlierSeconds: number;
  lastMetrics: Record<string, unknown> | undefined;
  private stoppedAt: number | undefined;
  private readonly judge: StepJudge | undefined;
  /** Spent on checkpoints, which is no part of the solver's time. */
  private savingMs = 0;
  private characters = 0;

  /** `startedAt` is on the clock of `trialTime`. */
  constructor(
    private readonly batch: Batch,
    limit: Limit | undefined,
    private readonly trialFolder: TrialFolder,
    private readonly startedAt: number,
  ) {
    this.judge = limit && this.steps ? new StepJudge(limit, this.steps) : undefined;
    this.curve = [...trialFolder.earlierSteps];
    for (const step of this.curve) TRIAL_NOTES.addStep(step);
    const [lastStep = 0, , seconds = 0, metrics] = this.curve.at(-1) ?? [];
    this.firstStep = lastStep + 1;
    this.earlierSeconds = seconds;
    this.lastMetrics = metrics === undefined ? undefined : JSON.parse(metrics);
    for (const [step, cost] of curveOf(this.curve, batch.objective.direction)) this.judge?.stopsAt(step, cost);
  }

  get isStopped(): boolean {
    return this.stoppedAt !== undefined;
  }

  get steps(): number | undefined {
    return this.batch.solver.steps;
  }

  get isMetered(): boolean {
    return this.batch.solver.code === undefined;
  }

  get folder(): string {
    return this.trialFolder.path;
  }

  waitsAt(step: number): boolean {
    return this.trialFolder.savesCheckpoints || (this.judge?.looksAt(step) ?? false);
  }

  report(
    reported: unknown,
    step: number = (this.curve.at(-1)?.[0] ?? this.firstStep - 1) + 1,
    options?: { hasMovedOn: boolean },
  ): boolean {
    this.checkStep(step);
    const earlier = this.curve.at(-1)?.[0] === step ? this.curve.pop() : undefined;
    const metrics = earlier ? { ...this.lastMetrics, ...this.metricsIn(reported) } : this.metricsIn(reported);
    const text = JSON.stringify(metrics);
    this.characters += text.length;
    if (this.characters > MAX_METRICS_CHARACTERS) {
      throw new Error(`the trial's reports take over ${MAX_METRICS_CHARACTERS} characters; report fewer metrics`);
    }
    const value = earlier?.[1] ?? (this.isMetered && typeof reported === "number" ? reported : this.valueOf(metrics));
    this.curve.push([step, value, this.withEarlier((trialTime() - this.startedAt) / 1000), text]);
    TRIAL_NOTES.addStep(this.curve.at(-1)!);
    this.lastMetrics = metrics;
    const cost = value === null ? undefined : stepCost(value, this.batch.objective.direction);
    if (this.isStopped) return false;
    if (this.judge?.stopsAt(step, cost)) this.stoppedAt = step;
    if (this.trialFolder.savesCheckpoints && step < this.steps! && !options?.hasMovedOn) this.offerCheckpoint();
    return !this.isStopped;
  }

  /** The attempt with its curve. A solver that was told to stop may end in any way that it likes. */
  completed(attempt: Attempt): Attempt {
    const { curve: steps } = this;
    if (steps.length === 0) return attempt;
    const seconds = this.withEarlier(attempt.seconds);
    if (!this.isStopped) return { ...attempt, seconds, steps };
    const { configuration, instance, seed } = attempt;
    const { stoppedAt } = this;
    const reported = steps.find(([step]) => step === stoppedAt)![3];
    return { configuration, instance, seed, status: "pruned", seconds, steps, stoppedAt, reported };
  }

  /** A time since this process began the trial, as it would be had the trial run undisturbed. */
  private withEarlier(seconds: number): number {
    return Math.max(0, this.earlierSeconds + seconds - this.savingMs / 1000);
  }

  private offerCheckpoint(): void {
    const before = trialTime();
    this.trialFolder.offerCheckpoint(this.curve, this.isStopped);
    this.savingMs += trialTime() - before;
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
    if (this.isMetered) return {};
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
