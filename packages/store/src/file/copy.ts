import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { ServiceError } from "@sweeplab/core";
import { codeOf } from "../database-errors.ts";
import { logGeneration } from "./log.ts";
import { journalOf, lockFolderOf, logIndexOf, logOf } from "./names.ts";
import { copyPermissions } from "./permissions.ts";
import { RawFile } from "./raw-file.ts";

const CHUNK_BYTES = 1 << 20;
const MAX_TRIES = 5;
const UNFINISHED = ".copy";

/**
 * Copies a database and its log as they were at one moment, without locks. The log goes last: until it is restarted,
 * it holds every page that a checkpoint may have changed while the main file was read.
 */
export function copyDatabase(source: string, target: string): void {
  const state = (): string | number => logGeneration(logOf(source)) ?? fs.statSync(source).mtimeMs;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const before = state();
    RawFile.with(source, (file) => copyMainFile(file, target));
    for (const sideOf of [logOf, journalOf]) copyIfThere(sideOf(source), sideOf(target));
    if (state() === before) return;
  }
  throw new ServiceError(`${source} keeps changing while it is read; run this command where it is being written`);
}

/** Gives a database and its log new inodes, so that no process that has them open can reach them any more. */
export function replaceByCopies(database: string, beforeReplacing: () => void): void {
  if (!fs.existsSync(database)) return;
  const folder = lockFolderOf(database);
  for (const name of fs.readdirSync(folder)) if (name.includes(UNFINISHED)) fs.rmSync(join(folder, name));
  withSpareName(database, (copy) => {
    copyDatabase(database, copy);
    const sides = [logOf, journalOf].filter((sideOf) => fs.existsSync(sideOf(copy)));
    for (const path of [copy, ...sides.map((sideOf) => sideOf(copy))]) keepLike(database, path);
    beforeReplacing();
    fs.rmSync(logIndexOf(database), { force: true });
    for (const sideOf of sides) fs.renameSync(sideOf(copy), sideOf(database));
    fs.renameSync(copy, database);
    sync(dirname(database));
  });
}

/** Puts a copy of `log` beside a database as its own log, if `accept` takes the copy. */
export function installLog(log: string, database: string, accept: (copy: string) => boolean): boolean {
  return withSpareName(database, (copy) => {
    if (!copyIfThere(log, copy) || !accept(copy)) return false;
    keepLike(database, copy);
    fs.renameSync(copy, logOf(database));
    sync(dirname(database));
    return true;
  });
}

/** Gives `work` an unused path on the database's file system, and removes what it leaves there. */
export function withSpareName<T>(database: string, work: (path: string) => T): T {
  const path = join(lockFolderOf(database), `${randomBytes(8).toString("hex")}${UNFINISHED}`);
  try {
    return work(path);
  } finally {
    for (const file of [path, logOf(path), logIndexOf(path), journalOf(path)]) fs.rmSync(file, { force: true });
  }
}

/** Waits until a file or folder is on disk. */
export function sync(path: string): void {
  const descriptor = fs.openSync(path, "r");
  try {
    fs.fsyncSync(descriptor);
  } catch (error) {
    // Some file systems cannot sync a folder.
    if (codeOf(error) !== "EINVAL") throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

function keepLike(database: string, copy: string): void {
  sync(copy);
  copyPermissions(fs.statSync(database), copy);
}

function copyMainFile(file: RawFile, target: string): void {
  const descriptor = fs.openSync(target, "w", 0o600);
  try {
    for (let position = 0; ; ) {
      const chunk = file.read(position, CHUNK_BYTES);
      if (chunk.length === 0) return;
      position += fs.writeSync(descriptor, chunk);
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

function copyIfThere(source: string, target: string): boolean {
  fs.rmSync(target, { force: true });
  try {
    fs.copyFileSync(source, target);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return false;
    throw error;
  }
  // The source's permissions came along, and may forbid writing.
  fs.chmodSync(target, 0o600);
  return true;
}
