import { readFile, stat } from "node:fs/promises";
import { normalize, resolve } from "node:path";
import { glob } from "tinyglobby";
import { InputError, messageOf } from "./errors.ts";

/** Redis refuses larger values, and Node larger strings. */
const MAX_FILE_BYTES = 500 * 1024 * 1024;

const DATA_ADVICE = "List what your own solver reads under data:, so that it stays where it lies";

/** The files that a sweep may name. Planning reads through this alone, so a submitted sweep sees only its uploads. */
export interface Files {
  /** Where the files lie on this host; absent when they were uploaded. */
  readonly folder?: string;
  /** For uploads: the sweep file's folder on its author's host. Only `data:` is looked for there. */
  readonly origin?: string;
  /** The paths that a path or glob matches, in a fixed order; possibly none. */
  match(pattern: string): Promise<string[]>;
  read(path: string): Promise<Uint8Array>;
  /** Whether `path` is a file that may travel because code names it: not large, and no secret, database or report. */
  isSmallInput?(path: string): Promise<boolean>;
}

/** Like `files.match`, but matching nothing is an error. */
export async function matchSome(files: Files, pattern: string): Promise<string[]> {
  const paths = await files.match(pattern);
  if (paths.length > 0) return paths;
  const place = files.folder === undefined ? "among the uploaded files" : `in ${files.folder}`;
  // Between double quotes, YAML has turned the \t of data\tasks.csv into a tab.
  const advice = /[\\\p{Cc}]/u.test(pattern) ? "write paths with /, not \\" : "paths are relative to the sweep file";
  throw new InputError(`"${pattern}" matches no file ${place}; ${advice}`);
}

/** Whether `path` itself names a file. Text with wildcards is never searched for, since it could match a whole disk. */
export async function isFile(files: Files, path: string): Promise<boolean> {
  if (path === "" || /[*?{\n\0]/.test(path)) return false;
  return (await files.match(path)).some((match) => normalize(match) === normalize(path));
}

export function diskFiles(folder: string): Files {
  const root = resolve(folder);
  return {
    folder: root,
    async match(pattern) {
      // A real file wins, since names such as "data (1).csv" also read as globs.
      const literal = await stat(resolve(root, pattern)).catch(() => undefined);
      if (literal?.isFile()) return [pattern];
      return (await glob(pattern, { cwd: root, expandDirectories: false })).sort();
    },
    async read(path) {
      const file = resolve(root, path);
      const { size } = await stat(file).catch(unreadable(path));
      if (size > MAX_FILE_BYTES)
        throw new InputError(`${path} has ${size} bytes; the limit is ${MAX_FILE_BYTES}. ${DATA_ADVICE}`);
      return readFile(file).catch(unreadable(path));
    },
  };
}

const unreadable = (path: string) => (error: unknown) => {
  throw new InputError(`cannot read ${path} (${messageOf(error)}); check the path and its permissions`);
};
