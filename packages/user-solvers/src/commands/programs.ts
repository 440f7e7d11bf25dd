import { statSync } from "node:fs";
import { delimiter, isAbsolute, resolve } from "node:path";
import { InputError, type PlanEntry, ServiceError } from "@sweeplab/core";
import type { CommandStart } from "./load.ts";
import { placeholdersIn } from "./template.ts";

const ANYONE_MAY_RUN = 0o111;

/** Read once, since a module may change the current folder. */
const SEARCHED = (process.env.PATH ?? "").split(delimiter).map((folder) => resolve(folder));

const located = new Map<string, string>();

export function findProgram(program: string): string | undefined {
  if (program.includes("/") && !isAbsolute(program)) return program;
  return (isAbsolute(program) ? [program] : SEARCHED.map((folder) => resolve(folder, program))).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    const stat = statSync(path);
    return stat.isFile() && (stat.mode & ANYONE_MAY_RUN) !== 0;
  } catch {
    return false;
  }
}

const placeOf = (program: string): string => (isAbsolute(program) ? "on this host" : "on this host's PATH");

/** The path to start. A missing program is this host's fault, so other workers get the trial. */
export function locateProgram(program: string): string {
  const path = located.get(program) ?? findProgram(program);
  if (path === undefined) throw new ServiceError(`the program ${program} is not ${placeOf(program)}`);
  located.set(program, path);
  return path;
}

/** Refuses a missing program before the run starts, since the cause is usually a typing error. */
export function checkPrograms(entries: readonly PlanEntry[]): void {
  for (const { name, solver } of entries) {
    const [program] = (solver.code?.settings.start as Partial<CommandStart> | undefined)?.command ?? [];
    if (program === undefined || placeholdersIn(program).length > 0 || findProgram(program)) continue;
    throw new InputError(
      `${name} runs ${program}, which is not ${placeOf(program)}; check its spelling, or install it`,
    );
  }
}
