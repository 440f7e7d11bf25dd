import { sql } from "drizzle-orm";
import type { Store } from "./store.ts";

export interface FailureCause {
  solver: string;
  /** The first line of the error. */
  cause: string;
  trials: number;
  /** One of them, for `replay`, with its whole error. */
  trial: number;
  error: string;
}

/** A revision's failed trials by cause, commonest first. Reads failures only, however many trials succeeded. */
export function failuresOf(store: Store, revision: number, limit: number): FailureCause[] {
  return store.db.all<FailureCause>(sql`
    SELECT e.name AS solver, substr(a.error, 1, instr(a.error || char(10), char(10)) - 1) AS cause,
      count(*) AS trials, min(a.id) AS trial, a.error
    FROM revisions AS r
    CROSS JOIN requests AS q ON q.revision = r.id
    CROSS JOIN revision_entries AS e ON e.revision = r.id AND e.position = q.entry
    CROSS JOIN revision_instances AS ri
      ON ri.revision = r.id AND ri.position BETWEEN q.first_instance AND q.last_instance
    CROSS JOIN attempts AS a INDEXED BY attempts_unsuccessful
      ON a.instance = ri.instance AND a.configuration = q.configuration AND a.seed BETWEEN q.first_seed AND q.last_seed
    WHERE r.id = ${revision} AND a.status <> 'ok' AND a.superseded = 0
      AND (a.status <> 'timeout' OR r.timeout <= a.time_limit)
    GROUP BY 1, 2 ORDER BY trials DESC, 1, 2 LIMIT ${limit}`);
}

export function errorOf(store: Store, attempt: number): string {
  return store.db.get<{ error: string }>(sql`SELECT error FROM attempts WHERE id = ${attempt}`).error;
}

/** Whether another revision's run has replaced the outcome of one of this revision's trials since it began. */
export function wasRetriedElsewhere(store: Store, revision: number): boolean {
  const found = store.db.get(sql`
    SELECT 1 FROM _attempts AS requested
    CROSS JOIN attempts AS latest ON latest.id = requested.trial
    CROSS JOIN attempts AS earlier ON earlier.instance = latest.instance
      AND earlier.configuration = latest.configuration AND earlier.seed = latest.seed AND earlier.superseded <> 0
    WHERE requested.revision_id = ${revision} AND latest.superseded = 0 AND latest.status = 'ok'
      AND latest.finished_at > (SELECT created_at FROM revisions WHERE id = ${revision})
      AND latest.run NOT IN (SELECT id FROM runs WHERE revision = ${revision})
    LIMIT 1`);
  return found !== undefined;
}
