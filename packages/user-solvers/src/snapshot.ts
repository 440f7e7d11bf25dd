import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  fstatSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { isWithin, messageOf, ServiceError } from "@sweeplab/core";
import { NO_SPACE_ADVICE, removeTree, SNAPSHOT_DATE, SPARE_FOLDER } from "@sweeplab/processes";

/** Permissions do not travel, so any file may be run. */
const MODE = 0o755;

/** The folders above a snapshot that are restored with it, to undo writes to `../x`. Each costs a `stat` per trial. */
const SPARE_LEVELS = 3;

/** What an entry is restored from: its content, a file to copy, or a path that it only links to. */
export type Original = Uint8Array | { copyOf: string } | { linkTo: string };

let created = 0;

/** A folder that holds exactly the given files whenever `restore` has been called, with nothing else above it. */
export class Snapshot {
  readonly root: string;
  private readonly top: string;
  /** By absolute path, parents first; null for a folder. */
  private readonly entries = new Map<string, Original | null>();
  private readonly paths: string[];
  /** Each entry as it was when last restored. */
  private readonly restored = new Map<string, Stats>();
  private readonly kept = new Set<string>();
  private readonly openFolders = new Map<string, number>();

  /**
   * Paths are relative, and stay inside. Nothing is written yet. With `keepOpen`, the root and the folders above it
   * each take a descriptor, and are checked in half the time.
   */
  constructor(
    scratch: string,
    files: Iterable<readonly [string, Original | null]>,
    private readonly options = { keepOpen: false },
  ) {
    this.top = join(scratch, String(++created));
    this.root = join(this.top, ...Array<string>(SPARE_LEVELS).fill(SPARE_FOLDER));
    this.entries.set(this.top, null);
    this.add(this.root, null);
    for (const [path, content] of files) {
      const inside = join(this.root, path);
      if (!inside.startsWith(this.root)) throw new Error(`${path} lies outside its snapshot`);
      this.add(inside, content);
    }
    this.paths = [...this.entries.keys()];
  }

  /** Undoes whatever a solver did to the folder. That costs one `stat` per entry when it did nothing, and then gives false. */
  restore(): boolean {
    try {
      if (this.paths.every((path) => this.isUnchanged(path, this.openFolders.get(path)))) return false;
      // By path this time: an open folder does not show that one above it has been moved.
      const changed = this.paths.filter((path) => !this.isUnchanged(path));
      for (const path of changed) {
        const content = this.entries.get(path);
        if (content) restoreFile(path, content);
        else this.restoreFolder(path);
      }
      for (const path of new Set(changed.flatMap((path) => (path === this.top ? path : [path, dirname(path)])))) {
        // Through a link, that would change the user's own file.
        if (!lstatSync(path).isSymbolicLink()) chmodSync(path, MODE);
        lutimesSync(path, SNAPSHOT_DATE, SNAPSHOT_DATE);
        this.restored.set(path, lstatSync(path));
        if (this.options.keepOpen && isWithin(this.root, path)) this.reopen(path);
      }
      return true;
    } catch (error) {
      throw new ServiceError(`it cannot write a solver's files (${messageOf(error)}); ${NO_SPACE_ADVICE}`);
    }
  }

  /** From now on, `restore` leaves alone the files and folders that have been added so far. */
  keepAdditions(): void {
    for (const [path, content] of this.entries) {
      if (content !== null || !lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) continue;
      for (const added of this.additionsIn(path)) this.kept.add(added);
    }
  }

  remove(): void {
    for (const descriptor of this.openFolders.values()) closeSync(descriptor);
    this.openFolders.clear();
    removeTree(this.top);
  }

  private isUnchanged(path: string, descriptor?: number): boolean {
    const before = this.restored.get(path);
    if (!before) return false;
    try {
      const now = descriptor === undefined ? lstatSync(path) : fstatSync(descriptor);
      const isSameEntry = now.ino === before.ino && now.mode === before.mode && now.size === before.size;
      return isSameEntry && now.mtimeMs === before.mtimeMs && now.ctimeMs === before.ctimeMs;
    } catch {
      return false;
    }
  }

  private reopen(path: string): void {
    const earlier = this.openFolders.get(path);
    this.openFolders.set(path, openSync(path, "r"));
    if (earlier !== undefined) closeSync(earlier);
  }

  private add(path: string, content: Original | null): void {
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
    for (const added of this.additionsIn(path)) removeTree(added);
  }

  private additionsIn(folder: string): string[] {
    const paths = readdirSync(folder).map((name) => join(folder, name));
    return paths.filter((path) => !this.entries.has(path) && !this.kept.has(path));
  }
}

function restoreFile(path: string, original: Original): void {
  removeTree(path);
  if (original instanceof Uint8Array) writeFileSync(path, original);
  else if ("linkTo" in original) symlinkSync(original.linkTo, path);
  else copyFileSync(original.copyOf, path, constants.COPYFILE_FICLONE);
}
