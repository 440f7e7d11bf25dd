import {
  type Attempt,
  type Batch,
  type Budget,
  budgetOn,
  type Catalog,
  type Cell,
  checkSpending,
  costOf,
  defaultParams,
  type InputCheck,
  isRegenerable,
  type LoadedSolver,
  type Problem,
  Random,
  ServiceError,
  type SolverHost,
  type TrialScore,
  type TrialSetting,
  trialTime,
  versionTag,
} from "@sweeplab/core";
import { stackOf } from "@sweeplab/processes";
import { LRUCache } from "lru-cache";
import { cutoffOf, withCutoff } from "./cutoff.ts";
import type { Guard } from "./guard.ts";
import { TrialUnderWay } from "./running-trial.ts";
import { TrialFolder } from "./trial-folder.ts";

const INSTANCE_CACHE_BYTES = 256 * 1024 * 1024;

/** Each of a user's solvers holds a snapshot, and perhaps a process. */
const MAX_SOLVERS = 32;

/** The trials of one cell. */
export interface CellTrials {
  /** On this cell's instance. */
  budget: Budget;
  run(seed: number): Promise<Attempt>;
  /** How a user's solver is called. */
  call(seed: number): string | undefined;
  mustRepeat: InputCheck | undefined;
}

type Loaded = { solver: LoadedSolver; error?: never } | { solver?: never; error: unknown };

/** Turns one trial into one result. A `ServiceError` is this host's fault and passes through; any other is the solver's. */
export class TrialRunner {
  /** Node remembers a failed import for good, so only a new process can try it again. */
  needsRestart = false;
  private readonly solvers = new LRUCache<string, Loaded>({
    max: MAX_SOLVERS,
    dispose: ({ solver }) => solver?.close?.(),
  });
  private readonly instances = new LRUCache<string, { instance: unknown }>({ maxSize: INSTANCE_CACHE_BYTES });
  /** The lowest cost seen here, by run and instance. */
  private readonly records = new LRUCache<string, { cost: number; configuration: string; seed: number }>({
    max: 100_000,
  });

  constructor(
    private readonly catalog: Catalog,
    private readonly content: Omit<SolverHost, "scratch">,
    private readonly guard: Guard,
  ) {}

  isLoaded(batch: Batch, cell: Cell): boolean {
    return this.solvers.has(solverKey(batch)) && this.instances.has(cell.instance);
  }

  /** Loads what a cell needs. */
  async prepare(batch: Batch, cell: Cell, handOver: string | undefined): Promise<CellTrials> {
    const problem = this.catalog.problems.find((known) => versionTag(known) === versionTag(batch.problem));
    if (!problem) throw new ServiceError(`it does not have the problem ${versionTag(batch.problem)}`);
    const { solver, error: loadingError } = await this.solver(batch, problem);
    if (solver?.isSingleUse) this.needsRestart = true;
    const instance = await this.instance(problem, cell.instance);
    const { configuration } = cell;
    const { timeout } = batch;
    const [cutoff, clock] = [cutoffOf(batch, cell), batch.objective.runtime?.clock];
    const budget = batch.budget.per ? budgetOn(batch.budget, problem.features?.(instance)) : batch.budget;
    // A parameter that `when` left out still needs a value in a solver that declares it.
    const params = { ...defaultParams(solver?.parameters ?? {}), ...cell.params };
    const isUsers = batch.solver.code !== undefined;
    const settingOf = (seed: number): TrialSetting<unknown> => {
      const random = new Random(cell.instance, seed);
      return { instance, params: { ...params }, objective: batch.objective, budget, seed, random, cutoff };
    };
    const call = (seed: number): string | undefined => solver?.call?.(settingOf(seed));

    const solve = async (seed: number, running?: TrialUnderWay): Promise<Attempt> => {
      const setting = settingOf(seed);
      setting.running = running;
      const attempt: Attempt = { configuration, instance: cell.instance, seed, status: "ok", seconds: 0 };
      const startedAt = trialTime();
      try {
        if (!solver) throw loadingError;
        const plain = (): TrialScore | Promise<TrialScore> => problem.runTrial(solver, setting);
        const measured = clock
          ? () => this.guard.withCutoff({ clock, cutoff: cutoff! }, solver.isInProcess ?? false, plain)
          : plain;
        const outcome = await (timeout === null
          ? measured()
          : this.guard.withTimeLimit(timeout - (running?.earlierSeconds ?? 0), measured));
        attempt.seconds = (trialTime() - startedAt) / 1000;
        if (isUsers)
          checkSpending(budget, {
            value: outcome.value,
            evaluations: evaluationsOf(outcome),
            seconds: attempt.seconds,
          });
        this.complete(attempt, outcome, batch);
        return cutoff === undefined ? attempt : withCutoff(attempt, cutoff);
      } catch (thrown) {
        if (thrown instanceof ServiceError) throw thrown;
        const seconds = (trialTime() - startedAt) / 1000;
        if (solver?.isInProcess) this.guard.checkDescendants(stackOf(thrown));
        const error = this.guard.describeFailure(stackOf(thrown), call(seed), isUsers);
        return { configuration, instance: cell.instance, seed, status: "failed", seconds, error };
      } finally {
        if (isUsers) this.guard.checkOutput();
      }
    };
    const folderSetting = { scratch: this.guard.scratch, handOver, workingFolder: solver?.ownWorkingFolder };
    /** Why the last trial failed, if it began at a checkpoint. That may be to blame, and a repeat begins at step 1. */
    let resumeFailure: string | undefined;
    const solveWithSteps = async (seed: number): Promise<Attempt> => {
      const warming = solver?.warmUp?.();
      if (warming) await warming;
      const folder = new TrialFolder(batch, { configuration, instance: cell.instance, seed }, folderSetting);
      try {
        const running = new TrialUnderWay(batch, cell.limit, folder, trialTime());
        if (running.firstStep > 1) console.error(`sweeplab carries this trial on at step ${running.firstStep}`);
        if (resumeFailure)
          console.error(`sweeplab starts this trial over, since carrying it on failed: ${resumeFailure}`);
        const attempt = folder.finish(running.completed(await solve(seed, running)));
        resumeFailure = running.firstStep > 1 ? attempt.error?.split("\n")[0] : undefined;
        return attempt;
      } finally {
        folder.remove();
      }
    };
    const run = isUsers || batch.solver.steps ? solveWithSteps : solve;
    const checkInputs = await solver?.watchInputs?.(cell.params, instance);
    const checkBoth = async (): Promise<boolean> => (await checkInputs?.()) || resumeFailure !== undefined;
    return { budget, run, call, mustRepeat: batch.savesCheckpoints ? checkBoth : checkInputs };
  }

  private complete(attempt: Attempt, outcome: TrialScore, batch: Batch): Attempt {
    if (!Number.isFinite(outcome.value)) throw new Error(`the objective came out as ${outcome.value}`);
    attempt.value = outcome.value;
    attempt.stopped = outcome.stopped;
    attempt.metrics = outcome.metrics;
    attempt.reported = outcome.reported && JSON.stringify(outcome.reported);
    attempt.evaluations = outcome.evaluations;
    attempt.iterations = outcome.iterations;
    attempt.trace = outcome.trace;
    attempt.traceMicroseconds = outcome.traceMicroseconds;
    attempt.traceGaps = outcome.traceGaps;
    if (!outcome.solution) return attempt;
    if (!isRegenerable(batch.solver, batch.budget)) attempt.solution = JSON.stringify(outcome.solution());
    else if (this.isRecord(batch, attempt, outcome.value)) attempt.record = JSON.stringify(outcome.solution());
    return attempt;
  }

  private isRecord(batch: Batch, { configuration, instance, seed }: Attempt, value: number): boolean {
    const key = batch.run + instance;
    const cost = costOf(value, batch.objective.direction);
    const held = this.records.get(key);
    // The trial that set the record runs again only if its result was lost, so its solution is sent again.
    const isRecord = !held || cost < held.cost || (held.seed === seed && held.configuration === configuration);
    if (isRecord) this.records.set(key, { cost, configuration, seed });
    return isRecord;
  }

  /** A user's solver that cannot be loaded fails each of its trials with that error. */
  private async solver(batch: Batch, problem: Problem): Promise<Loaded> {
    const key = solverKey(batch);
    if (!this.solvers.has(key)) {
      if (batch.solver.code) {
        await this.guard.waitForWatchdog();
        this.guard.clearOutput();
      }
      const host = { ...this.content, scratch: this.guard.scratch };
      try {
        this.solvers.set(key, { solver: await this.catalog.load(batch.solver, problem, host) });
      } catch (error) {
        if (error instanceof ServiceError) throw error;
        this.solvers.set(key, { error });
        this.needsRestart = true;
      }
    }
    return this.solvers.get(key)!;
  }

  private async instance(problem: Problem, hash: string): Promise<unknown> {
    const cached = this.instances.get(hash);
    if (cached) return cached.instance;
    const content = await this.content.blobs(hash);
    const instance = problem.decode(content);
    // Decoded, an instance carries objects and derived arrays that its bytes do not show.
    this.instances.set(hash, { instance }, { size: Math.min(content.length + 4096, INSTANCE_CACHE_BYTES) });
    return instance;
  }
}

/** Two entries may share their code and still be given different files. */
const solverKey = ({ problem, solver }: Batch): string => `${problem.name} ${versionTag(solver)} ${solver.code?.watch}`;

/** A solver that gives a curve and no total made at least as many as the curve's last point says. */
const evaluationsOf = ({ evaluations, trace }: TrialScore): number | undefined => evaluations ?? trace?.at(-3);
