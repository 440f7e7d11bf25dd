import { existsSync, linkSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { appendFile, open, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { hashFile, type StoredFile } from "@sweeplab/core";
import { copyFolderPermissions } from "../file/permissions.ts";
import type { Store } from "../store.ts";
import { type FileFolder, fileFolderOf } from "./file-folder.ts";

const ARRIVALS = "arriving";

/** Long enough for the other files of its trial to follow over a slow network. */
const ABANDONED_MS = 3 * 3600 * 1000;

/** One sweep's files that are on their way in, or are whole and have no row yet. They outlast a run that is killed. */
export class Arrivals {
  private readonly folder: FileFolder;
  private readonly path: string;
  /** The latest write of each file that is being written. */
  private readonly writes = new Map<string, Promise<unknown>>();

  /** Processes that write at the same time need different names as `writer`. */
  constructor(
    store: Store,
    private readonly sweepId: number,
    private readonly writer = "coordinator",
  ) {
    this.folder = fileFolderOf(store);
    this.path = join(this.folder.path, ARRIVALS, String(sweepId));
  }

  /** As `FileService.write`. Several workers may send the same content at once. */
  write(file: StoredFile, offset: number, chunk: Uint8Array): Promise<number> {
    const append = (): Promise<number> => this.append(file, offset, chunk);
    const writing = (this.writes.get(file.hash) ?? Promise.resolve()).then(append, append);
    this.writes.set(file.hash, writing);
    return writing.finally(() => this.writes.get(file.hash) === writing && this.writes.delete(file.hash));
  }

  /** Where a whole file lies, whether or not a row names it yet. */
  find(hash: string): string | undefined {
    return [this.path, this.folder.path].map((folder) => join(folder, hash)).find(existsSync);
  }

  /** Moves files into the store, and gives those that are there now. Call it in the write that adds their rows. */
  admit<File extends StoredFile>(files: readonly File[]): File[] {
    const admitted = files.filter(({ hash, bytes }) => {
      const [arrived, stored] = [join(this.path, hash), join(this.folder.path, hash)];
      if (existsSync(arrived)) renameSync(arrived, stored);
      // Renaming does nothing when both names are links to one file.
      rmSync(arrived, { force: true });
      return sizeOf(stored) === bytes;
    });
    if (admitted.length > 0) this.folder.commit();
    return admitted;
  }

  /** For when no more results are expected. */
  clear(): void {
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Drops what a worker that died has left half sent. A link to a stored file has that file's date, but a new change time. */
  clearAbandoned(): void {
    for (const name of existsSync(this.path) ? readdirSync(this.path) : []) {
      const changedAt = statSync(join(this.path, name), { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
      if (Date.now() - changedAt > ABANDONED_MS) rmSync(join(this.path, name), { force: true });
    }
  }

  private async append({ hash, bytes }: StoredFile, offset: number, chunk: Uint8Array): Promise<number> {
    if (offset === 0 || !existsSync(this.path)) this.folder.make(ARRIVALS, String(this.sweepId));
    const whole = join(this.path, hash);
    if (sizeOf(whole) === bytes || this.holdStored(hash, bytes)) return bytes;
    const partial = `${whole}.${this.writer}`;
    let held = sizeOf(partial) ?? 0;
    if (offset === held) {
      await appendFile(partial, chunk);
      held += chunk.length;
    }
    if (held < bytes) return held;
    if (held > bytes || (await hashFile(partial)) !== hash) return rm(partial).then(() => 0);
    const handle = await open(partial);
    await handle.sync().finally(() => handle.close());
    copyFolderPermissions(partial);
    await rename(partial, whole);
    return bytes;
  }

  /** A second link keeps a file that is stored already from being collected before its new row comes. */
  private holdStored(hash: string, bytes: number): boolean {
    const stored = join(this.folder.path, hash);
    if (sizeOf(stored) !== bytes) return false;
    try {
      linkSync(stored, join(this.path, hash));
      return true;
    } catch {
      // It has just been collected, or the file system has no links. Either way it is sent again.
      return false;
    }
  }
}

const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;
