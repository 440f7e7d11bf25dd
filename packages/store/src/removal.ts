import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "@sweeplab/core";
import { eq, inArray } from "drizzle-orm";
import { BLOB_HASH } from "./blobs.ts";
import { Arrivals } from "./large-files/arrivals.ts";
import { deleteUnheldArtifacts } from "./large-files/artifacts.ts";
import { fileFolderOf } from "./large-files/file-folder.ts";
import { clearLive } from "./live.ts";
import { FileLock } from "./lock.ts";
import { ATTEMPT_TABLES, REVISION_TABLES } from "./owned-tables.ts";
import { newestAttempt } from "./result-reader.ts";
import type { Revision } from "./revisions.ts";
import { latestRun } from "./runs.ts";
import { revisions, runs, submissions, sweeps } from "./schema/index.ts";
import { sourceHashesIn } from "./sources.ts";
import type { Store } from "./store.ts";
import { removeSubmission } from "./submissions.ts";
import { IS_IN_REQUEST, REQUESTED_CELLS } from "./views/joins.ts";

/** Each takes about a tenth of a second, during which running sweeps cannot store results. */
const ROWS_PER_WRITE = 20_000;
const PAGES_PER_WRITE = 2000;

/** SQLite does not queue writers: each looks again every 100 ms at most, and needs a gap to find. */
const PAUSE_MS = 40;

const LOCK_WAIT_SECONDS = 600;

const OF_REMOVED = "revision IN (SELECT id FROM temp.removed_revisions)";

/**
 * Removes a sweep, and all that no other sweep uses. Gives the number of attempts deleted. Hold the sweep's lock.
 * The sweep vanishes at once. Its rows go in short writes, and if that is cut short, the next removal finishes it.
 */
export async function removeSweep(store: Store, sweepId: number): Promise<number> {
  const lock = FileLock.acquire(store.path, "removal", LOCK_WAIT_SECONDS);
  if (!lock) throw new InputError(`another sweep is still being removed from ${store.path}; try again afterwards`);
  try {
    detach(store, sweepId);
    // Checking a foreign key would search all requests for each configuration that is deleted.
    store.client.pragma("foreign_keys = OFF");
    const deleted = await new Deletion(store).run();
    new Arrivals(store, sweepId).clear();
    fileFolderOf(store).collectAll();
    await giveSpaceBack(store);
    return deleted;
  } finally {
    store.client.pragma("foreign_keys = ON");
    lock.release();
  }
}

/**
 * Takes back a revision that has never had a run, and its sweep if it has no other. Gives whether it did.
 * Hold the sweep's lock.
 */
export function withdrawRevision(store: Store, { id, number, sweepId }: Revision): boolean {
  const { db } = store;
  return store.write(() => {
    if (latestRun(store, id)) return false;
    removeSubmission(store, id);
    for (const table of REVISION_TABLES) store.client.prepare(`DELETE FROM ${table} WHERE revision = ?`).run(id);
    db.delete(revisions).where(eq(revisions.id, id)).run();
    if (number === 1) db.delete(sweeps).where(eq(sweeps.id, sweepId!)).run();
    return true;
  });
}

/** Without their runs, results that are still on their way are refused. */
function detach(store: Store, sweepId: number): void {
  const { db } = store;
  const own = db.select({ id: revisions.id }).from(revisions).where(eq(revisions.sweepId, sweepId));
  store.write(() => {
    clearLive(store, own.get()!.id);
    db.delete(submissions).where(inArray(submissions.revision, own)).run();
    db.delete(runs).where(inArray(runs.revision, own)).run();
    db.update(revisions).set({ sweepId: null }).where(eq(revisions.sweepId, sweepId)).run();
    db.delete(sweeps).where(eq(sweeps.id, sweepId)).run();
  });
}

/** Deletes the rows of the revisions that have no sweep, while other sweeps go on asking for trials. */
class Deletion {
  /** The requests up to this rowid have had their trials spared. */
  private sparedThrough = 0;

  constructor(private readonly store: Store) {}

  async run(): Promise<number> {
    const { client } = this.store;
    client.exec(`
      CREATE TEMP TABLE removed_revisions AS SELECT id FROM revisions WHERE sweep IS NULL;
      CREATE TEMP TABLE removed_configurations (id INTEGER PRIMARY KEY, is_spared INTEGER);
      CREATE TEMP TABLE removed_attempts (id INTEGER PRIMARY KEY);
      INSERT OR IGNORE INTO removed_configurations SELECT configuration, 0 FROM requests WHERE ${OF_REMOVED};
      INSERT OR IGNORE INTO removed_attempts SELECT a.id FROM removed_revisions AS r ${REQUESTED_CELLS}
        CROSS JOIN attempts AS a ON ${IS_IN_REQUEST} ORDER BY 1`);
    try {
      // The first pass reads every request, so it is made without the write lock.
      this.store.read(() => this.spareRequested());
      const deleted = await inShortWrites(this.store, () => this.deleteAttempts());
      await inShortWrites(this.store, () => this.deleteConfigurations());
      // Last, since deleting them lets SQLite give their rowids to new requests, which `spareRequested` would miss.
      await inShortWrites(this.store, () => this.deleteSome("requests", OF_REMOVED));
      this.store.write(() => this.deleteRevisions());
      await inShortWrites(this.store, () => this.deleteSome("blobs", IS_UNUSED_BLOB, 100));
      return deleted;
    } finally {
      for (const table of ["revisions", "configurations", "attempts"]) client.exec(`DROP TABLE temp.removed_${table}`);
    }
  }

  /** Removes from the lists of what to delete whatever other sweeps have requested since the last call. */
  private spareRequested(): void {
    const { client } = this.store;
    const newRequests = `SELECT * FROM requests NOT INDEXED
      WHERE rowid > ${this.sparedThrough} AND NOT ${OF_REMOVED} AND configuration IN (SELECT id FROM removed_configurations)`;
    client.exec(`
      UPDATE removed_configurations SET is_spared = 1 WHERE id IN (SELECT configuration FROM (${newRequests}));
      DELETE FROM removed_attempts WHERE id IN (
        SELECT a.id FROM (${newRequests}) AS q
        CROSS JOIN revision_instances AS ri
          ON ri.revision = q.revision AND ri.position BETWEEN q.first_instance AND q.last_instance
        CROSS JOIN attempts AS a ON ${IS_IN_REQUEST})`);
    this.sparedThrough = client.prepare<[], number>("SELECT coalesce(max(rowid), 0) FROM requests").pluck().get()!;
  }

  private deleteAttempts(): number {
    const { client } = this.store;
    this.spareRequested();
    const next = `(SELECT id FROM removed_attempts ORDER BY id LIMIT ${ROWS_PER_WRITE})`;
    const newest = newestAttempt(this.store);
    for (const table of ATTEMPT_TABLES) client.exec(`DELETE FROM ${table} WHERE attempt IN ${next}`);
    client.exec(`DELETE FROM attempts WHERE id IN ${next}`);
    // SQLite gives out the highest id plus one, so a row that belongs to no trial keeps that place.
    client
      .prepare(`INSERT OR IGNORE INTO attempts (id, instance, configuration, seed, status, seconds, worker, run, finished_at)
        SELECT :newest, 0, 0, :newest, 'ok', 0, 0, 0, 0 WHERE :newest > 0`)
      .run({ newest });
    return client.prepare(`DELETE FROM removed_attempts WHERE id IN ${next}`).run().changes;
  }

  /** The newest stays, so that its id is not given out again. */
  private deleteConfigurations(): number {
    const { client } = this.store;
    this.spareRequested();
    const next = `(SELECT * FROM removed_configurations ORDER BY id LIMIT ${ROWS_PER_WRITE})`;
    client.exec(`DELETE FROM configurations
      WHERE id IN (SELECT id FROM ${next} WHERE NOT is_spared) AND id < (SELECT max(id) FROM configurations)`);
    return client.prepare(`DELETE FROM removed_configurations WHERE id IN (SELECT id FROM ${next})`).run().changes;
  }

  private deleteRevisions(): void {
    const { client } = this.store;
    const kept = client
      .prepare<[], number>(`SELECT configuration FROM kept_configurations WHERE ${OF_REMOVED}`)
      .pluck()
      .all();
    for (const table of REVISION_TABLES) client.exec(`DELETE FROM ${table} WHERE ${OF_REMOVED}`);
    // Another sweep may use these trials without keeping their files.
    deleteUnheldArtifacts(this.store, kept);
    client.exec(`
      DELETE FROM revisions WHERE id IN (SELECT id FROM removed_revisions);
      DELETE FROM instances WHERE id NOT IN (SELECT instance FROM revision_instances)`);
  }

  private deleteSome(table: string, condition: string, limit: number = ROWS_PER_WRITE): number {
    const rows = `SELECT rowid FROM ${table} WHERE ${condition} LIMIT ${limit}`;
    return this.store.client.prepare(`DELETE FROM ${table} WHERE rowid IN (${rows})`).run().changes;
  }
}

const IS_UNUSED_BLOB = `${BLOB_HASH} NOT IN (SELECT hash FROM instances)
  AND ${BLOB_HASH} NOT IN (SELECT value FROM revision_entries, json_each(solver, '$.code.blobs'))
  AND ${BLOB_HASH} NOT IN (${sourceHashesIn("revision_sources")})`;

/** Repeats `work`, each time in a write of its own, until it gives 0. Gives the sum. */
async function inShortWrites(store: Store, work: () => number): Promise<number> {
  for (let total = 0; ; await sleep(PAUSE_MS)) {
    const count = store.writeLazily(work);
    if (count === 0) return total;
    total += count;
  }
}

async function giveSpaceBack(store: Store): Promise<void> {
  const { client } = store;
  await inShortWrites(store, () => {
    const free = Number(client.pragma("freelist_count", { simple: true }));
    client.pragma(`incremental_vacuum(${PAGES_PER_WRITE})`);
    return free - Number(client.pragma("freelist_count", { simple: true }));
  });
  // The file shrinks when the log is written back. That holds up writers while it waits for readers, so it waits briefly.
  const timeoutMs = client.pragma("busy_timeout", { simple: true });
  client.exec(`PRAGMA busy_timeout = 1000; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = ${timeoutMs}`);
}
