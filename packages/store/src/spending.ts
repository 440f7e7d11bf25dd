import { sql } from "drizzle-orm";
import type { Revision } from "./revisions.ts";
import type { Store } from "./store.ts";

export interface LaneSpending {
  entry: number;
  /** JSON. */
  budget: string | null;
  trials: number;
  spent: number;
}

/**
 * What the finished trials of a search have spent, counted as the search does in packages/search/src/capping/spending.ts.
 * A trial costs its run time, at most its cap or the cutoff, and a failed one costs all of that.
 * Without a run time it costs the metric `spendOn`, and a failed trial costs the mean of the others.
 */
export function spendingOf(store: Store, { id, cutoff }: Revision, spendOn: string | undefined): LaneSpending[] {
  const spent =
    spendOn === undefined
      ? sql`total(max(0, min(coalesce(cap, value, given_cap, ${cutoff}), ${cutoff})))`
      : sql`count(*) * coalesce(avg((SELECT j.atom FROM json_each(metrics) AS j WHERE j.key = ${spendOn})), 0)`;
  return store.db.all<LaneSpending>(sql`
    WITH caps (e, b, p, given_cap) AS MATERIALIZED (
      SELECT entry, budget, position, max("limit" ->> 'cutoff') FROM search_turns WHERE revision = ${id} GROUP BY 1, 2, 3)
    SELECT entry, budget, count(*) AS trials, ${spent} AS spent
    FROM _attempts LEFT JOIN caps ON (e, b, p) = (entry, coalesce(budget, ''), position)
    WHERE revision_id = ${id} AND counts AND stage = 'search' GROUP BY entry, budget`);
}
