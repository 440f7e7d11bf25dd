import { readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { hashBytes } from "@sweeplab/core";
import { listFolder } from "./folder-listing.ts";

/**
 * A file that is written twice within one tick of its file system's clock keeps its times. So the content of a file
 * that has just changed is compared as well, unless it is too large to be written that quickly.
 */
const RECENT = { ms: 2000, bytes: 256 * 1024 };

/** Tells whether a folder has changed from one look to the next. */
export class FolderWatch {
  listing = new Map<string, Stats>();
  private hashes = new Map<string, string>();

  constructor(private readonly root: string) {}

  hasChanged(): boolean {
    const [before, hashesBefore] = [this.listing, this.hashes];
    this.listing = listFolder(this.root);
    this.hashes = new Map();
    let hasChanged = before.size !== this.listing.size;
    for (const [path, stats] of this.listing) {
      hasChanged ||= !isAlike(stats, before.get(path));
      const isRecent = stats.isFile() && stats.size <= RECENT.bytes && Date.now() - stats.ctimeMs < RECENT.ms;
      if (!isRecent && (hasChanged || !hashesBefore.has(path))) continue;
      const hash = hashBytes(readFileSync(join(this.root, path)));
      hasChanged ||= hash !== hashesBefore.get(path);
      if (isRecent) this.hashes.set(path, hash);
    }
    return hasChanged;
  }
}

function isAlike(now: Stats, before: Stats | undefined): boolean {
  if (now.isDirectory()) return before?.isDirectory() ?? false;
  return now.ino === before?.ino && now.size === before.size && now.ctimeMs === before.ctimeMs;
}
