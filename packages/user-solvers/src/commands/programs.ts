import { existsSync } from "node:fs";
import { delimiter, isAbsolute, resolve } from "node:path";
import { InputError, type PlanEntry } from "@sweeplab/core";
import type { CommandStart } from "./load.ts";
import { placeholdersIn } from "./template.ts";

/** A worker without a command's program hands its trials back, for others to run. A run's own host should say so at once. */
export function checkPrograms(entries: readonly PlanEntry[]): void {
  for (const { name, solver } of entries) {
    const [program] = (solver.code?.settings.start as Partial<CommandStart> | undefined)?.command ?? [];
    if (program === undefined || placeholdersIn(program).length > 0 || isInstalled(program)) continue;
    const place = isAbsolute(program) ? "on this host" : "on this host's PATH";
    throw new InputError(`${name} runs ${program}, which is not ${place}; check its spelling, or install it`);
  }
}

function isInstalled(program: string): boolean {
  if (program.includes("/")) return !isAbsolute(program) || existsSync(program);
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(resolve(folder, program)));
}
