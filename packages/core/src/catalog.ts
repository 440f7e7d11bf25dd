import type { Files } from "./files.ts";
import type { Objective } from "./objective.ts";
import type { Parameters, Params } from "./parameters.ts";
import type { Problem, TrialSetting } from "./problem.ts";
import type { Solver } from "./solver.ts";
import type { WrittenEntry } from "./sweep-schema.ts";
import type { SolverRef } from "./trial.ts";

/** Gives an instance's or solver file's content by its hash. */
export type BlobSource = (hash: string) => Promise<Uint8Array>;

export interface EntryContext {
  objective: Objective;
  problem: Problem;
  files: Files;
}

/** What planning knows of an entry's solver. */
export interface PreparedSolver extends Pick<Solver, "deterministic" | "ignoresObjective" | "refuses" | "noEffect"> {
  /** The entry's name. */
  name: string;
  ref: SolverRef;
  /** Absent when it takes whatever parameters the sweep file gives it. */
  parameters?: Parameters;
  /** The content that `ref.code` lists, by hash. */
  blobs: ReadonlyMap<string, Uint8Array>;
  /** For the user to see when planning. */
  notes?: readonly string[];
}

/** What a solver process offers the solvers that it loads. */
export interface SolverHost {
  blobs: BlobSource;
  /** The same content as a read-only file, for what may be too large to hold. Gives its path. */
  fileOf(hash: string): Promise<string>;
  /** A folder that is removed with the process. */
  scratch: string;
}

/** Called after a trial: whether it has to run again. Throws a `ServiceError` if one of its inputs was edited. */
export type InputCheck = () => Promise<boolean>;

export interface LoadedSolver extends Solver {
  /** Called before the trials of a configuration on an instance, for a solver that reads files where they lie. */
  watchInputs?(params: Params, instance: unknown): Promise<InputCheck>;
  /** Called before each trial, for a start that must not count as the trial's time. Undefined when it is ready. */
  warmUp?(): Promise<unknown> | undefined;
  /** How a user's solver is called for a trial, which is stored if that fails. */
  call?(setting: TrialSetting<unknown>): string;
  /** Whether a user's code runs in the solver process itself, where nothing ends the processes that it starts. */
  readonly isInProcess?: boolean;
  /** Where a user's solver runs, unless other processes run there too. */
  readonly ownWorkingFolder?: string;
  /** Whether its process is to end with the batch, since no other will follow. */
  readonly isSingleUse?: boolean;
  /** Frees its files and processes. */
  close?(): void;
}

/** The problems and solvers that a build has. The coordinator and the worker are handed one, and name none. */
export interface Catalog {
  /** The first is the default. */
  readonly problems: readonly Problem[];
  builtIn(problem: Problem): readonly Solver[];
  /** Input errors carry a path within the entry. */
  prepare(entry: WrittenEntry, context: EntryContext): Promise<PreparedSolver>;
  /** Called inside solver processes only, since it may run a user's code. */
  load(solver: SolverRef, problem: Problem, host: SolverHost): Promise<LoadedSolver>;
}

/** Every problem and built-in solver as "name@version". */
export function versionsOf(catalog: Catalog): string[] {
  return catalog.problems.flatMap((problem) => [problem, ...catalog.builtIn(problem)]).map(versionTag);
}

export function versionTag({ name, version }: { name: string; version: number | string }): string {
  return `${name}@${version}`;
}
