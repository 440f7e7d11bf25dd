// What the file system says of the files at a path, without reading them.

import { readdirSync, type Stats, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { resolve } from "node:path";
import { expandHome } from "@sweeplab/core";
import { isDatabaseFile } from "@sweeplab/store/recognise";
import { escapePath, globSync } from "tinyglobby";
import { isHostCache } from "./host-cache.ts";

/** A file's metadata, which shows whether it has been written to. */
export interface Stamp {
  /** Absolute. */
  file: string;
  /** Differs after any write, since a program can set the modification time back but not the change time. */
  text: string;
  bytes: number;
  modifiedAt: number;
  changedAt: number;
  isExecutable: boolean;
}

/** By name within the path. A path that is itself a file has the one name "". */
export type Stamps = Map<string, Stamp>;

/** Tools rewrite these as they run or as one works, and no solver's answer depends on them. */
const BOOKKEEPING =
  /^(\.(git|hg|svn|idea|vscode|DS_Store|ipynb_checkpoints|\w+_cache|nfs\w+|.*\.sw[a-p]|.*\.locks)|__pycache__|.*~)$/;

const SHARED_FOLDER = /^\/(home|Users|tmp|var|var\/tmp|usr|usr\/local|usr\/(s?bin|lib|share)|s?bin|lib|etc|opt|mnt)?$/;

/** Whether a path is a device, or a folder that holds unrelated files, such as /tmp or the home folder. */
export function isTooGeneral(path: string): boolean {
  const full = resolve(expandHome(path).replace(/\/\*.*/, "/"));
  const isDevice = /^\/(dev(?!\/shm\/)|proc|sys)(\/|$)/.test(full);
  return isDevice || SHARED_FOLDER.test(full) || full === homedir() || full === tmpdir();
}

export interface WalkOptions {
  skips?(name: string): boolean;
  /** The files nearest to the path come first. */
  maxFiles?: number;
}

/** `path` is a file, a folder, or a pattern with `*`. Links are followed. Nothing there gives no stamps. */
export function stampsOf(path: string, { skips, maxFiles = Infinity }: WalkOptions = {}): Stamps {
  const stamps: Stamps = new Map();
  const entered = new Set<string>();
  const pending = startsOf(expandHome(path));
  for (const [name, file] of pending) {
    if (stamps.size >= maxFiles) break;
    const stat = skips?.(name) ? undefined : statOf(file);
    if (stat?.isFile()) stamps.set(name, stampOf(file, stat));
    if (!stat?.isDirectory() || entered.has(`${stat.dev} ${stat.ino}`) || isHostCache(file)) continue;
    // What a database stores beside itself changes with every trial, and may be huge.
    if (file.endsWith("-files") && isDatabaseFile(file)) continue;
    entered.add(`${stat.dev} ${stat.ino}`);
    for (const child of namesIn(file)) {
      if (!BOOKKEEPING.test(child)) pending.push([name === "" ? child : `${name}/${child}`, `${file}/${child}`]);
    }
  }
  return stamps;
}

function startsOf(path: string): [name: string, file: string][] {
  if (!path.includes("*") || statOf(path)) return [["", path]];
  const base = path.slice(0, path.lastIndexOf("/", path.indexOf("*")) + 1);
  const pattern = path.slice(base.length).split("*").map(escapePath).join("*");
  const names = globSync(pattern, { cwd: base, onlyFiles: false, expandDirectories: false });
  return names.map((name) => name.replace(/\/$/, "")).map((name) => [name, base + name]);
}

function stampOf(file: string, { ino, size, mtimeMs, ctimeMs, mode }: Stats): Stamp {
  const text = `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  return { file, text, bytes: size, modifiedAt: mtimeMs, changedAt: ctimeMs, isExecutable: (mode & 0o111) !== 0 };
}

/** Undefined also for text that cannot be a path, and for what may not be looked at. */
export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
