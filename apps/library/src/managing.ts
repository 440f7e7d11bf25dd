import { statSync } from "node:fs";
import { InputError, quote, sweepNameSchema } from "@sweeplab/core";
import * as stored from "@sweeplab/store";
import { type ReadOptions, withStore } from "./reading/open.ts";

export interface Removal {
  sweep: string;
  /** Stored attempts that were deleted. Those that another sweep uses are spared. */
  deleted: number;
  /** By how much the database and its folder of files have shrunk. */
  freedBytes: number;
}

/** Removes a sweep with all its revisions, for good. Other sweeps may be running meanwhile. */
export function removeSweep(sweep: string, options: ReadOptions = {}): Promise<Removal> {
  return withStore(options, (store) =>
    withIdleSweep(store, sweep, "removed", async (sweepId) => {
      const before = bytesOf(store) + stored.fileFolderOf(store).bytes;
      const deleted = await stored.removeSweep(store, sweepId);
      return { sweep, deleted, freedBytes: Math.max(0, before - bytesOf(store) - stored.fileFolderOf(store).bytes) };
    }),
  );
}

/** To run it further, its sweep file needs the new `name:` too. */
export async function renameSweep(sweep: string, name: string, options: ReadOptions = {}): Promise<void> {
  if (!sweepNameSchema.safeParse(name).success) {
    throw new InputError(
      `${quote(name)} cannot name a sweep; give 1 to 200 characters, without @, / or control characters`,
    );
  }
  await withStore(options, (store) =>
    withIdleSweep(store, sweep, "renamed", (sweepId) => {
      if (name === sweep) return;
      const refusal = new InputError(
        `there is a sweep called "${name}" already; pick another name, or remove that one`,
      );
      if (stored.latestRevision(store, name)) throw refusal;
      // A first run under that name holds its lock before it has stored anything.
      const lock = stored.lockSweep(store, name);
      try {
        if (stored.latestRevision(store, name)) throw refusal;
        stored.renameSweep(store, sweepId, name);
      } finally {
        lock.release();
      }
    }),
  );
}

async function withIdleSweep<T>(
  store: stored.Store,
  sweep: string,
  verb: string,
  work: (sweepId: number) => T | Promise<T>,
): Promise<T> {
  const whole = stored.findRevision(store, sweep).sweep;
  if (whole !== sweep) throw new InputError(`a revision cannot be ${verb} alone; name the whole sweep, "${whole}"`);
  if (stored.isRunning(store, sweep))
    throw new InputError(`"${sweep}" is running, and cannot be ${verb}; stop it first`);
  const lock = stored.lockSweep(store, sweep);
  try {
    // Someone else may have removed or renamed it before the lock was ours.
    return await work(stored.findRevision(store, sweep).sweepId!);
  } finally {
    lock.release();
  }
}

const bytesOf = ({ path }: stored.Store): number =>
  [path, `${path}-wal`].reduce((sum, file) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
