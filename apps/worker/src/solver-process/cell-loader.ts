import {
  type Batch,
  type Catalog,
  type Cell,
  type LoadedSolver,
  type Problem,
  ServiceError,
  type SolverHost,
  versionTag,
} from "@sweeplab/core";
import { LRUCache } from "lru-cache";
import { CellRunner } from "./cell-runner.ts";
import type { Guard } from "./guard.ts";
import { Records } from "./records.ts";

const INSTANCE_CACHE_BYTES = 256 * 1024 * 1024;

/** Each of a user's solvers holds a snapshot, and perhaps a process. */
const MAX_SOLVERS = 32;

type Loaded = { solver: LoadedSolver; error?: never } | { solver?: never; error: unknown };

/** Loads the solvers and instances that cells need, and keeps them for later batches. */
export class CellLoader {
  /** Node remembers a failed import for good, so only a new process can try it again. */
  needsRestart = false;
  private readonly solvers = new LRUCache<string, Loaded>({
    max: MAX_SOLVERS,
    dispose: ({ solver }) => solver?.close?.(),
  });
  private readonly instances = new LRUCache<string, { instance: unknown }>({ maxSize: INSTANCE_CACHE_BYTES });
  private readonly records = new Records();

  constructor(
    private readonly catalog: Catalog,
    private readonly content: Omit<SolverHost, "scratch">,
    private readonly guard: Guard,
  ) {}

  isLoaded(batch: Batch, cell: Cell): boolean {
    return this.solvers.has(solverKey(batch)) && this.instances.has(cell.instance);
  }

  async load(batch: Batch, cell: Cell, handOver: string | undefined): Promise<CellRunner> {
    const problem = this.catalog.problems.find((known) => versionTag(known) === versionTag(batch.problem));
    if (!problem) throw new ServiceError(`it does not have the problem ${versionTag(batch.problem)}`);
    const { solver, error: loadingError } = await this.solver(batch, problem);
    if (solver?.isSingleUse) this.needsRestart = true;
    const instance = await this.instance(problem, cell.instance);
    const checkInputs = await solver?.watchInputs?.(cell.params, instance);
    const loaded = { batch, cell, problem, instance, solver, loadingError, checkInputs, handOver };
    return new CellRunner(loaded, this.guard, this.records);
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
