import { sql } from "drizzle-orm";
import type { Revision } from "./revisions.ts";
import { IS_IRREGULAR, QUICK_SECONDS } from "./schema.ts";
import type { Store } from "./store.ts";
import { COUNTS, ERROR, STATUS } from "./views/counting.ts";
import { IS_REQUESTED, REQUESTED_CELLS } from "./views/joins.ts";

export interface FailureCause {
  solver: string;
  /** The first line of the error. */
  cause: string;
  trials: number;
  /** One of them, for `replay`, with its whole error. */
  trial: number;
  error: string;
}

/** A revision's failed trials by cause, commonest first. It passes over quick successes, however many there are. */
export function failuresOf(store: Store, { id, timeout }: Revision, limit: number): FailureCause[] {
  const candidates =
    (timeout ?? Infinity) < QUICK_SECONDS ? "ON 1" : `INDEXED BY attempts_irregular ON ${IS_IRREGULAR}`;
  return store.client
    .prepare<[number, number], FailureCause>(`
      SELECT e.name AS solver, substr(${ERROR}, 1, instr(${ERROR} || char(10), char(10)) - 1) AS cause,
        count(*) AS trials, min(a.id) AS trial, ${ERROR} AS error
      FROM revisions AS r ${REQUESTED_CELLS}
      CROSS JOIN revision_entries AS e ON e.revision = r.id AND e.position = q.entry
      CROSS JOIN attempts AS a ${candidates} AND ${IS_REQUESTED}
      WHERE r.id = ? AND ${STATUS} <> 'ok' AND ${COUNTS}
      GROUP BY 1, 2 ORDER BY trials DESC, 1, 2 LIMIT ?`)
    .all(id, limit);
}

export function errorOf(store: Store, revision: number, attempt: number): string {
  return store.db.get<{ error: string }>(sql`
    SELECT ${sql.raw(ERROR)} AS error FROM revisions AS r, attempts AS a
    WHERE r.id = ${revision} AND a.id = ${attempt}`).error;
}
