import {
  type Attempt,
  type Batch,
  type Budget,
  budgetOn,
  type Cell,
  checkSpending,
  defaultParams,
  type InputCheck,
  isRegenerable,
  type LoadedSolver,
  type Params,
  type Problem,
  Random,
  ServiceError,
  type TrialScore,
  type TrialSetting,
  trialTime,
} from "@sweeplab/core";
import { stackOf } from "@sweeplab/processes";
import { cutoffOf, withCutoff } from "./cutoff.ts";
import type { Guard } from "./guard.ts";
import type { Records } from "./records.ts";
import { TrialUnderWay } from "./running-trial.ts";
import { TrialFolder } from "./trial-folder.ts";

/** A cell, with all that its trials need. */
export interface LoadedCell {
  batch: Batch;
  cell: Cell;
  problem: Problem;
  instance: unknown;
  /** Undefined if loading it threw `loadingError`, with which each trial then fails. */
  solver: LoadedSolver | undefined;
  loadingError: unknown;
  checkInputs: InputCheck | undefined;
  /** See hand-over.ts. */
  handOver: string | undefined;
}

/** Runs the trials of one cell. A `ServiceError` is this host's fault and passes through; any other is the solver's. */
export class CellRunner {
  /** On this cell's instance. */
  readonly budget: Budget;
  private readonly params: Params;
  private readonly cutoff: number | undefined;
  private readonly isUsers: boolean;
  /** Why the last trial failed, if it began at a checkpoint. That may be to blame, and a repeat begins at step 1. */
  private resumeFailure: string | undefined;

  constructor(
    private readonly loaded: LoadedCell,
    private readonly guard: Guard,
    private readonly records: Records,
  ) {
    const { batch, cell, problem, instance, solver } = loaded;
    this.budget = batch.budget.per ? budgetOn(batch.budget, problem.features?.(instance)) : batch.budget;
    // A parameter that `when` left out still needs a value in a solver that declares it.
    this.params = { ...defaultParams(solver?.parameters ?? {}), ...cell.params };
    this.cutoff = cutoffOf(batch, cell);
    this.isUsers = batch.solver.code !== undefined;
  }

  run(seed: number): Promise<Attempt> {
    return this.isUsers || this.loaded.batch.solver.steps ? this.solveInFolder(seed) : this.solve(seed);
  }

  /** How a user's solver is called. */
  call(seed: number): string | undefined {
    return this.loaded.solver?.call?.(this.settingOf(seed));
  }

  /** Whether the trial that has just run has to run again. Only a user's solver can. */
  async mustRepeat(): Promise<boolean> {
    return (await this.loaded.checkInputs?.()) || this.resumeFailure !== undefined;
  }

  private settingOf(seed: number): TrialSetting<unknown> {
    const { batch, cell, instance } = this.loaded;
    const { budget, cutoff } = this;
    const random = new Random(cell.instance, seed);
    return { instance, params: { ...this.params }, objective: batch.objective, budget, seed, random, cutoff };
  }

  /** For a solver that may write files and report steps. */
  private async solveInFolder(seed: number): Promise<Attempt> {
    const { batch, cell, solver, handOver } = this.loaded;
    const warming = solver?.warmUp?.();
    if (warming) await warming;
    const folder = new TrialFolder(
      batch,
      { configuration: cell.configuration, instance: cell.instance, seed },
      { scratch: this.guard.scratch, handOver, workingFolder: solver?.ownWorkingFolder },
    );
    try {
      const running = new TrialUnderWay(batch, cell.limit, folder, trialTime());
      if (running.firstStep > 1) console.error(`sweeplab carries this trial on at step ${running.firstStep}`);
      if (this.resumeFailure) {
        console.error(`sweeplab starts this trial over, since carrying it on failed: ${this.resumeFailure}`);
      }
      const attempt = folder.finish(running.completed(await this.solve(seed, running)));
      this.resumeFailure = running.firstStep > 1 ? attempt.error?.split("\n")[0] : undefined;
      return attempt;
    } finally {
      folder.remove();
    }
  }

  private async solve(seed: number, running?: TrialUnderWay): Promise<Attempt> {
    const { guard, isUsers, cutoff } = this;
    const { configuration, instance } = this.loaded.cell;
    const setting = this.settingOf(seed);
    setting.running = running;
    const startedAt = trialTime();
    try {
      const score = await this.scoreWithinLimits(setting, running?.earlierSeconds ?? 0);
      const seconds = (trialTime() - startedAt) / 1000;
      if (isUsers) checkSpending(this.budget, { value: score.value, evaluations: evaluationsOf(score), seconds });
      const attempt = this.attemptOf(seed, seconds, score);
      return cutoff === undefined ? attempt : withCutoff(attempt, cutoff);
    } catch (thrown) {
      if (thrown instanceof ServiceError) throw thrown;
      const seconds = (trialTime() - startedAt) / 1000;
      if (this.loaded.solver?.isInProcess) guard.checkDescendants(stackOf(thrown));
      const error = guard.describeFailure(stackOf(thrown), this.call(seed), isUsers);
      return { configuration, instance, seed, status: "failed", seconds, error };
    } finally {
      if (isUsers) guard.checkOutput();
    }
  }

  /** `earlierSeconds` is what the trial took up to its checkpoint. */
  private scoreWithinLimits(setting: TrialSetting<unknown>, earlierSeconds: number): TrialScore | Promise<TrialScore> {
    const { batch, problem, solver, loadingError } = this.loaded;
    if (!solver) throw loadingError;
    const clock = batch.objective.runtime?.clock;
    const plain = (): TrialScore | Promise<TrialScore> => problem.runTrial(solver, setting);
    const measured = clock
      ? () => this.guard.withCutoff({ clock, cutoff: this.cutoff! }, solver.isInProcess ?? false, plain)
      : plain;
    return batch.timeout === null ? measured() : this.guard.withTimeLimit(batch.timeout - earlierSeconds, measured);
  }

  private attemptOf(seed: number, seconds: number, score: TrialScore): Attempt {
    const { batch, cell } = this.loaded;
    const { value } = score;
    if (!Number.isFinite(value)) throw new Error(`the objective came out as ${value}`);
    const attempt: Attempt = {
      configuration: cell.configuration,
      instance: cell.instance,
      seed,
      status: "ok",
      seconds,
      value,
      stopped: score.stopped,
      metrics: score.metrics,
      reported: score.reported && JSON.stringify(score.reported),
      evaluations: score.evaluations,
      iterations: score.iterations,
      trace: score.trace,
      traceMicroseconds: score.traceMicroseconds,
      traceGaps: score.traceGaps,
    };
    if (!score.solution) return attempt;
    if (!isRegenerable(batch.solver, batch.budget)) attempt.solution = JSON.stringify(score.solution());
    else if (this.records.offer(batch, attempt, value)) attempt.record = JSON.stringify(score.solution());
    return attempt;
  }
}

/** A solver that gives a curve and no total made at least as many as the curve's last point says. */
const evaluationsOf = ({ evaluations, trace }: TrialScore): number | undefined => evaluations ?? trace?.at(-3);
