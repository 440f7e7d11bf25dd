import { accessSync, chmodSync, chownSync, constants, mkdirSync, type Stats, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../database-errors.ts";
import { lockFolderOf, logIndexOf, logOf } from "./names.ts";

/** Why this process cannot write to a database, if it cannot. */
export function whyReadOnly(database: string): string | undefined {
  for (const path of [dirname(database), database, logOf(database), logIndexOf(database), lockFolderOf(database)]) {
    try {
      accessSync(path, constants.W_OK);
    } catch (error) {
      if (codeOf(error) === "ENOENT") continue;
      if (codeOf(error) === "EROFS") return "it is on a read-only file system; copy it elsewhere, or name another --db";
      return `${path} is read-only to you; change the permissions, or copy the database elsewhere`;
    }
  }
  return undefined;
}

export const makeLockFolder = (database: string): void => makeSharedFolder(lockFolderOf(database));

/** Whoever may write in the folder above may write in this one, whichever of them makes it. */
export function makeSharedFolder(folder: string): void {
  if (isNew(() => mkdirSync(folder))) copyPermissions(statSync(dirname(folder)), folder);
}

/** Makes a file for all who may write in its folder. One that exists is not opened, which would drop its locks. */
export function createShared(file: string, content: string): void {
  if (isNew(() => writeFileSync(file, content, { flag: "wx" }))) copyFolderPermissions(file);
}

export function copyFolderPermissions(file: string): void {
  const { mode, uid, gid } = statSync(dirname(file));
  copyPermissions({ mode: mode & 0o666, uid, gid }, file);
}

/** As far as allowed: only root gives files away, and some file systems have no owners. */
export function copyPermissions({ mode, uid, gid }: Pick<Stats, "mode" | "uid" | "gid">, path: string): void {
  try {
    chmodSync(path, mode);
    chownSync(path, process.geteuid?.() === 0 ? uid : -1, gid);
  } catch {}
}

function isNew(create: () => void): boolean {
  try {
    create();
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}
