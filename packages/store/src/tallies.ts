import type { Tally } from "@sweeplab/core";
import { and, count, eq, type SQL, sql } from "drizzle-orm";
import type { Lane, StoredConfiguration } from "./requests.ts";
import { requests } from "./schema/index.ts";
import { sqlList } from "./sql-list.ts";
import type { Store } from "./store.ts";
import { REQUESTED_CELLS } from "./views/joins.ts";
import { attemptsView, isResultOf } from "./views/results.ts";
import { NEWLY_DONE_IN_CELL, talliesView as tallies } from "./views/tallies.ts";

/** Counts what a revision has requested so far. */
export function tallyRevision(store: Store, revision: number): Tally {
  return tally(store, eq(tallies.revision_id, revision));
}

/** How many of a revision's results were stored after the attempt `after`. */
export function doneAfter(store: Store, revision: number, after: number): number {
  return store.client
    .prepare<object, number>(
      `SELECT total(${NEWLY_DONE_IN_CELL}) FROM revisions AS r ${REQUESTED_CELLS} WHERE r.id = :revision`,
    )
    .pluck()
    .get({ revision, after })!;
}

/** How many of a revision's trials were pruned. Unlike `tallyRevision`, it reads no attempt. */
export function prunedIn(store: Store, revision: number): number {
  return store.db
    .select({ pruned: count(requests.cutAttempt) })
    .from(requests)
    .where(eq(requests.revision, revision))
    .get()!.pruned;
}

/** The configurations that have a pruned trial in a revision. */
export function prunedConfigurationsIn(store: Store, revision: number): { entry: number; id: number }[] {
  return store.db
    .selectDistinct({ entry: requests.entry, id: requests.configuration })
    .from(requests)
    .where(sql`${requests.revision} = ${revision} AND ${requests.cutAttempt} NOT NULL`)
    .all();
}

/** How many of a revision's trials reached the cutoff of its run time. */
export function cutoffsIn(store: Store, revision: number): number {
  const isPenalised = sql`${isResultOf(revision)} AND ${attemptsView.status} = 'timeout' AND ${attemptsView.value} NOT NULL`;
  return store.db.select({ trials: count() }).from(attemptsView).where(isPenalised).get()!.trials;
}

/** Like `tallyRevision`, for a lane. No index tells budgets apart, so its requests are found by their configurations. */
export function tallyLane(store: Store, { revision, stage, entry }: Lane, requested: StoredConfiguration[]): Tally {
  const ids = sqlList(requested.map(({ id }) => id));
  const isRequested = sql`${tallies.configuration_id} IN ${ids}`;
  return tally(
    store,
    and(eq(tallies.revision_id, revision), eq(tallies.stage, stage), eq(tallies.entry, entry), isRequested),
  );
}

function tally(store: Store, condition: SQL | undefined): Tally {
  const total = (key: keyof Tally): SQL<number> => sql`total(${tallies[key]})`;
  const totals = { planned: total("planned"), done: total("done"), failed: total("failed"), pruned: total("pruned") };
  return store.db.select(totals).from(tallies).where(condition).get()!;
}
