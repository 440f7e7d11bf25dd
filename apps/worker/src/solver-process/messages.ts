import type { Batch } from "@sweeplab/core";

/**
 * How many times longer than expected a trial may take, when deciding whether it ends before the worker has to leave.
 */
export const SAFETY_FACTOR = 1.5;

export interface Assignment {
  batch: Batch;
  /** How many of the batch's trials to pass over. */
  skip: number;
  /** Whether to report before every trial, so that a crash or timeout is pinned on the right one. */
  reportsEachTrial: boolean;
  /** Start no trial that is unlikely to end by then; milliseconds since the epoch. */
  deadline: number | null;
  /** See hand-over.ts. */
  handOver: string | undefined;
}

/** An `Assignment` is sent as JSON, which is quicker to pass than objects. */
export type ToSolverProcess = { assignment: string } | { blob: Uint8Array } | { file: string };

/** What a solver process does next. */
export type Activity =
  | { kind: "solving"; call?: string }
  | { kind: "loading" }
  | { kind: "needing"; hash: string; asFile?: boolean }
  /** `cpuSeconds` is what the process itself used for the assignment, without the programs that it started. */
  | { kind: "done"; outOfTime?: boolean; fault?: string; needsRestart?: boolean; cpuSeconds?: number };

export interface FromSolverProcess {
  /** The results since the last message, as JSON, which is quicker to pass than objects. */
  attempts: string;
  activity: Activity;
}

/** What a solver process is told when it starts. */
export interface ProcessSettings {
  /** Its worker's process id. */
  parent: number;
  memoryBytes: number;
  /** Identifies its process tree. */
  mark: string;
  /** A folder that is removed with it. */
  scratch: string;
  /** A folder of its worker, to remove if that is killed. */
  handOverRoot: string;
}

export interface WatchdogData {
  settings: ProcessSettings;
  /** The memory of the objects that both threads use. */
  shared: Record<"clock" | "timeLimit" | "termination", SharedArrayBuffer> & { cutoffs: SharedArrayBuffer[] };
  /** Shared memory, holding how often output has been cleared for a user's solver. */
  userTrials: Int32Array;
}
