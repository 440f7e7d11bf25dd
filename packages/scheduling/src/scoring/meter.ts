import { type Budget, trialTime } from "@sweeplab/core";

/** Thrown through a solver to end it. One object for all trials, since capturing a stack takes microseconds. */
export const BUDGET_SPENT = new Error("the budget is spent; let this error pass, and the best schedule seen is kept");

/** The clock is read about this often, in milliseconds, and after at most `MAX_STRIDE` evaluations. */
const CLOCK_INTERVAL = 0.1;
const MAX_STRIDE = 1024;

/** Counts a trial's work against its budget. */
export class Meter {
  evaluations = 0;
  iterations = 0;
  private limit: number;
  private readonly milliseconds: number;
  private readonly startedAt: number;
  /** The count at which the budget is next looked at. */
  private checkpoint = 1;
  private checkedAt = 0;
  private stride = 1;
  private stepping: { steps: number; reached: number; onStep(step: number): boolean } | undefined;

  constructor({ evaluations = Infinity, seconds = Infinity }: Budget) {
    this.limit = evaluations;
    this.milliseconds = seconds * 1000;
    this.startedAt = seconds === Infinity ? 0 : trialTime();
  }

  /** Splits the budget into equal steps, and announces each but the last. False from `onStep` ends the trial there. */
  divide(steps: number, onStep: (step: number) => boolean): void {
    this.stepping = { steps, reached: 0, onStep };
  }

  /** Counts one candidate, or throws `BUDGET_SPENT`. The first is always allowed, so that there is an answer. */
  count(): void {
    if (this.evaluations >= this.checkpoint) this.check();
    this.evaluations++;
  }

  /** Like `count`, for a candidate that may take far longer than those before it. */
  countSlow(): void {
    if (this.evaluations > 0) this.check();
    this.evaluations++;
  }

  /** Counts many candidates at once. If the budget has no room for them all, that is the end of it. */
  countMany(candidates: number): void {
    if (this.evaluations > 0) this.check();
    this.evaluations += candidates;
    if (this.evaluations <= this.limit) return;
    this.evaluations = this.limit;
    this.check();
  }

  /** The share of the budget that is spent; 0 without a budget. */
  get progress(): number {
    return Math.min(1, Math.max(this.evaluations / this.limit, this.elapsed() / this.milliseconds));
  }

  private elapsed(): number {
    return this.milliseconds === Infinity ? 0 : trialTime() - this.startedAt;
  }

  private check(): void {
    const now = this.elapsed();
    if (this.evaluations >= this.limit || now >= this.milliseconds || !this.announceSteps()) {
      this.checkpoint = 0;
      throw BUDGET_SPENT;
    }
    this.stride = now - this.checkedAt < CLOCK_INTERVAL ? Math.min(2 * this.stride, MAX_STRIDE) : 1;
    this.checkedAt = now;
    this.checkpoint = Math.min(this.nextStepAt(), this.evaluations + this.stride);
  }

  /** In evaluations, so that a step falls on the same one on any host. */
  private nextStepAt(): number {
    const { stepping, limit } = this;
    return stepping ? Math.min(limit, Math.ceil(((stepping.reached + 1) * limit) / stepping.steps)) : limit;
  }

  private announceSteps(): boolean {
    const { stepping } = this;
    if (!stepping) return true;
    const { steps, onStep } = stepping;
    const byTime = Math.floor((steps * this.elapsed()) / this.milliseconds);
    while (stepping.reached + 1 < steps && (this.evaluations >= this.nextStepAt() || stepping.reached < byTime)) {
      if (onStep(++stepping.reached)) continue;
      this.limit = this.evaluations;
      return false;
    }
    return true;
  }
}
