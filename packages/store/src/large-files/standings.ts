// Which configurations are the best, for the purpose of keeping their files.
import type { Stage } from "@sweeplab/core";
import { sql } from "drizzle-orm";
import type { Store } from "../store.ts";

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
}

/** An entry's configurations that have results, as a list for each budget: confirmed ones first, each stage by rank. */
export function standingsOf({ db }: Store, revision: number, entry: number): Standing[][] {
  const rows = db.all<Standing>(sql`
    WITH asked AS MATERIALIZED (
      SELECT stage, configuration, sum((last_instance - first_instance + 1) * (last_seed - first_seed + 1)) AS requested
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
  const budgets = [...new Set(rows.map(({ budget }) => budget))].sort();
  return budgets.map((budget) => rows.filter((row) => row.budget === budget));
}

/** The first `count` configurations that have a success. */
export function bestOf(standings: readonly Standing[], count: number): Standing[] {
  const best = new Map<number, Standing>();
  for (const one of standings) if (best.size < count && one.succeeded > 0 && !best.has(one.id)) best.set(one.id, one);
  return [...best.values()];
}
