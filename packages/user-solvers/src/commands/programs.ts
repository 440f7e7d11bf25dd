import { statSync } from "node:fs";
import { delimiter, isAbsolute, resolve } from "node:path";
import { ServiceError } from "@sweeplab/core";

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

export const placeOf = (program: string): string => (isAbsolute(program) ? "on this host" : "on this host's PATH");

/** The path to start. A missing program is this host's fault, so other workers get the trial. */
export function locateProgram(program: string): string {
  const path = located.get(program) ?? findProgram(program);
  if (path === undefined) throw new ServiceError(`the program ${program} is not ${placeOf(program)}`);
  located.set(program, path);
  return path;
}
