import { normalize, resolve } from "node:path";
import { type Files, InputError } from "@sweeplab/core";
import { shortList } from "../../short-list.ts";
import { statOf } from "../files/stamps.ts";
import { hasSecretName, type LeftOutKind, leftOutKindOf } from "./kinds.ts";
import { isSweepFile, mayBeSweepFile } from "./sweep-files.ts";

/** A larger file is copied to the database and to each slot only when a sweep file asks for that. */
const MAX_SMALL_INPUT_BYTES = 20e6;

const ENVIRONMENT_MARKER = /^(.+\/)(pyvenv\.cfg|conda-meta\/history)$/;

const REASONS: Record<LeftOutKind, string> = {
  database: "a sweeplab database's files",
  "sweep file": "sweep files, whose edits are no change to a solver",
  output: "written by sweeplab",
  secret: "likely to hold secrets, which would reach the database, Redis and exports",
};

/** Files whose folders and globs match no database, sweep file, output or secret. `tell` is told what was left out. */
export function filteredFiles(files: Files, tell: (note: string) => void): Files {
  const { folder } = files;
  const kindOf = async (path: string): Promise<LeftOutKind | undefined> => {
    const kind = folder === undefined ? kindByName(path) : leftOutKindOf(resolve(folder, path), path);
    return kind !== "sweep file" || isSweepFile(await files.read(path)) ? kind : undefined;
  };
  return {
    folder,
    origin: files.origin,
    read: (path) => files.read(path),
    async isSmallInput(path) {
      if (folder === undefined) return (await files.isSmallInput?.(path)) ?? false;
      const stat = statOf(resolve(folder, path));
      return stat?.isFile() === true && stat.size <= MAX_SMALL_INPUT_BYTES && (await kindOf(path)) === undefined;
    },
    async match(pattern) {
      const paths = await files.match(pattern);
      const isNamed = paths.length === 1 && normalize(paths[0]!) === normalize(pattern.replace(/\/\*\*$/, ""));
      if (isNamed) return paths;
      const kept: string[] = [];
      const leftOut = new Map<string, string[]>();
      const environments = paths.flatMap((path) => ENVIRONMENT_MARKER.exec(path)?.[1] ?? []);
      if (environments.length > 0)
        leftOut.set("Python environments, which work only where they were made", environments);
      for (const path of paths) {
        if (environments.some((environment) => path.startsWith(environment))) continue;
        const kind = await kindOf(path);
        const reason = kind && REASONS[kind];
        if (reason) leftOut.set(reason, [...(leftOut.get(reason) ?? []), path]);
        else kept.push(path);
      }
      // A pattern with nothing else to match is meant for them.
      if (kept.length === 0 && leftOut.has(REASONS["sweep file"])) {
        kept.push(...leftOut.get(REASONS["sweep file"])!);
        leftOut.delete(REASONS["sweep file"]);
      }
      if (leftOut.size === 0) return kept;
      const groups = [...leftOut].map(([reason, names]) => `${shortList(names)} (${reason})`);
      // A folder is matched as FOLDER/**.
      const written = pattern === "**" ? "." : pattern.replace(/\/\*\*$/, "");
      const note = `"${written}" leaves out ${groups.join("; ")}; to include a file, list it by its own name`;
      if (kept.length === 0) throw new InputError(note);
      tell(note);
      return kept;
    },
  };
}

/** For uploads, which lie in no folder. A sweep file is only a guess, until its content is read. */
function kindByName(path: string): LeftOutKind | undefined {
  if (hasSecretName(path)) return "secret";
  return mayBeSweepFile(path) ? "sweep file" : undefined;
}
