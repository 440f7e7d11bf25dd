import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { hashBytes } from "@sweeplab/core";
import { codeOf } from "../database-errors.ts";
import { FileLock } from "../lock.ts";
import { lockFolderOf } from "./names.ts";
import { COUNT_WIDTH } from "./renewal.ts";

const BOOT_ID = "/proc/sys/kernel/random/boot_id";

/** One connection's lease on a database, as read from the lock folder. */
export interface Holder {
  /** The path of its files, without the ending: `.lease` or `.revoked`, and `.alive`, which it keeps locked. */
  stem: string;
  /** Holders with one mount share locks and memory. */
  mount: string;
  /** The inode of the lock folder in which it was written. */
  folder: string;
  renewals: string;
  /** Its process, host and path, for messages. */
  description: string;
  /** The inodes of the main file, the log and its index, once it has them open. */
  inodes: string[];
}

/**
 * Where this process sees a database's lock folder. Locks and mapped memory belong to an inode of one running kernel,
 * which containers and bind mounts share. Another host or FUSE mount has an inode of its own for the same file.
 */
export function placeOf(database: string): Pick<Holder, "mount" | "folder"> {
  const { dev, ino } = statSync(lockFolderOf(database), { bigint: true });
  const kernel = existsSync(BOOT_ID) ? readFileSync(BOOT_ID, "utf8") : hostname();
  return { mount: hashBytes(`${kernel} ${dev}`).slice(0, 16), folder: String(ino) };
}

export function holdersOf(database: string, ending: ".lease" | ".revoked" = ".lease"): Holder[] {
  const lockFolder = lockFolderOf(database);
  const names = existsSync(lockFolder) ? readdirSync(lockFolder) : [];
  return names.flatMap((name) => {
    const text = name.endsWith(ending) ? readUnlessGone(join(lockFolder, name)) : undefined;
    if (text === undefined) return [];
    const [mount = "", folder = ""] = name.split("-");
    const [, description, ...inodes] = text.split("\n");
    const stem = join(lockFolder, name.slice(0, -ending.length));
    const renewals = text.slice(0, COUNT_WIDTH);
    return { stem, mount, folder, renewals, description: description || "another sweeplab", inodes };
  });
}

/** Only for a holder with this process's mount. */
export const isAlive = ({ stem }: Holder): boolean => FileLock.isFileHeld(`${stem}.alive`);

export function removeHolder({ stem }: Pick<Holder, "stem">): void {
  for (const ending of [".lease", ".revoked", ".alive"]) rmSync(`${stem}${ending}`, { force: true });
}

/** Opens the file, since a mere stat may be answered from a network file system's cache. */
export function readUnlessGone(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    if (["ENOENT", "ESTALE"].includes(codeOf(error))) return undefined;
    throw error;
  }
}
