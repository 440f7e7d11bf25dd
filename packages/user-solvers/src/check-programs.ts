import { InputError, type PlanEntry, type SolverRef } from "@sweeplab/core";
import { environmentProgramsOf, findInEnvironment } from "./commands/environments.ts";
import type { CommandStart } from "./commands/load.ts";
import { findProgram, placeOf } from "./commands/programs.ts";
import { placeholdersIn } from "./commands/template.ts";
import { findInterpreter, interpreterOf, isRelativePath } from "./python/locate.ts";

/** Refuses a missing program before the run starts, since the cause is usually a typing error. */
export function checkPrograms(entries: readonly PlanEntry[]): void {
  for (const { name, solver } of entries) {
    const program = missingProgramOf(solver);
    if (program === undefined) continue;
    const place = isRelativePath(program) ? "in the sweep file's folder" : placeOf(program);
    throw new InputError(`${name} runs ${program}, which is not ${place}; check its spelling, or install it`);
  }
}

function missingProgramOf(solver: SolverRef): string | undefined {
  const { paths, sweepFolder } = environmentProgramsOf(solver);
  const missing = paths.find((path) => !findInEnvironment(path, sweepFolder));
  if (missing !== undefined) return missing;
  // An entry's own PATH is searched only by its solver process.
  if (solver.code?.env?.PATH !== undefined) return undefined;
  const python = interpreterOf(solver);
  if (python) return findInterpreter(python) ? undefined : python.interpreter;
  const [program] = (solver.code?.settings.start as Partial<CommandStart> | undefined)?.command ?? [];
  return program === undefined || placeholdersIn(program).length > 0 || findProgram(program) ? undefined : program;
}
