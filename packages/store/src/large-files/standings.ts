// Which configurations are the best, for the purpose of keeping their files.

import { type Stage, spreadOver } from "@sweeplab/core";
import { sql } from "drizzle-orm";
import { frontsOf } from "../fronts.ts";
import type { Store } from "../store.ts";
import { TRIALS_IN_REQUEST } from "../views/joins.ts";

/** How one configuration stands in one stage. */
export interface Standing {
  stage: Stage;
  budget: string | null;
  /** Among all entries. */
  rank: number;
  id: number;
  hash: string;
  /** JSON. */
  params: string;
  /** Counts of its trials. */
  requested: number;
  done: number;
  succeeded: number;
  /** How many instances it has results on. */
  instances: number;
  meanValue: number | null;
  /** Only with several objectives. `rank` then orders the entry's members of the front, so that the first few are spread along it. */
  isOnFront?: boolean;
}

/** An entry's configurations that have results, as a list for each budget: confirmed ones first, each stage by rank. */
export function standingsOf(store: Store, revision: number, entry: number): Standing[][] {
  const { db } = store;
  const ranked = db.all<Standing>(sql`
    WITH asked AS MATERIALIZED (
      SELECT stage, configuration, sum(${sql.raw(TRIALS_IN_REQUEST)}) AS requested
      FROM requests WHERE revision = ${revision} AND entry = ${entry} GROUP BY stage, configuration
    ), results AS MATERIALIZED (
      SELECT stage, configuration_id, count(*) AS done, count(value) AS succeeded, avg(value) AS meanValue
      FROM _attempts WHERE revision_id = ${revision} AND entry = ${entry} AND counts GROUP BY stage, configuration_id
    )
    SELECT x.stage, x.budget, x.rank, x.configuration_id AS id, x.configuration AS hash, x.params, x.instances,
      requested, done, succeeded, meanValue
    FROM _ranking AS x
    JOIN asked ON asked.stage = x.stage AND asked.configuration = x.configuration_id
    JOIN results ON results.stage = x.stage AND results.configuration_id = x.configuration_id
    WHERE x.revision_id = ${revision} AND x.entry = ${entry}
    ORDER BY x.stage = 'search', x.rank`);
  const hasFront = db.get(sql`SELECT 1 FROM revisions WHERE id = ${revision} AND objectives IS NOT NULL`);
  const rows = hasFront ? byFront(store, revision, entry, ranked) : ranked;
  const budgets = [...new Set(rows.map(({ budget }) => budget))].sort();
  return budgets.map((budget) => rows.filter((row) => row.budget === budget));
}

/** At most this many of a front's members are ordered by spread; the rest follow as they come. */
const MAX_SPREAD = 1000;

function byFront(store: Store, revision: number, entry: number, ranked: Standing[]): Standing[] {
  return (["confirm", "search"] as const).flatMap((stage) => {
    const places = new Map<number, number>();
    for (const front of frontsOf(store, revision, stage)) {
      const own = front.filter((member) => member.entry === entry);
      const ordered = new Set([...spreadOver(own, ({ costs }) => costs, MAX_SPREAD), ...own]);
      for (const [place, { id }] of [...ordered].entries()) places.set(id, place + 1);
    }
    return ranked
      .filter((one) => one.stage === stage)
      .map((one) => ({ ...one, isOnFront: places.has(one.id), rank: places.get(one.id) ?? places.size + one.rank }))
      .sort((a, b) => a.rank - b.rank);
  });
}

/** The first `count` configurations that have a success, and are not behind a front. */
export function bestOf(standings: readonly Standing[], count: number): Standing[] {
  const best = new Map<number, Standing>();
  for (const one of standings)
    if (best.size < count && one.succeeded > 0 && one.isOnFront !== false && !best.has(one.id)) best.set(one.id, one);
  return [...best.values()];
}
