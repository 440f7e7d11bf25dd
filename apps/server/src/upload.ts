import { basename, posix } from "node:path";
import type { SweepSource } from "@sweeplab/coordinator";
import { type Files, InputError } from "@sweeplab/core";
import { draftOf, type StoredFiles, sourceOf } from "@sweeplab/library/internal";
import picomatch from "picomatch";

/** A sweep with all that it needs from its author's disk. */
export interface Upload {
  fileName: string;
  text: string;
  /** The sweep file's folder on that host, where relative `data:` is looked for first. */
  folder?: string | undefined;
  /** By path, relative to the sweep file. */
  files: Map<string, Uint8Array>;
  /** What each pattern matched there. Any other pattern is matched against the paths of `files`. */
  matches: Map<string, string[]>;
}

/** Plans a sweep file as the service will, with no folder of its own, to learn which files it needs. */
export async function gatherUpload(path: string, log?: (line: string) => void): Promise<Upload> {
  const { fileName, text, files: disk, notes = [] } = await sourceOf(path);
  const upload: Upload = {
    fileName: basename(fileName),
    text,
    folder: disk.folder,
    files: new Map(),
    matches: new Map(),
  };
  const recording: Files = {
    origin: disk.folder,
    isSmallInput: disk.isSmallInput,
    async match(pattern) {
      upload.matches.set(pattern, await disk.match(pattern));
      return upload.matches.get(pattern)!;
    },
    async read(file) {
      upload.files.set(file, await disk.read(file));
      return upload.files.get(file)!;
    },
  };
  await draftOf({ fileName, text, files: recording }).catch(async (error: unknown) => {
    // What is also wrong without a service is better explained with the folder at hand.
    await draftOf(path);
    throw error;
  });
  for (const note of notes) log?.(note);
  return upload;
}

/** Files that were not sent, since the database has them. */
export interface StoredUpload {
  /** By path. */
  hashes: Map<string, string>;
  contents: StoredFiles;
}

/** Paths are only ever keys of a map here, so that no path can reach the server's disk. */
export function sourceOfUpload({ fileName, text, folder, files, matches }: Upload, stored: StoredUpload): SweepSource {
  const contents = new Map([...stored.hashes, ...files].map(([path, content]) => [posix.normalize(path), content]));
  const uploaded: Files = {
    origin: folder,
    isSmallInput: async (path) => contents.has(posix.normalize(path)),
    async match(pattern) {
      if (matches.has(pattern)) return matches.get(pattern)!;
      if (contents.has(posix.normalize(pattern))) return [pattern];
      const isMatch = picomatch(posix.normalize(pattern));
      return [...contents.keys()].filter((path) => isMatch(path)).sort();
    },
    async read(path) {
      const content = contents.get(posix.normalize(path));
      if (content === undefined)
        throw new InputError(`${path} is not among the uploaded files; upload it with the sweep`);
      const found = typeof content === "string" ? await stored.contents.read(content) : content;
      if (found) return found;
      throw new InputError(
        `${path} is not in the database, being too large or removed with its sweep; upload it again`,
      );
    },
  };
  return { fileName, text, files: uploaded };
}
