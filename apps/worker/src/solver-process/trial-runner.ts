import {
  type Batch,
  type BlobSource,
  type Catalog,
  type Cell,
  costOf,
  isRegenerable,
  messageOf,
  type Outcome,
  type Problem,
  Random,
  type Result,
  ServiceError,
  type Solver,
  versionTag,
} from "@sweeplab/core";
import { LRUCache } from "lru-cache";

const INSTANCE_CACHE_BYTES = 256 * 1024 * 1024;
const MAX_ERROR_LENGTH = 8000;

/** Turns one trial into one result. A `ServiceError` is this host's fault and passes through; any other is the solver's. */
export class TrialRunner {
  private readonly solvers = new Map<string, Solver | Error>();
  private readonly instances = new LRUCache<string, { instance: unknown }>({ maxSize: INSTANCE_CACHE_BYTES });
  /** The lowest cost seen here, by run and instance. */
  private readonly records = new LRUCache<string, { cost: number }>({ max: 100_000 });

  constructor(
    private readonly catalog: Catalog,
    private readonly blobs: BlobSource,
  ) {}

  isLoaded(batch: Batch, cell: Cell): boolean {
    return this.solvers.has(solverKey(batch)) && this.instances.has(cell.instance);
  }

  /** Loads what a cell needs, and gives the function that runs one of its seeds. */
  async prepare(batch: Batch, cell: Cell): Promise<(seed: number) => Promise<Result>> {
    const problem = this.catalog.problems.find((known) => versionTag(known) === versionTag(batch.problem));
    if (!problem) throw new ServiceError(`it does not have the problem ${versionTag(batch.problem)}`);
    const solver = await this.solver(batch, problem);
    const instance = await this.instance(problem, cell.instance);
    const { configuration, params, budget } = cell;

    return async (seed) => {
      const random = new Random(cell.instance, seed);
      const setting = { instance, params: { ...params }, objective: batch.objective, budget, seed, random };
      const result: Result = { configuration, instance: cell.instance, seed, status: "ok", seconds: 0 };
      const startedAt = performance.now();
      try {
        if (solver instanceof Error) throw solver;
        const outcome = await problem.runTrial(solver, setting);
        result.seconds = (performance.now() - startedAt) / 1000;
        return this.complete(result, outcome, batch, cell);
      } catch (error) {
        if (error instanceof ServiceError) throw error;
        const seconds = (performance.now() - startedAt) / 1000;
        return {
          configuration,
          instance: cell.instance,
          seed,
          status: "failed",
          seconds,
          error: describeFailure(error),
        };
      }
    };
  }

  private complete(result: Result, outcome: Outcome, batch: Batch, cell: Cell): Result {
    if (!Number.isFinite(outcome.value)) throw new Error(`the objective came out as ${outcome.value}`);
    result.value = outcome.value;
    result.stopped = outcome.stopped;
    result.metrics = outcome.metrics;
    result.reported = outcome.reported && JSON.stringify(outcome.reported);
    result.evaluations = outcome.evaluations;
    result.iterations = outcome.iterations;
    result.trace = outcome.trace;
    if (!outcome.solution) return result;
    if (!isRegenerable(batch.solver, cell.budget)) result.solution = JSON.stringify(outcome.solution());
    else if (this.isRecord(batch, cell, outcome.value)) result.record = JSON.stringify(outcome.solution());
    return result;
  }

  private isRecord(batch: Batch, cell: Cell, value: number): boolean {
    const key = batch.run + cell.instance;
    const cost = costOf(value, batch.objective.direction);
    const isRecord = cost < (this.records.get(key)?.cost ?? Infinity);
    if (isRecord) this.records.set(key, { cost });
    return isRecord;
  }

  /** A user's solver that cannot be loaded fails each of its trials with that error. */
  private async solver(batch: Batch, problem: Problem): Promise<Solver | Error> {
    const key = solverKey(batch);
    if (!this.solvers.has(key)) {
      const loaded = await this.catalog.load(batch.solver, problem, this.blobs).catch((error: unknown) => {
        if (error instanceof ServiceError) throw error;
        return error instanceof Error ? error : new Error(messageOf(error));
      });
      this.solvers.set(key, loaded);
    }
    return this.solvers.get(key)!;
  }

  private async instance(problem: Problem, hash: string): Promise<unknown> {
    const cached = this.instances.get(hash);
    if (cached) return cached.instance;
    const content = await this.blobs(hash);
    const instance = problem.decode(content);
    // Decoded, an instance carries objects and derived arrays that its bytes do not show.
    this.instances.set(hash, { instance }, { size: Math.min(content.length + 4096, INSTANCE_CACHE_BYTES) });
    return instance;
  }
}

const solverKey = (batch: Batch): string => `${batch.problem.name} ${versionTag(batch.solver)}`;

function describeFailure(error: unknown): string {
  const text = messageOf(error) || "failed without a message";
  const half = MAX_ERROR_LENGTH / 2;
  return text.length <= MAX_ERROR_LENGTH ? text : `${text.slice(0, half)}\n...\n${text.slice(-half)}`;
}
