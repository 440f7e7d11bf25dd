import { existsSync, readlinkSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, parse } from "node:path";
import { messageOf } from "@sweeplab/core";
import Database from "better-sqlite3";
import { sync } from "./copy.ts";
import { inodeOf, type RawFile } from "./raw-file.ts";
import { StampWriter } from "./stamp.ts";

/** Where an open file is now, if the system tells and it still has a name. */
export function presentPath({ descriptor }: RawFile, inode: string): string | undefined {
  const link = `/proc/self/fd/${descriptor}`;
  const path = existsSync(link) ? readlinkSync(link) : undefined;
  // NFS and FUSE keep a deleted file under a hidden name until it is closed.
  if (path === undefined || /^\.(nfs|fuse_hidden)[\da-f]+$/.test(basename(path))) return undefined;
  return inodeOf(path) === inode ? path : undefined;
}

/** An unused name beside the database, or in the temporary folder if its own has gone. */
export function rescuePath(database: string): string {
  const { name, ext } = parse(database);
  const folder = existsSync(dirname(database)) ? dirname(database) : tmpdir();
  const time = new Date().toISOString().replace(/[-:]|\..*/g, "");
  return join(folder, `${name}.rescued-${time}-${process.pid}${ext}`);
}

export const resumeWith = (path: string): string =>
  `Every stored result is in ${path}; to carry on, run the same command with --db ${path}`;

/** Saves all that a connection can still read. Returns what to tell the user. */
export function rescue(client: Database.Database, target: string): string {
  const unfinished = `${target}.unfinished`;
  try {
    client.prepare("VACUUM INTO ?").run(unfinished);
    const copy = new Database(unfinished);
    try {
      if (copy.pragma("integrity_check(1)", { simple: true }) !== "ok") throw new Error("too little of it is left");
      copy.transaction(() => new StampWriter(copy, target).advance(false))();
    } finally {
      copy.close();
    }
    sync(unfinished);
    renameSync(unfinished, target);
    sync(dirname(target));
    return resumeWith(target);
  } catch (error) {
    rmSync(unfinished, { force: true });
    if (existsSync(target)) return `Its results, but for the last few, are in ${target}; carry on with --db ${target}`;
    return `Its results could not be saved elsewhere (${messageOf(error)}); run the same command to make up for them`;
  }
}
