import { existsSync, rmSync } from "node:fs";
import { ServiceError } from "@sweeplab/core";
import Database from "better-sqlite3";
import { codeOf } from "../database-errors.ts";
import { FileLock } from "../lock.ts";
import { type Connection, closeAtExit, closeClient, NotWritable } from "./connection.ts";
import { installLog } from "./copy.ts";
import { DatabaseDisplaced } from "./displaced.ts";
import { pause } from "./handover.ts";
import { APPLICATION_ID } from "./header.ts";
import { Lease, OPENING_SECONDS, takenOver } from "./lease.ts";
import { readLog } from "./log.ts";
import { checkLog, matchByStamps } from "./log-check.ts";
import { lockFolderOf, logIndexOf, logOf } from "./names.ts";
import { notice } from "./notice.ts";
import { checkLoneFile, whyLinkCannotWrite } from "./other-names.ts";
import { OverwriteWatch } from "./overwriting.ts";
import { whyReadOnly } from "./permissions.ts";
import { inodeOf, RawFile } from "./raw-file.ts";
import { presentPath, rescue, rescuePath, resumeWith } from "./rescue.ts";
import { readStamp, StampWriter } from "./stamp.ts";

/** How soon a commit reaches the main file, so that the main file alone is nearly always the whole database. */
const CHECKPOINT_MS = 1000;

/** The last connection to close deletes the log just before it gives up its lease. This is time enough for that. */
const CLOSING_MS = 3000;
const RECHECK_MS = 20;

const EVENTS = {
  moved: "was moved, deleted or replaced while in use",
  overwritten: "was overwritten by another file while in use",
  "log removed": "lost its -wal or -shm file while in use",
};

const inodesOf = (database: string): string[] =>
  [database, logOf(database), logIndexOf(database)].map((path) => inodeOf(path) ?? "none");

/** A connection that may write, for as long as it has the lease and its files are where it opened them. */
export class LeasedConnection implements Connection {
  private readonly inodes: string[];
  private readonly file: RawFile;
  private readonly stamps: StampWriter;
  private readonly watch: OverwriteWatch;
  private readonly transaction: (work: () => unknown) => unknown;
  private readonly wasOpen: () => boolean;
  private displacement: keyof typeof EVENTS | undefined;
  private rescuedTo: string | undefined;
  private hasWritten = false;
  /** Whether a commit of this connection's may be only in the log. */
  private isAhead = false;
  private checkpointedAt = -Infinity;
  private timer: NodeJS.Timeout | undefined;

  private constructor(
    private readonly path: string,
    private readonly lease: Lease,
    readonly client: Database.Database,
    readonly reader: Database.Database,
  ) {
    this.inodes = inodesOf(path);
    this.file = RawFile.open(path);
    this.stamps = new StampWriter(client, path);
    this.watch = new OverwriteWatch(client, this.file);
    // Takes note of the stamp that the main file has now.
    this.watch.isOverwritten();
    this.transaction = client.transaction((work: () => unknown) => work()).immediate;
    this.wasOpen = closeAtExit(this);
  }

  /** `path` is absolute, with links resolved, and is ours, blank or missing. `shown` is the path that the user knows. */
  static open(path: string, shown: string, busySeconds: number): LeasedConnection {
    const lease = acquireLease(path);
    let lock: FileLock | undefined;
    let client: Database.Database | undefined;
    let reader: Database.Database | undefined;
    try {
      lock = FileLock.acquire(path, "opening", OPENING_SECONDS);
      if (!lock) throw new ServiceError(`another sweeplab is still opening ${shown}; try again when it has finished`);
      const isFirst = isFirstToOpen(path, shown, lease);
      const hasLog = isFirst && checkLog(path, shown);
      const wasLeftInUse = isFirst && !hasLog && existsSync(path) && checkLoneFile(path, shown);
      if (!lease.isHeld) throw takenOver(shown);
      client = new Database(path, { timeout: busySeconds * 1000 });
      // With FULL, a commit that has returned survives power loss. fullfsync extends that to macOS.
      client.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON");
      if (client.pragma("application_id", { simple: true }) === 0) client.pragma(`application_id = ${APPLICATION_ID}`);
      const reason = isFirst ? whyLinkCannotWrite(path, client) : undefined;
      if (reason === undefined) client.exec("PRAGMA journal_mode = WAL; PRAGMA schema_version");
      reader = new Database(path, { readonly: true, timeout: busySeconds * 1000 });
      reader.pragma("schema_version");
      if (reason !== undefined) throw new NotWritable(reason);
      lease.recordInodes(inodesOf(path));
      const connection = new LeasedConnection(path, lease, client, reader);
      // Its stamp is renewed on closing, so that it is not checked again.
      connection.hasWritten = wasLeftInUse;
      return connection;
    } catch (error) {
      client?.close();
      reader?.close();
      lease.release();
      throw error;
    } finally {
      lock?.release();
    }
  }

  write<T>(work: () => T): T {
    if (this.client.inTransaction) return this.transaction(work) as T;
    const result = this.commit(work, true);
    this.hasWritten = this.isAhead = true;
    if (this.displacement || performance.now() - this.checkpointedAt >= CHECKPOINT_MS) this.flush("PASSIVE");
    if (this.isAhead) this.flushLater();
    return result;
  }

  close(): void {
    if (!this.wasOpen()) return;
    clearTimeout(this.timer);
    const mayCheckpoint = this.finish();
    // The last connection to close copies the log into the main file and deletes it by name, unless it cannot write.
    for (const client of mayCheckpoint ? [this.reader, this.client] : [this.client, this.reader]) closeClient(client);
    this.file.release();
    this.lease.release();
  }

  private commit<T>(work: () => T, isInUse: boolean): T {
    try {
      return this.transaction(() => {
        const result = work();
        this.stamps.advance(isInUse);
        this.checkLease();
        this.checkContent();
        return result;
      }) as T;
    } catch (error) {
      this.stamps.reset();
      // A lost lease or an overwritten file is the real cause of whatever SQLite threw.
      this.checkLease();
      if (this.checkContent()) throw this.rescue();
      throw error;
    }
  }

  private checkLease(): void {
    const { lease, path } = this;
    if (lease.isHeld) return;
    if (lease.wasRevoked) throw takenOver(path);
    // The lease was moved or deleted with the main file's folder, so it does not apply to what is at this path now.
    if (inodeOf(path) !== this.inodes[0]) return;
    throw new ServiceError(
      `${lockFolderOf(path)} was deleted while in use. Every stored trial is kept; run the same command again`,
    );
  }

  /** Whether another file was copied over the main file. From then on, commits stay in the log. */
  private checkContent(): boolean {
    if (this.displacement !== "overwritten" && this.watch.isOverwritten()) {
      this.displacement = "overwritten";
      this.client.pragma("wal_autocheckpoint = 0");
    }
    return this.displacement === "overwritten";
  }

  /** Gets the commits so far into a file that the user can find. Throws if that is no longer the database's own. */
  private flush(mode: "PASSIVE" | "TRUNCATE"): void {
    const { path } = this;
    this.checkLease();
    if (this.checkContent()) throw this.rescue();
    const [isMainThere, ...sides] = inodesOf(path).map((inode, index) => inode === this.inodes[index]);
    this.displacement = !isMainThere ? "moved" : sides.includes(false) ? "log removed" : undefined;
    // This connection stops here, so whoever opens the file next need not look for a log.
    if (this.displacement) this.markClosed();
    const isComplete = this.checkpoint(this.displacement ? "TRUNCATE" : mode);
    this.checkpointedAt = performance.now();
    this.isAhead = !isComplete;
    // Also takes note of the stamp that the main file has now.
    if (this.checkContent()) throw this.rescue();
    if (!this.displacement) return;
    const now = isMainThere ? path : presentPath(this.file, this.inodes[0]!);
    if (now === undefined || !isComplete) throw this.rescue();
    throw new DatabaseDisplaced(`${path} ${EVENTS[this.displacement]}. ${resumeWith(now)}`);
  }

  /** Even of an overwritten file, what this connection has read or written lately is still in its cache. */
  private rescue(): DatabaseDisplaced {
    this.rescuedTo ??= rescuePath(this.path);
    this.isAhead = false;
    return new DatabaseDisplaced(`${this.path} ${EVENTS[this.displacement!]}. ${rescue(this.client, this.rescuedTo)}`);
  }

  /** Whether the main file now holds every commit. A reader of an earlier moment, or a full disk, can prevent that. */
  private checkpoint(mode: string): boolean {
    try {
      const [outcome] = this.client.pragma(`wal_checkpoint(${mode})`) as { log: number; checkpointed: number }[];
      return outcome!.log >= 0 && outcome!.checkpointed === outcome!.log;
    } catch {
      return false;
    }
  }

  private flushLater(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      try {
        if (this.isAhead) this.flush("PASSIVE");
        if (this.isAhead) this.flushLater();
      } catch {
        // The next write, or closing, meets the same error and reports it.
        this.isAhead = true;
      }
    }, CHECKPOINT_MS).unref();
  }

  /** Marks the file as closed if that falls to this connection. Returns whether the log may still be applied to it. */
  private finish(): boolean {
    const { path } = this;
    const isInPlace = (): boolean => inodesOf(path).join() === this.inodes.join();
    try {
      const isUndisturbed = !this.displacement && this.lease.isHeld && isInPlace();
      if (this.isAhead || (isUndisturbed && (this.hasWritten || this.outlivesKilledWriter()))) {
        this.client.pragma("busy_timeout = 0");
        this.markClosed();
        this.flush("TRUNCATE");
      }
    } catch (error) {
      if (error instanceof DatabaseDisplaced) notice(error.message);
    }
    try {
      if (this.displacement || !isInPlace()) return false;
      return (this.lease.companions().length > 0 || this.logFits()) && this.lease.isHeld;
    } catch {
      return false;
    }
  }

  /** Whether the file is still marked as in use, although this connection is the last and has only read. */
  private outlivesKilledWriter(): boolean {
    if (!readStamp(this.client)?.isInUse || this.lease.companions().length > 0) return false;
    return this.logFits() && !this.watch.isOverwritten();
  }

  /** Another file may have been copied over the main file, unseen by a connection that has only read. */
  private logFits(): boolean {
    const log = readLog(logOf(this.path));
    return !log || matchByStamps(this.path, log) !== false;
  }

  private markClosed(): void {
    try {
      this.commit(() => {}, false);
    } catch {
      // Another connection is writing, and will mark it; or the disk is full, and the next to open it checks it.
    }
  }
}

function acquireLease(path: string): Lease {
  const reason = whyReadOnly(path);
  if (reason !== undefined) throw new NotWritable(reason);
  try {
    return Lease.acquire(path);
  } catch (error) {
    if (!/^(ENOSPC|EDQUOT|EROFS)$/.test(codeOf(error))) throw error;
    throw new NotWritable(`the disk is full or read-only (${codeOf(error)}); free some space, or copy it elsewhere`);
  }
}

/** Whether no other connection has these files open. Throws if joining the others would split the log in two. */
function isFirstToOpen(path: string, shown: string, lease: Lease, waitMs = CLOSING_MS): boolean {
  const inodes = inodesOf(path);
  const companions = lease.companions();
  const sharing = companions.filter((holder) => holder.inodes[0] === inodes[0]);
  const withOtherLog = sharing.find((holder) => holder.inodes.join() !== inodes.join());
  if (withOtherLog && waitMs > 0) {
    pause(RECHECK_MS);
    return isFirstToOpen(path, shown, lease, waitMs - RECHECK_MS);
  }
  if (withOtherLog) {
    throw new ServiceError(
      `the -wal or -shm file of ${shown} was removed while it is open in ${withOtherLog.description}; stop that process first`,
    );
  }
  if (sharing.length > 0) return false;
  if (companions.length > 0) {
    // They have a main file that had this name before, and must not share a log with the present one.
    if (checkLog(path, shown)) installLog(logOf(path), path, () => true);
    else rmSync(logOf(path), { force: true });
    rmSync(logIndexOf(path), { force: true });
  }
  return true;
}
