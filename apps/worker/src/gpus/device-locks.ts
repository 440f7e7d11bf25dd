import { mkdirSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { hashData } from "@sweeplab/core";
import { lastingNameOf } from "@sweeplab/processes";
import { FileLock } from "@sweeplab/store";

/** Keeps a user's other runs and workers on this host off the devices that this process is using. */
export class DeviceLocks {
  private readonly folder = join(tmpdir(), `sweeplab-gpus-${process.getuid?.()}`);
  /** By id. */
  private readonly files: Map<string, string>;
  private readonly held = new Map<string, FileLock>();

  constructor(ids: readonly string[]) {
    // Hosts may share their temporary folder.
    this.files = new Map(ids.map((id) => [id, join(this.folder, hashData([hostname(), lastingNameOf(id)]))]));
  }

  /** False if another process has the device. */
  tryLock(id: string): boolean {
    if (this.held.has(id)) return true;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const lock = FileLock.acquireFile(this.files.get(id)!, 0);
      if (lock) this.held.set(id, lock);
      return lock !== undefined;
    } catch {
      // The temporary folder cannot be written to. No solver process can start then, which is reported as the fault.
      return true;
    }
  }

  keepOnly(ids: readonly string[]): void {
    for (const [id, lock] of this.held) {
      if (ids.includes(id)) continue;
      lock.release();
      this.held.delete(id);
    }
  }
}
