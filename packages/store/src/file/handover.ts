import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readUnlessGone } from "./holders.ts";
import { lockFolderOf } from "./names.ts";
import { createShared } from "./permissions.ts";

/** FUSE by default trusts the names and sizes that it has looked up for one second. */
const CACHE_MS = 1100;

export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** If another mount had the database last, makes sure that this mount's cached view of the files has expired. */
export function completeHandover(database: string, mount: string): void {
  const record = join(lockFolderOf(database), "last.mount");
  const last = readUnlessGone(record);
  if (last === mount) return;
  if (last) {
    pause(CACHE_MS);
    // NFS trusts a folder's names for up to a minute, unless this host changes the folder (nfs(5)).
    const temporary = `${lockFolderOf(database)}.${mount}`;
    writeFileSync(temporary, "");
    rmSync(temporary, { force: true });
  }
  createShared(record, mount);
  writeFileSync(record, mount, { flag: "r+" });
}
