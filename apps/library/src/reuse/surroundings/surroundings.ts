// What a solver may depend on that its sweep file does not name: variables, programs, packages and nearby files.
import type { EnvironmentPrograms, WantedInterpreter } from "@sweeplab/user-solvers";
import type { Stamp } from "../files/stamps.ts";

export interface NamedFiles {
  path: string;
  files: string[];
  isFolder: boolean;
  /** Whether only the trials of one instance, or with one value of a parameter, are given it. */
  isForSome: boolean;
}

/** What is known of a solver before any host is looked at. */
export interface SurroundingsRequest {
  /** Its command, and the code that travels with it. */
  texts: string[];
  /** The values that its parameters choose from, one on each line. */
  choices: string;
  /** Where it runs in place, and for irace where its runner lies. */
  folders: string[];
  /** What the sweep file names. A change to it makes new trials, and so it needs no second look. */
  named: NamedFiles[];
  /** For a Python function. Each host finds it in a place of its own. */
  python?: WantedInterpreter;
  /** Goes into the digests of variables, so that their values cannot be looked up. */
  salt: string;
  environmentPrograms?: EnvironmentPrograms;
  /** Its entry's `env:`. */
  env?: Record<string, string> | undefined;
}

export interface Part {
  kind: "variable" | "program" | "file";
  digest: string;
  /** Whether the solver's code names it. For a file: whether it is also code, and so surely no output. */
  isUsed?: boolean;
  /** For a variable: whether it holds an absolute path. */
  isPath?: boolean;
  /** For a program that is a script: a digest that does not depend on where it is installed. */
  script?: string;
}

/** A Python module or package that the solver imports, in terms that hold on any host. */
export interface ModuleSummary {
  isInstalled: boolean;
  isCompiled: boolean;
  version?: string;
  /** A digest of its Python files. */
  sources: string;
}

export interface Surroundings {
  host: string;
  salt: string;
  /** By label, such as "the variable SEED". Neither a label nor a digest holds a variable's value. */
  parts: Record<string, Part>;
  /** By name. Only for comparing workers, and never stored. */
  modules?: Record<string, ModuleSummary>;
}

export interface Survey extends Surroundings {
  /** The file behind each part that has one. It is never stored. */
  stamps: Map<string, Stamp>;
}

/** The digest of a file that the sweep file names. */
export const NAMED = "named";

export interface Change {
  label: string;
  isUsed: boolean;
}

/** A new file is no change, and nor is a program that only one PATH has. Two hosts are compared by what is used alone. */
export function changesBetween(before: Surroundings, after: Surroundings, written: readonly string[]): Change[] {
  const ignored = new Set(written);
  return [...new Set([...Object.keys(before.parts), ...Object.keys(after.parts)])].flatMap((label) => {
    const [was, is] = [before.parts[label], after.parts[label]];
    const { kind } = (was ?? is)!;
    const isUsed = Boolean(was?.isUsed || is?.isUsed);
    if (was?.digest === is?.digest || was?.digest === NAMED || is?.digest === NAMED) return [];
    if ((kind !== "variable" && !was) || (kind === "program" && !is) || (ignored.has(label) && !isUsed)) return [];
    if (before.host === after.host) return { label, isUsed };
    // Each host builds its own programs.
    return isUsed && kind !== "program" ? { label, isUsed } : [];
  });
}
