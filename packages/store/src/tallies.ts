import type { Tally } from "@sweeplab/core";
import { type SQL, sql } from "drizzle-orm";
import type { Lane, StoredConfiguration } from "./requests.ts";
import type { Store } from "./store.ts";

/** Counts what a revision has requested so far. */
export function tallyRevision(store: Store, revision: number): Tally {
  return tally(store, sql`revision_id = ${revision}`);
}

/** The same for a lane. No index tells budgets apart, so its configurations lead the way to its requests. */
export function tallyLane(store: Store, { revision, stage, entry }: Lane, requested: StoredConfiguration[]): Tally {
  const ids = JSON.stringify(requested.map(({ id }) => id));
  return tally(
    store,
    sql`revision_id = ${revision} AND stage = ${stage} AND entry = ${entry}
      AND configuration_id IN (SELECT value FROM json_each(${ids}))`,
  );
}

function tally(store: Store, condition: SQL): Tally {
  // Most databases hold no failure, and looking for one in each cell takes as long as counting does.
  const anyFailed = sql`EXISTS (SELECT 1 FROM attempts INDEXED BY attempts_unsuccessful
    WHERE status <> 'ok' AND superseded = 0)`;
  const { planned, attempted, unsuccessful, outdated } = store.db.get<Record<string, number>>(sql`
    SELECT total(planned) AS planned, total(attempted) AS attempted,
      total(iif(${anyFailed}, unsuccessful, 0)) AS unsuccessful, total(iif(${anyFailed}, outdated, 0)) AS outdated
    FROM _tallies WHERE ${condition}`);
  return { planned: planned!, done: attempted! - outdated!, failed: unsuccessful! - outdated! };
}
