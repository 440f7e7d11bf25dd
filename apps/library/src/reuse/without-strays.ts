import { normalize, resolve } from "node:path";
import { type Files, InputError } from "@sweeplab/core";
import { hasSecretName, type StrayKind, strayKindOf } from "./stray-files.ts";

const MAX_NAMES_SHOWN = 8;

const REASONS: Partial<Record<StrayKind, string>> = {
  database: "a sweeplab database's files",
  output: "written by sweeplab",
  secret: "likely to hold secrets, which would reach the database, Redis and exports",
};

/** Files whose folders and globs match no database, output or secret. `tell` hears what was left out. */
export function withoutStrays(files: Files, tell: (note: string) => void): Files {
  const { folder } = files;
  const kindOf = (path: string): StrayKind | undefined => {
    if (folder !== undefined) return strayKindOf(resolve(folder, path), path);
    return hasSecretName(path) ? "secret" : undefined;
  };
  return {
    folder,
    read: (path) => files.read(path),
    async match(pattern) {
      const paths = await files.match(pattern);
      const isNamed = paths.length === 1 && normalize(paths[0]!) === normalize(pattern.replace(/\/\*\*$/, ""));
      if (isNamed) return paths;
      const kept: string[] = [];
      const leftOut = new Map<string, string[]>();
      for (const path of paths) {
        const kind = kindOf(path);
        const reason = kind && REASONS[kind];
        if (reason) leftOut.set(reason, [...(leftOut.get(reason) ?? []), path]);
        else kept.push(path);
      }
      if (leftOut.size === 0) return paths;
      const groups = [...leftOut].map(([reason, names]) => `${listOf(names)} (${reason})`);
      const note = `"${pattern}" leaves out ${groups.join("; ")}; to include a file, list it by its own name`;
      if (kept.length === 0) throw new InputError(note);
      tell(note);
      return kept;
    },
  };
}

export function listOf(names: readonly string[]): string {
  const more = names.length - MAX_NAMES_SHOWN;
  return names.slice(0, MAX_NAMES_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
