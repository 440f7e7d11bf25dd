import {
  type EntryContext,
  hashData,
  type LoadedSolver,
  Memo,
  type PreparedSolver,
  type Problem,
  type SolverHost,
  type SolverRef,
} from "@sweeplab/core";
import { environmentProgramsOf } from "./commands/environments.ts";
import { type CommandStart, loadCommand } from "./commands/load.ts";
import { dataOf, declaredDataOf, withoutData } from "./data.ts";
import type { UserEntry } from "./entry.ts";
import type { Loading } from "./loading.ts";
import { loadModule, type ModuleStart } from "./modules/load.ts";
import type { Preparing } from "./preparing.ts";
import { variablesOf } from "./variables.ts";
import { type Place, WorkingFolder } from "./working-folder.ts";

export { callOf, type SolverCall } from "./call.ts";
export { checkPrograms } from "./check-programs.ts";
export { type EnvironmentPrograms, findInEnvironment } from "./commands/environments.ts";
export { placeholdersIn } from "./commands/template.ts";
export { custom } from "./custom/problem.ts";
export * from "./custom/solver.ts";
export { type DataPlace, dataOf, findData, locateData, placesOf } from "./data.ts";
export { CODE_KINDS, userEntryOf } from "./entry.ts";
export { continuedRunner, parallelOf, runnerOf } from "./irace/identity.ts";
export { switchesOf } from "./irace/switches.ts";
export { usersPartOf } from "./modules/locations.ts";
export { findInterpreter, type WantedInterpreter } from "./python/locate.ts";
export { outlineScript, type ScriptOutline } from "./python/outline.ts";

/** All entries of a sweep are planned with one context. */
const memos = new WeakMap<EntryContext, Memo>();

/** `inspector` is the program that calls `reportDeclaration`. Solver processes never load what this needs. */
export async function prepareUserSolver(
  entry: UserEntry,
  context: EntryContext,
  inspector: string,
): Promise<PreparedSolver> {
  const memo = memos.get(context) ?? new Memo();
  memos.set(context, memo);
  const env = variablesOf(entry);
  const data = declaredDataOf(entry, context.files);
  const hasData = data.paths.length > 0;
  if (!env && !hasData) return prepareCode(entry, { ...context, memo }, inspector);
  // Where the data lies is left out, so that a project keeps its results when it moves.
  const version = hashData([entry.version, env, data.paths]);
  const files = withoutData(context.files, data);
  const { ref, ...solver } = await prepareCode({ ...entry, version }, { ...context, memo, files }, inspector);
  const settings = { ...ref.code!.settings, ...(hasData && { data }) };
  return { ...solver, ref: { ...ref, code: { ...ref.code!, settings, ...(env && { env }) } } };
}

async function prepareCode(entry: UserEntry, context: Preparing, inspector: string): Promise<PreparedSolver> {
  if (entry.command) return (await import("./commands/prepare.ts")).prepareCommand(entry, context);
  if (entry.python) return (await import("./python/prepare.ts")).preparePython(entry, context);
  if (entry.irace) return (await import("./irace/prepare.ts")).prepareRunner(entry, context);
  return (await import("./modules/prepare.ts")).prepareModule(entry, context, inspector);
}

export interface Host extends SolverHost {
  /** What a module gets when it imports "sweeplab". */
  api: object;
}

export async function loadUserSolver(ref: SolverRef, problem: Problem, host: Host): Promise<LoadedSolver> {
  const { scratch, api } = host;
  const workingFolder = await WorkingFolder.open(ref.code!.settings.place as Place, dataOf(ref), host);
  const solver = await loadKind(ref, { problem, scratch, workingFolder }, api);
  return workingFolder.isInPlace ? solver : { ...solver, ownWorkingFolder: workingFolder.path };
}

async function loadKind(ref: SolverRef, loading: Loading, api: object): Promise<LoadedSolver> {
  const { start } = ref.code!.settings;
  if (ref.name === "command") return loadCommand(start as CommandStart, loading, environmentProgramsOf(ref));
  if (ref.name === "python") return (await import("./python/load.ts")).loadPython(ref, loading);
  if (ref.name === "irace") return (await import("./irace/runner.ts")).loadRunner(loading);
  return loadModule(start as ModuleStart, loading, api);
}
