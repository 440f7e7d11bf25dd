import type { Batch } from "@sweeplab/core";

export interface Assignment {
  batch: Batch;
  /** How many of the batch's trials to pass over. */
  skip: number;
  /** Report before every trial, so that a crash or timeout is pinned on the right one. */
  careful: boolean;
  /** Start no trial that is unlikely to end by then; milliseconds since the epoch. */
  deadline: number;
}

export type ToSolverProcess = { assignment: Assignment } | { blob: Uint8Array };

/** What a solver process does next. */
export type Activity =
  | { kind: "solving" }
  | { kind: "loading" }
  | { kind: "needing"; hash: string }
  | { kind: "done"; outOfTime?: boolean; fault?: string };

export interface FromSolverProcess {
  /** The results since the last message, as JSON, which is quicker to pass than objects. */
  results: string;
  activity: Activity;
}

/** The watchdog writes this to standard error before it ends a process that has outgrown its memory. */
export const OUT_OF_MEMORY = "sweeplab: out of memory";
