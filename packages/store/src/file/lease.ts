import { randomBytes, randomInt } from "node:crypto";
import { closeSync, constants, openSync, readdirSync, rmSync, writeSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { ServiceError } from "@sweeplab/core";
import { FileLock } from "../lock.ts";
import { replaceByCopies } from "./copy.ts";
import { completeHandover, pause } from "./handover.ts";
import { type Holder, holdersOf, isAlive, placeOf, readUnlessGone, removeHolder } from "./holders.ts";
import { lockFolderOf } from "./names.ts";
import { notice } from "./notice.ts";
import { createShared, makeLockFolder } from "./permissions.ts";
import { COUNT_WIDTH, keepRenewing, RENEWAL_MS } from "./renewal.ts";

/** A lease has expired once someone has watched it go unrenewed for this long, by the watcher's own clock. */
const LEASE_MS = 10_000;

/** Long enough to see a live holder renew its lease. */
export const LIVENESS_MS = 4 * RENEWAL_MS;

const POLL_MS = 100;

/** How long to wait for another process that is opening the database, which may have to copy or check all of it. */
export const OPENING_SECONDS = 600;

/** Exists from before a lease is revoked until the database is safe from its holder. */
const UNFINISHED_TAKEOVER = "takeover.unfinished";

/**
 * The right to have a database open, which only processes of one mount have at a time. Each writes a file of its own
 * and then looks for those of other mounts, so that of two that start together at least one sees the other and yields.
 */
export class Lease {
  private readonly stem: string;
  private readonly alive: FileLock | undefined;
  private stopRenewing: (() => void) | undefined;

  private constructor(
    private readonly database: string,
    private readonly place: Pick<Holder, "mount" | "folder">,
  ) {
    this.stem = join(lockFolderOf(database), `${place.mount}-${place.folder}-${randomBytes(8).toString("hex")}`);
    this.alive = FileLock.acquireFile(`${this.stem}.alive`, 0);
  }

  static acquire(database: string): Lease {
    makeLockFolder(database);
    const place = placeOf(database);
    for (;;) {
      const expired = awaitOtherMounts(database, LEASE_MS);
      const lease = new Lease(database, place);
      try {
        if (lease.claim(expired)) return lease;
      } catch (error) {
        lease.release();
        throw error;
      }
      lease.release();
      pause(randomInt(POLL_MS));
    }
  }

  get isHeld(): boolean {
    return readUnlessGone(`${this.stem}.lease`) !== undefined;
  }

  /** Whether it was taken over, rather than deleted or moved with its folder. */
  get wasRevoked(): boolean {
    return readUnlessGone(`${this.stem}.revoked`) !== undefined;
  }

  /** The other live processes of this mount that have the database open. Clears away the leases of dead ones. */
  companions(): Holder[] {
    return holdersOf(this.database).filter((holder) => {
      if (holder.stem === this.stem || holder.mount !== this.place.mount) return false;
      // A lease that names another lock folder is only a copy, made when that folder was copied.
      if (holder.folder === this.place.folder && isAlive(holder)) return holder.inodes.length > 0;
      removeHolder(holder);
      return false;
    });
  }

  recordInodes(inodes: string[]): void {
    // Without O_CREAT, so that a lease that was revoked stays so.
    const descriptor = openSync(`${this.stem}.lease`, constants.O_WRONLY | constants.O_APPEND);
    try {
      writeSync(descriptor, `\n${inodes.join("\n")}`);
    } finally {
      closeSync(descriptor);
    }
  }

  release(): void {
    this.stopRenewing?.();
    this.alive?.release();
    try {
      removeHolder({ stem: this.stem });
    } catch {
      // A lease that cannot be removed expires.
    }
  }

  private claim(expired: Holder[]): boolean {
    const { database, stem } = this;
    const description = `process ${process.pid} on ${hostname()}, which opened it as ${JSON.stringify(database)}`;
    createShared(`${stem}.lease`, `${"0".padStart(COUNT_WIDTH)}\n${description}`);
    this.stopRenewing = keepRenewing(`${stem}.lease`);
    const rivals = ofOtherMounts(database);
    if (rivals.some((rival) => !expired.some((seen) => isUnchanged(seen, rival)))) return false;
    completeHandover(database, this.place.mount);
    const marker = join(lockFolderOf(database), UNFINISHED_TAKEOVER);
    if (rivals.length > 0 || readUnlessGone(marker) !== undefined) this.takeOver(expired, marker);
    this.refuseBesideRevoked();
    return true;
  }

  /**
   * A holder that was only suspended may wake in the middle of a write, past every check that it could make.
   * So the database is replaced by a copy, and that holder is left with files that nobody reads.
   */
  private takeOver(expired: Holder[], marker: string): void {
    const { database } = this;
    const folder = lockFolderOf(database);
    const lock = FileLock.acquireFile(join(folder, `${this.place.mount}.takeover`), OPENING_SECONDS);
    if (!lock) throw new ServiceError(`another sweeplab is still taking over ${database}; try again later`);
    try {
      // Another process of this mount may have done it all meanwhile.
      for (const { stem, description } of ofOtherMounts(database)) {
        if (!expired.some((holder) => holder.stem === stem)) continue;
        createShared(marker, "");
        createShared(`${stem}.revoked`, `\n${description}`);
        rmSync(`${stem}.lease`, { force: true });
      }
      if (readUnlessGone(marker) === undefined) return;
      replaceByCopies(database, () => {
        if (!this.isHeld) throw takenOver(database);
      });
      // Where locks reach across hosts, a suspended holder would keep its sweeps locked, so the lock files are deleted.
      for (const name of readdirSync(folder)) if (!name.includes(".")) rmSync(join(folder, name));
      rmSync(marker);
    } finally {
      lock.release();
    }
  }

  /** FUSE may take the replaced files and their copies for one and the same, and mix their cached pages. */
  private refuseBesideRevoked(): void {
    for (const holder of holdersOf(this.database, ".revoked")) {
      if (holder.mount !== this.place.mount) continue;
      if (holder.folder === this.place.folder && isAlive(holder)) {
        throw new ServiceError(
          `${this.database} was taken over from ${holder.description} and has not let go; end that process first`,
        );
      }
      removeHolder(holder);
    }
  }
}

export const takenOver = (database: string): ServiceError =>
  new ServiceError(
    `${database} was taken over from another host or mount, after this process had not been heard from for ` +
      `${LEASE_MS / 1000} s. Every stored trial is kept; run the same command again once the other has finished`,
  );

/** Waits for other mounts' leases to end. Returns those left unrenewed for `quietMs`, and throws if one is renewed. */
export function awaitOtherMounts(database: string, quietMs: number): Holder[] {
  const startedAt = performance.now();
  const firstSeen = new Map<string, { holder: Holder; at: number }>();
  let hasTold = false;
  for (;;) {
    // Read before the files, so that a pause of this process is not held against their holders.
    const now = performance.now();
    const holders = ofOtherMounts(database);
    let quietSince = -Infinity;
    for (const holder of holders) {
      const first = firstSeen.get(holder.stem) ?? { holder, at: performance.now() };
      firstSeen.set(holder.stem, first);
      const isStillComing = first.at > startedAt + quietMs;
      if (isStillComing || !isUnchanged(first.holder, holder)) throw inUse(database, holder);
      quietSince = Math.max(quietSince, first.at);
    }
    if (now - quietSince >= quietMs) return holders;
    if (!hasTold && quietMs > LIVENESS_MS && now - quietSince > LIVENESS_MS) {
      notice(`waiting up to ${quietMs / 1000} s to take the database over from ${holders[0]!.description}`);
      hasTold = true;
    }
    pause(POLL_MS);
  }
}

function ofOtherMounts(database: string): Holder[] {
  const holders = holdersOf(database);
  const place = holders.length > 0 ? placeOf(database) : undefined;
  return holders.filter(({ mount }) => mount !== place?.mount);
}

/** A file that was read before its first line was written counts as not yet renewed. */
const isUnchanged = (before: Holder, after: Holder): boolean =>
  before.stem === after.stem && Number(before.renewals) === Number(after.renewals);

export class InUseElsewhere extends ServiceError {}

const inUse = (database: string, { description }: Holder): ServiceError =>
  new InUseElsewhere(
    `${database} is in use by ${description}. Only one host, through one mount, can have a database open: ` +
      "run this command there, or wait until that process has ended. Workers elsewhere need no --db",
  );
