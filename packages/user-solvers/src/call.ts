// A user's solver as its stored reference describes it, for finding out what it depends on.
import { resolve } from "node:path";
import type { SolverRef } from "@sweeplab/core";
import { type EnvironmentPrograms, environmentProgramsOf } from "./commands/environments.ts";
import type { CommandStart } from "./commands/load.ts";
import { runnerOf } from "./irace/identity.ts";
import type { ModuleStart } from "./modules/load.ts";
import { interpreterOf, type WantedInterpreter } from "./python/locate.ts";
import type { Place } from "./working-folder.ts";

export interface SolverCall {
  /** The program and its arguments, with their placeholders. A module has none. */
  words: string[];
  /** Where it runs in place. */
  folder?: string;
  /** The hashes of the files that travel with it, by path. */
  code: Record<string, string>;
  /** With `inPlace`: the absolute paths of those files, since it then reads the originals. */
  filesInPlace: string[];
  /** The entry's `outputs:`. */
  outputs: string[];
  /** For a Python function. Its `interpreter` is also the only word. */
  python?: WantedInterpreter;
  /** The programs among its words that each host takes from its own virtual environment. */
  environmentPrograms?: EnvironmentPrograms;
  /** For irace: the target runner, and the words that stand for each instance. */
  runner?: string;
  instances?: Map<string, string[]>;
}

export function callOf(ref: SolverRef, read: (hash: string) => Uint8Array): SolverCall {
  const settings = ref.code!.settings as {
    start: Partial<CommandStart & ModuleStart>;
    place: Place;
    outputs?: string[];
  };
  const { start, place, outputs = [] } = settings;
  const { folder, files } = place;
  if (ref.name === "irace") {
    const { program, path, cmdline, switches, instances } = runnerOf(ref, read);
    const words = [
      program,
      path,
      cmdline.replace(/\{\w+\}/g, ""),
      ...switches.map(([name, label]) => `${label}{${name}}`),
    ];
    const byName = new Map(instances.map(({ name, words, line }) => [name, line ? [...words, line] : words]));
    return { words, folder, code: {}, filesInPlace: [], outputs, runner: path, instances: byName };
  }
  const sources = Object.keys(files).filter((path) => path !== start.bundle);
  const filesInPlace = folder === undefined ? [] : sources.map((path) => resolve(folder, path));
  const python = interpreterOf(ref);
  const words = python ? [python.interpreter] : (start.command ?? []);
  return { words, folder, code: files, filesInPlace, outputs, python, environmentPrograms: environmentProgramsOf(ref) };
}
