import { type SQL, sql } from "drizzle-orm";
import type { Revision } from "../revisions.ts";
import { checkpoints } from "../schema/index.ts";
import type { Store } from "../store.ts";
import { fileFolderOf } from "./file-folder.ts";

/** How many checkpoints of stopped trials a sweep keeps: at least so many whatever their size, and more while they fit. */
const STOPPED_CHECKPOINTS = { least: 10, most: 1000, bytes: 5e9 };

/** Whether the trial of the checkpoint `k` has an attempt `a` like this. */
const hasAttempt = (condition: string): SQL =>
  sql.raw(`EXISTS (SELECT 1 FROM attempts AS a
    WHERE a.instance = k.instance AND a.configuration = k.configuration AND a.seed = k.seed AND (${condition}))`);

/**
 * Drops a sweep's checkpoints that nothing can carry on from, and the least promising of its stopped trials' beyond the
 * bound. Those of unfinished trials stay, but once the revision `isFinished`, only for configurations that it requested.
 */
export function dropUselessCheckpoints(store: Store, revision: Revision, isFinished: boolean): void {
  const { least, most, bytes } = STOPPED_CHECKPOINTS;
  const own = sql`checkpoints AS k WHERE k.revision IN (SELECT id FROM revisions WHERE sweep = ${revision.sweepId})`;
  const isUnasked = sql`${Number(isFinished)}
    AND k.configuration NOT IN (SELECT configuration FROM requests WHERE revision = ${revision.id})`;
  const isUseless = sql`(${hasAttempt("a.status = 'ok' OR a.status = 'failed' AND a.id > k.saved_after")} OR ${isUnasked})`;
  // A search promotes the best of the trials that stopped at one step.
  const unwanted = sql`
    SELECT k.rowid FROM ${own} AND ${isUseless}
    UNION ALL SELECT id FROM (
      SELECT id, row_number() OVER best_first AS place, sum(bytes) OVER best_first AS total FROM (
        SELECT k.rowid AS id, step, bytes, percent_rank() OVER (PARTITION BY instance, step ORDER BY cost NULLS LAST) AS share
        FROM ${own} AND NOT ${isUseless} AND ${hasAttempt("a.id > k.saved_after")})
      WINDOW best_first AS (ORDER BY share, step DESC, id))
    WHERE place > ${least} AND (place > ${most} OR total > ${bytes})`;
  if (store.db.get(unwanted) === undefined) return;
  const rows = store.write(() =>
    store.db.all<{ hashes: string }>(sql`DELETE FROM checkpoints WHERE rowid IN (${unwanted}) RETURNING hashes`),
  );
  fileFolderOf(store).collect(rows.flatMap(({ hashes }) => JSON.parse(hashes) as string[]));
}

/** For a new copy of a database, before its files follow. */
export function leaveOutCheckpoints(store: Store): void {
  store.write(() => store.db.delete(checkpoints).run());
}
