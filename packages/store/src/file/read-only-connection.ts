import { existsSync, lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type InputError, messageOf, ServiceError } from "@sweeplab/core";
import Database from "better-sqlite3";
import { codeOf } from "../database-errors.ts";
import { FileLock } from "../lock.ts";
import { type Connection, closeAtExit, closeClient } from "./connection.ts";
import { copyDatabase } from "./copy.ts";
import { holdersOf, isAlive, placeOf } from "./holders.ts";
import { awaitOtherMounts, LIVENESS_MS } from "./lease.ts";
import { inodeOf } from "./raw-file.ts";

const COPY_PREFIX = "sweeplab-copy-";

/**
 * Reads a database that this process cannot write to. SQLite needs to make a log and an index even to read, and no
 * lease keeps other hosts away, so it reads a private copy, unless a process of this mount has the database open.
 */
export class ReadOnlyConnection implements Connection {
  readonly client: Database.Database;
  readonly reader: Database.Database;
  private readonly wasOpen: () => boolean;

  private constructor(
    file: string,
    private readonly refusal: InputError,
    private readonly cleanUp: () => void,
  ) {
    this.client = new Database(file, { readonly: true });
    this.reader = new Database(file, { readonly: true });
    this.wasOpen = closeAtExit(this);
  }

  /** `prepare` checks a copy, and brings it to the current `format`. */
  static open(path: string, refusal: InputError, format: number, prepare: (copy: string) => void): Connection {
    if (isOpenOnThisMount(path)) {
      const shared = new ReadOnlyConnection(path, refusal, () => {});
      if (shared.client.pragma("user_version", { simple: true }) === format) return shared;
      shared.close();
    }
    return ReadOnlyConnection.openCopy(path, refusal, prepare);
  }

  static openCopy(path: string, refusal: InputError, prepare: (copy: string) => void): Connection {
    awaitOtherMounts(path, LIVENESS_MS);
    const { copy, remove } = copyPrivately(path);
    try {
      prepare(copy);
      return new ReadOnlyConnection(copy, refusal, remove);
    } catch (error) {
      remove();
      throw error;
    }
  }

  write(): never {
    throw this.refusal;
  }

  close(): void {
    if (!this.wasOpen()) return;
    for (const client of [this.client, this.reader]) closeClient(client);
    this.cleanUp();
  }
}

function isOpenOnThisMount(path: string): boolean {
  return holdersOf(path).some(
    (holder) => holder.mount === placeOf(path).mount && holder.inodes[0] === inodeOf(path) && isAlive(holder),
  );
}

function copyPrivately(path: string): { copy: string; remove: () => void } {
  let folder: string | undefined;
  let lock: FileLock | undefined;
  const remove = (): void => {
    lock?.release();
    if (folder !== undefined) rmSync(folder, { recursive: true, force: true });
  };
  try {
    removeAbandonedCopies();
    folder = realpathSync(mkdtempSync(join(tmpdir(), COPY_PREFIX)));
    lock = FileLock.acquireFile(join(folder, "alive"), 1);
    const copy = join(folder, "copy.db");
    copyDatabase(path, copy);
    return { copy, remove };
  } catch (error) {
    remove();
    if (codeOf(error) === "") throw error;
    throw new ServiceError(
      `${path} is not to be written to, so it is read through a copy in ${tmpdir()}, which failed (${messageOf(error)}); ` +
        "set TMPDIR to a folder with room for it",
    );
  }
}

/** Removes the copies that this user's killed processes left. A copy is made only after its folder's lock is taken. */
function removeAbandonedCopies(): void {
  for (const name of readdirSync(tmpdir())) {
    const folder = join(tmpdir(), name);
    if (!name.startsWith(COPY_PREFIX) || !existsSync(join(folder, "copy.db"))) continue;
    if (lstatSync(folder, { throwIfNoEntry: false })?.uid !== process.geteuid?.()) continue;
    if (!FileLock.isFileHeld(join(folder, "alive"))) rmSync(folder, { recursive: true, force: true });
  }
}
