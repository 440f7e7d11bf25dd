// The one definition of which attempt stands for a trial in a revision, and as what. The views, the coordinator's
// reads and the writer are all built from these pieces of SQL, in which `r` is the revision, `q` its request and `a`
// the attempt. A request that a strategy's limit cut names its attempt: see limited-results.ts.

/** Stands in for the columns of a request that nothing has cut. */
export const UNCUT = "NULL AS cut_attempt, NULL AS cut_step, NULL AS cut_seconds";

const IS_CUT = "a.id = q.cut_attempt";

/** An attempt that ran on past the revision's limit is a timeout there, however it ended. */
const overran = (attempt: string): string =>
  `${attempt}.seconds > r.timeout AND ${attempt}.time_limit IS NOT r.timeout`;

/** Where the objective is a run time: the attempt's, or for one that was capped, how long it had run by then. */
export const runTimeOf = (attempt: string): string =>
  `iif(${attempt}.status = 'pruned', ${attempt}.time_limit, ${attempt}.value)`;

/** One that reached the cutoff of a run time is a timeout too, but with the penalty as its value, and so no failure. */
const reachedCutoff = (attempt: string): string => `r.cutoff <= ${runTimeOf(attempt)}`;

const countedValue = (attempt: string): string =>
  `CASE WHEN ${overran(attempt)} THEN NULL WHEN ${reachedCutoff(attempt)} THEN r.cutoff * r.penalty ELSE ${attempt}.value END`;

const succeeded = (attempt: string): string => `(${countedValue(attempt)} IS NOT NULL)`;

/** Whether it shows what the trial does under the revision's limits. One that was stopped sooner does not. */
const answers = (attempt: string): string => `
  coalesce(CASE ${attempt}.status WHEN 'timeout' THEN r.timeout <= ${attempt}.time_limit
    WHEN 'pruned' THEN r.cutoff <= ${attempt}.time_limit ELSE 1 END, 0)
  AND NOT (r.retries AND ${attempt}.id <= r.began_after AND NOT ${succeeded(attempt)})`;

/**
 * Of the attempts that a revision found stored, it takes a success if there is one, and the latest. Failing those, it
 * takes the first that arrives. So once it has an answer, nothing that is stored later can change it.
 */
const IS_OUTRANKED = `EXISTS (
    SELECT 1 FROM attempts AS other
    WHERE other.instance = a.instance AND other.configuration = a.configuration AND other.seed = a.seed
      AND ${answers("other")}
      AND CASE WHEN a.id > r.began_after THEN other.id < a.id
        ELSE other.id <= r.began_after AND (${succeeded("other")}, other.id) > (${succeeded("a")}, a.id) END)`;

/** A merge can bring attempts in any order, so it notes which one each revision had. NULL where it has noted none. */
const IS_PINNED = `(
    SELECT other.id = a.id FROM pinned_attempts AS pin CROSS JOIN attempts AS other ON other.id = pin.attempt
    WHERE pin.revision = r.id AND pin.instance = a.instance AND pin.configuration = a.configuration AND pin.seed = a.seed
      AND ${answers("other")})`;

/** True for at most one attempt at a trial. Most are their trial's only one, which spares the search for others. */
export const COUNTS = `CASE WHEN q.cut_attempt IS NOT NULL THEN ${IS_CUT} WHEN NOT (${answers("a")}) THEN 0
  WHEN a.superseded = 0 AND a.is_repeat IS NULL THEN 1 ELSE coalesce(${IS_PINNED}, NOT ${IS_OUTRANKED}) END`;

export const STATUS = `CASE WHEN ${IS_CUT} THEN 'pruned'
  WHEN ${overran("a")} OR ${reachedCutoff("a")} THEN 'timeout' ELSE a.status END`;

export const VALUE = `CASE WHEN ${IS_CUT} THEN NULL ELSE ${countedValue("a")} END`;

/** For an attempt that counts. */
export const HAS_FAILED = `q.cut_attempt IS NULL AND NOT ${succeeded("a")}`;

export const STEPS = `CASE WHEN ${IS_CUT} THEN q.cut_step ELSE a.steps END`;

/** A column of the attempt, or NULL if the revision's limits would have stopped the attempt before its end. */
export const inTime = (column: string): string =>
  `CASE WHEN ${IS_CUT} OR ${overran("a")} OR r.cutoff <= a.value THEN NULL ELSE a.${column} END`;

export const SECONDS = `CASE WHEN ${IS_CUT} THEN q.cut_seconds WHEN ${overran("a")} THEN r.timeout ELSE a.seconds END`;

export const ERROR = `CASE WHEN ${IS_CUT} THEN NULL
  WHEN ${overran("a")} THEN printf('timed out after %.15g s', r.timeout) ELSE a.error END`;
