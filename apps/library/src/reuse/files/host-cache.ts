// What this host remembers between runs to save work. Losing it only costs time.
import { accessSync, appendFileSync, constants, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const hostCacheFolder = (): string => join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "sweeplab");

export const isHostCache = (path: string): boolean => path === hostCacheFolder();

/** The entries of a cache file, which has one JSON value on each line. */
export function readCache<Entry>(name: string): Entry[] {
  try {
    const lines = readFileSync(join(hostCacheFolder(), name), "utf8").split("\n");
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  } catch {
    return [];
  }
}

export function appendToCache(name: string, entry: unknown): void {
  change(name, (file) => appendFileSync(file, `${JSON.stringify(entry)}\n`, { mode: 0o600 }));
}

export function replaceCache(name: string, entry: unknown): void {
  change(name, (file) => {
    writeFileSync(`${file}.${process.pid}`, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
    renameSync(`${file}.${process.pid}`, file);
  });
}

export const canCache = (): boolean => change("", (file) => accessSync(file, constants.W_OK));

function change(name: string, write: (file: string) => void): boolean {
  try {
    mkdirSync(hostCacheFolder(), { recursive: true });
    write(join(hostCacheFolder(), name));
    return true;
  } catch {
    // The home folder may be read-only or full.
    return false;
  }
}
