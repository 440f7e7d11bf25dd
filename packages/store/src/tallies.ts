import type { Tally } from "@sweeplab/core";
import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Lane, StoredConfiguration } from "./requests.ts";
import type { Store } from "./store.ts";
import { talliesView as tallies } from "./views/tallies.ts";

/** Counts what a revision has requested so far. */
export function tallyRevision(store: Store, revision: number): Tally {
  return tally(store, eq(tallies.revision_id, revision));
}

/** The same for a lane. No index tells budgets apart, so its configurations lead the way to its requests. */
export function tallyLane(store: Store, { revision, stage, entry }: Lane, requested: StoredConfiguration[]): Tally {
  const ids = JSON.stringify(requested.map(({ id }) => id));
  const isRequested = sql`${tallies.configuration_id} IN (SELECT value FROM json_each(${ids}))`;
  return tally(
    store,
    and(eq(tallies.revision_id, revision), eq(tallies.stage, stage), eq(tallies.entry, entry), isRequested),
  );
}

function tally(store: Store, condition: SQL | undefined): Tally {
  const total = (key: keyof Tally): SQL<number> => sql`total(${tallies[key]})`;
  const totals = { planned: total("planned"), done: total("done"), failed: total("failed") };
  return store.db.select(totals).from(tallies).where(condition).get()!;
}
