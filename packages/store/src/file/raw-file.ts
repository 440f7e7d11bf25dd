import { closeSync, existsSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { logIndexOf } from "./names.ts";

/** Tells a file from any other on this host. Undefined if nothing is there. */
export function inodeOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.dev}:${stats.ino}`;
}

/** Fewer than `length` bytes at the end of the file. */
export function readAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
}

const opened = new Map<string, RawFile>();

/**
 * Reads a database's main file without SQLite. Closing any descriptor of a file drops all the locks that the process
 * has on it (sqlite.org/howtocorrupt.html, 2.2), so this one stays open for as long as a connection may.
 */
export class RawFile {
  private users = 0;

  private constructor(
    private readonly path: string,
    readonly descriptor: number,
  ) {}

  static open(path: string): RawFile {
    const inode = inodeOf(path) ?? "";
    const file = opened.get(inode) ?? new RawFile(path, openSync(path, "r"));
    opened.set(inode, file);
    file.users++;
    return file;
  }

  static with<T>(path: string, work: (file: RawFile) => T): T {
    const file = RawFile.open(path);
    try {
      return work(file);
    } finally {
      file.release();
    }
  }

  get size(): number {
    return fstatSync(this.descriptor).size;
  }

  read(position: number, length: number): Buffer {
    return readAt(this.descriptor, position, length);
  }

  release(): void {
    this.users--;
    for (const [inode, file] of opened) {
      // The last connection to close deletes the log's index.
      if (file.users > 0 || (existsSync(logIndexOf(file.path)) && inodeOf(file.path) === inode)) continue;
      closeSync(file.descriptor);
      opened.delete(inode);
    }
  }
}
