import { chmodSync, lstatSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, ServiceError } from "@sweeplab/core";
import { removeTree } from "@sweeplab/processes";

/** Every entry is dated to this second, in 2001, so that any write shows, however coarse the clock. */
const DATE = 1_000_000_000;

/** Permissions do not travel, so any file may be run. */
const MODE = 0o755;

let created = 0;

/** A folder that holds exactly the given files whenever `restore` has been called. */
export class Snapshot {
  readonly root: string;
  /** By absolute path, parents first; null for a folder. */
  private readonly entries = new Map<string, Uint8Array | null>();
  private readonly stamps = new Map<string, string>();

  /** Paths are relative, and stay inside. Nothing is written yet. */
  constructor(scratch: string, files: Iterable<readonly [string, Uint8Array | null]>) {
    this.root = join(scratch, String(++created));
    this.entries.set(this.root, null);
    for (const [path, content] of files) this.add(join(this.root, path), content);
  }

  /** Undoes whatever a solver did to the folder. That costs one `lstat` per entry when it did nothing, and then gives false. */
  restore(): boolean {
    try {
      const changed = [...this.entries].filter(([path]) => stampOf(path) !== this.stamps.get(path));
      if (changed.length === 0) return false;
      for (const [path, content] of changed) {
        if (content === null) this.restoreFolder(path);
        else restoreFile(path, content);
      }
      for (const path of new Set(changed.flatMap(([path]) => (path === this.root ? path : [path, dirname(path)])))) {
        chmodSync(path, MODE);
        utimesSync(path, DATE, DATE);
        this.stamps.set(path, stampOf(path));
      }
      return true;
    } catch (error) {
      throw new ServiceError(`it cannot write a solver's files (${messageOf(error)}); free space, or set TMPDIR`);
    }
  }

  remove(): void {
    removeTree(this.root);
  }

  private add(path: string, content: Uint8Array | null): void {
    if (!path.startsWith(this.root)) throw new Error(`${path} lies outside its snapshot`);
    if (this.entries.has(path)) return;
    this.add(dirname(path), null);
    this.entries.set(path, content);
  }

  private restoreFolder(path: string): void {
    if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      rmSync(path, { force: true });
      mkdirSync(path, { recursive: true, mode: 0o700 });
    }
    chmodSync(path, MODE);
    for (const name of readdirSync(path)) if (!this.entries.has(join(path, name))) removeTree(join(path, name));
  }
}

function restoreFile(path: string, content: Uint8Array): void {
  removeTree(path);
  writeFileSync(path, content);
}

function stampOf(path: string): string {
  try {
    const { ino, mode, size, mtimeMs, ctimeMs } = lstatSync(path);
    return `${ino} ${mode} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    return "missing";
  }
}
