// The lines of JSON that pass between a solver process and runner.py.
import type { Budget, Params } from "@sweeplab/core";
import { parseAnswer } from "../commands/answer.ts";

/** What planning found out, as a solver's reference stores it. Paths are relative to the sweep file. */
export interface PythonStart {
  module: string;
  function: string;
  /** The module's file. */
  file: string;
  /** The folders that come first on sys.path. */
  roots: string[];
  /** As the sweep file gives it. */
  interpreter: string;
  deterministic?: boolean;
}

/** Starts a trial. Python waits for an answer to its first report at or after the step `waitAt`. */
export type Request = [
  params: Params,
  instance: string | number,
  seed: number,
  budget: Budget,
  cutoff: number | null,
  firstStep: number,
  steps: number | null,
  waitAt: number,
];

/** An exception. */
export interface Raised {
  type: string;
  message: string;
  /** Outermost first. */
  frames: [file: string, line: number][];
  traceback: string;
  /** An absolute path. */
  missingFile: string | null;
  missingModule: string | null;
  /** The trial's parameters, if the failing line reads them. */
  params: string[] | null;
}

export type FromPython =
  | ["step", metrics: unknown, step: number]
  /** Answered with the next `waitAt`, or with null when the trial is to stop. */
  | ["waiting step", metrics: unknown, step: number]
  /** Answered with the path of the trial's folder. */
  | ["folder"]
  /** One of these two follows the import, and ends each trial. */
  | ["answer", answer: unknown]
  | ["failure", Raised];

const NOT_FINITE = /^(NaN|-?Infinity)$/;

export function parseMessage(line: string): FromPython {
  try {
    return JSON.parse(line);
  } catch {
    // Python writes NaN and Infinity, which JSON lacks, and which `parseAnswer` turns into text.
    const { message } = parseAnswer(`{"message":${line}}`) as { message: unknown };
    return JSON.parse(JSON.stringify(message), (_, value) =>
      typeof value === "string" && NOT_FINITE.test(value) ? Number(value) : value,
    );
  }
}
