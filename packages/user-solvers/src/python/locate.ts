import { isAbsolute, resolve } from "node:path";
import { ServiceError, type SolverRef } from "@sweeplab/core";
import { findProgram } from "../commands/programs.ts";
import type { PythonStart } from "./protocol.ts";

/** Where this worker was started. Read once, since a module may change the current folder. */
const WORKERS_FOLDER = process.cwd();

/** An entry's `interpreter:`, and the folder of its sweep file unless that was uploaded. */
export interface WantedInterpreter {
  interpreter: string;
  sweepFolder?: string;
}

/** Undefined for a solver that is no Python function. */
export function interpreterOf({ name, code }: SolverRef): WantedInterpreter | undefined {
  if (name !== "python") return undefined;
  const { start, sweepFolder } = code!.settings as { start: PythonStart; sweepFolder?: string };
  return { interpreter: start.interpreter, sweepFolder };
}

export const isRelativePath = (program: string): boolean => program.includes("/") && !isAbsolute(program);

/**
 * A virtual environment never travels, so a relative path is looked for beside the sweep file, and then in the folder
 * that the worker runs in. Links are not followed: Python finds its environment by the path that it is started with.
 */
export function findInterpreter({ interpreter, sweepFolder }: WantedInterpreter): string | undefined {
  if (!isRelativePath(interpreter)) return findProgram(interpreter);
  return [sweepFolder ?? WORKERS_FOLDER, WORKERS_FOLDER]
    .map((folder) => resolve(folder, interpreter))
    .find((path) => findProgram(path));
}

/** A missing interpreter is this host's fault, so other workers get the trial. */
export function locateInterpreter(wanted: WantedInterpreter): string {
  const path = findInterpreter(wanted);
  if (path !== undefined) return path;
  const { interpreter } = wanted;
  throw new ServiceError(
    isRelativePath(interpreter)
      ? `it has no ${interpreter} in ${WORKERS_FOLDER}; make that environment there, or start it in a folder that has one`
      : `it has no ${interpreter}; install it, or name another Python with interpreter:`,
  );
}
