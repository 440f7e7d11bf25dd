import { isAbsolute } from "node:path";
import { ServiceError, type SolverRef } from "@sweeplab/core";
import { environmentProgramsOf, findInEnvironment, locateInEnvironment } from "../commands/environments.ts";
import { findProgram } from "../commands/programs.ts";
import type { PythonStart } from "./protocol.ts";

/** An entry's `interpreter:`, and the folder of its sweep file unless that was uploaded. */
export interface WantedInterpreter {
  interpreter: string;
  sweepFolder?: string;
}

/** Undefined for a solver that is no Python function. */
export function interpreterOf(ref: SolverRef): WantedInterpreter | undefined {
  if (ref.name !== "python") return undefined;
  const { interpreter } = ref.code!.settings.start as PythonStart;
  return { interpreter, sweepFolder: environmentProgramsOf(ref).sweepFolder };
}

export const isRelativePath = (program: string): boolean => program.includes("/") && !isAbsolute(program);

export function findInterpreter({ interpreter, sweepFolder }: WantedInterpreter): string | undefined {
  return isRelativePath(interpreter) ? findInEnvironment(interpreter, sweepFolder) : findProgram(interpreter);
}

/** A missing interpreter is this host's fault, so other workers get the trial. */
export function locateInterpreter({ interpreter, sweepFolder }: WantedInterpreter): string {
  if (isRelativePath(interpreter)) return locateInEnvironment(interpreter, sweepFolder);
  const path = findProgram(interpreter);
  if (path !== undefined) return path;
  throw new ServiceError(`it has no ${interpreter}; install it, or name another Python with interpreter:`);
}
