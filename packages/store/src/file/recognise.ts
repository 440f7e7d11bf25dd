import { existsSync, realpathSync, statSync } from "node:fs";
import { APPLICATION_ID, readHeader } from "./header.ts";
import { lockFolderOf } from "./names.ts";
import { RawFile } from "./raw-file.ts";

/**
 * Whether `path` is a sweeplab database, its log, or one of its folders or anything in those.
 * Ask before reading a user's file: reading a database that this process has open would drop SQLite's locks on it.
 */
export function isDatabaseFile(path: string): boolean {
  const real = existsSync(path) ? realpathSync(path) : path;
  const [, folder, name] = /^(.*\/|)\.([^/]+)\.locks(?:\/|$)/.exec(real) ?? [];
  if (name !== undefined && (hasOurHeader(`${folder}${name}`) || !existsSync(`${folder}${name}`))) return true;
  const [, owner] = /^(.+)-files(?:\/[0-9a-f]{12}(?:\/.*)?)?$/.exec(real) ?? [];
  if (owner !== undefined && (hasOurHeader(owner) || existsSync(lockFolderOf(owner)))) return true;
  const [, main] = /^(.+)-(?:wal|shm|journal)$/.exec(real) ?? [];
  if (main !== undefined && (hasOurHeader(main) || existsSync(lockFolderOf(main)))) return true;
  return hasOurHeader(real);
}

export function hasOurHeader(path: string): boolean {
  try {
    return statSync(path).isFile() && RawFile.with(path, readHeader)?.applicationId === APPLICATION_ID;
  } catch {
    // Whoever goes on to read a missing or forbidden file reports it.
    return false;
  }
}
