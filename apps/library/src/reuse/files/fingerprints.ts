import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { setImmediate, setTimeout } from "node:timers/promises";
import { hashBytes, hashFile } from "@sweeplab/core";
import { leftOutKindOf } from "../left-out/kinds.ts";
import { readCache, replaceCache } from "./host-cache.ts";
import type { Stamp, Stamps } from "./stamps.ts";

/** The hash of each file's content, by its name within a path. */
export type Listing = Record<string, string>;

/** An empty hash stands for a file that is left out. */
type Known = [name: string, stamp: string, hash: string][];

/** Larger files are streamed. */
const READ_AT_ONCE_BYTES = 1 << 20;

/** Less than this is read about as quickly as a cache file. */
const WORTH_CACHING = { bytes: 4e6, files: 100 };

/** A second write within one tick of the file system's clock leaves the same stamp. FAT's tick is 2 s. */
const TICK_MS = { fine: 20, coarse: 2000 };

/** Reading more than this takes long enough to need explaining. */
const WORTH_TELLING_BYTES = 1e9;

/** A process may be killed while it reads, and the next should not have to start again. */
const SAVE_MS = 10_000;

export interface Reading {
  signal?: AbortSignal;
  log?(line: string): void;
}

export const EMPTY_FILE = hashBytes("");

/** Reads only the files whose stamp this host has not seen at `path`. It skips the files that folders leave out. */
export async function listingOf(path: string, stamps: Stamps, { signal, log }: Reading = {}): Promise<Listing> {
  let bytes = 0;
  for (const stamp of stamps.values()) bytes += stamp.bytes;
  const isCached = bytes > WORTH_CACHING.bytes || stamps.size > WORTH_CACHING.files;
  const cacheName = `files-${hashBytes(path)}`;
  const known = new Map((isCached ? (readCache<Known>(cacheName)[0] ?? []) : []).map((row) => [row[0], row]));
  const listing: Listing = Object.create(null);
  let unread = 0;
  for (const [name, stamp] of stamps) if (known.get(name)?.[1] !== stamp.text) unread += stamp.bytes;
  if (unread > WORTH_TELLING_BYTES)
    log?.(`reading ${(unread / 1e9).toFixed(1)} GB at ${path} once, to notice later changes`);
  let read = 0;
  let savedAt = performance.now();
  const save = (): void => {
    replaceCache(cacheName, [...stamps.keys()].map((name) => known.get(name)).filter(Boolean));
    savedAt = performance.now();
  };
  try {
    for (const [name, stamp] of stamps) {
      if (known.get(name)?.[1] !== stamp.text) {
        if (isCached) await waitForClockTick(stamp);
        known.set(name, [name, stamp.text, await hashOf(name, stamp, signal)]);
        // Heartbeats and Ctrl-C need a turn of the event loop.
        if (++read % 100 === 0) await setImmediate();
        if (isCached && performance.now() - savedAt > SAVE_MS) save();
        if (isCached) signal?.throwIfAborted();
      }
      const [, , hash] = known.get(name)!;
      if (hash !== "") listing[name] = hash;
    }
  } finally {
    if (isCached && read > 0) save();
  }
  return listing;
}

/** Waits until any further write would change the stamp, so that the hash may be cached under it. */
async function waitForClockTick({ changedAt }: Stamp): Promise<void> {
  const tick = changedAt % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine;
  const age = Date.now() - changedAt;
  if (age > -tick && age < tick) await setTimeout(tick - age);
}

/** Empty for a file that is left out. */
export async function hashOf(name: string, { file, bytes }: Stamp, signal?: AbortSignal): Promise<string> {
  const kind = leftOutKindOf(file, name || basename(file));
  // A file that is named by itself counts, unless it is a database.
  if (kind === "database" || (kind && name !== "")) return "";
  try {
    return bytes <= READ_AT_ONCE_BYTES ? hashBytes(readFileSync(file)) : await hashFile(file, signal);
  } catch {
    signal?.throwIfAborted();
    // A solver cannot read it either.
    return "";
  }
}

/** The names that only one listing has, or whose content differs. */
export function differences(before: Listing, after: Listing): string[] {
  const added = Object.keys(after).filter((name) => !Object.hasOwn(before, name));
  return [...Object.keys(before).filter((name) => before[name] !== after[name]), ...added];
}
