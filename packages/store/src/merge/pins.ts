// Which attempt counts depends on the order in which attempts were stored, and a merge mixes two such orders.
// So before it copies any, it notes what each revision had at the trials that will have several, and afterwards it pins that.
import { COUNTS, STATUS, VALUE } from "../views/counting.ts";
import { IS_REQUESTED } from "../views/joins.ts";
import type { AttemptMerge } from "./attempts.ts";
import type { RevisionFacts, Side } from "./facts.ts";
import type { Transfer } from "./transfer.ts";

const TRIAL = "instance, configuration, seed";

/** Each revision's results at the trials that have several attempts after the merge, as they were before it. */
export class Pins {
  /** Make it before the attempts are copied. */
  constructor(
    private readonly transfer: Transfer,
    attempts: AttemptMerge,
  ) {
    // All ids but the revision's are the target's.
    transfer.create(
      "earlier_results",
      `(side TEXT, revision INTEGER, instance INTEGER, configuration INTEGER, seed INTEGER, attempt INTEGER,
        status, value, other_values, PRIMARY KEY (side, revision, ${TRIAL})) WITHOUT ROWID`,
    );
    transfer.run("CREATE INDEX temp.contested_in_source ON contested (source_instance, source_configuration)");
    this.note("main", "", "a.id");
    this.note("source", "source_", attempts.idOf("a.id"));
  }

  /** Whether two revisions had different results for a trial. */
  differ(source: RevisionFacts, target: RevisionFacts): boolean {
    const query = `SELECT 1 FROM temp.earlier_results AS s CROSS JOIN temp.earlier_results AS t USING (${TRIAL})
      WHERE s.side = 'source' AND s.revision = ${source.id} AND t.side = 'main' AND t.revision = ${target.id}
        AND (s.status <> t.status OR s.value IS NOT t.value OR s.other_values IS NOT t.other_values) LIMIT 1`;
    return this.transfer.number(query) === 1;
  }

  /**
   * Pins the results of the target's `revision`, which stands for all of `merged`. Where these had different attempts,
   * it prefers the higher `priorityOf`, the revision's own run, a success, what the target's own sweep had, and the earliest.
   */
  pin(revision: number, merged: RevisionFacts[]): void {
    const results = merged.map(
      (one) =>
        `SELECT *, ${priorityOf(one)} AS priority, ${Number(one.isOwn)} AS is_own
        FROM temp.earlier_results WHERE side = '${one.side}' AND revision = ${one.id}`,
    );
    this.transfer.run(`REPLACE INTO main.pinned_attempts SELECT ${revision}, ${TRIAL}, attempt FROM (
      SELECT c.*, row_number() OVER (PARTITION BY c.instance, c.configuration, c.seed
        ORDER BY c.priority DESC, a.run IN (SELECT id FROM main.runs WHERE revision = ${revision}) DESC,
          c.value IS NULL, c.is_own DESC, a.finished_at, a.seconds, a.value) AS place
      FROM (${results.join(" UNION ALL ")}) AS c CROSS JOIN main.attempts AS a ON a.id = c.attempt)
      WHERE place = 1`);
  }

  /** `prefix` picks that side's ids in `contested`. The two names under WITH make `COUNTS` read that side's tables. */
  private note(side: Side, prefix: string, attempt: string): void {
    this.transfer.run(`
      WITH attempts AS NOT MATERIALIZED (SELECT * FROM ${side}.attempts),
        pinned_attempts AS NOT MATERIALIZED (SELECT * FROM ${side}.pinned_attempts)
      INSERT OR IGNORE INTO temp.earlier_results
      SELECT '${side}', r.id, t.instance, t.configuration, t.seed, ${attempt}, ${STATUS}, ${VALUE}, a.other_values
      FROM ${side}.revisions AS r
      CROSS JOIN ${side}.revision_instances AS ri ON ri.revision = r.id
      CROSS JOIN temp.contested AS t ON t.${prefix}instance = ri.instance
      CROSS JOIN ${side}.revision_entries AS e ON e.revision = r.id
      CROSS JOIN ${side}.requests AS q ON q.revision = r.id AND q.stage IN ('search', 'confirm') AND q.entry = e.position
        AND q.configuration = t.${prefix}configuration AND ri.position BETWEEN q.first_instance AND q.last_instance
      CROSS JOIN attempts AS a ON a.seed = t.seed AND ${IS_REQUESTED}
      WHERE q.cut_attempt IS NULL AND ${COUNTS}`);
  }
}

/**
 * A settled revision's results come before those of others. The target's come first of all if it is its own, or if it is
 * closed, since a closed revision cannot see the attempts that are added.
 */
function priorityOf({ side, isSettled, isOwn, isClosed }: RevisionFacts): number {
  if (side === "main" && (isClosed || (isSettled && isOwn))) return 2;
  return Number(isSettled);
}
