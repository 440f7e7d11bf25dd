import { sql } from "drizzle-orm";
import { causeKey, causeOf, commonText } from "./failure-cause.ts";
import { PredictorSearch } from "./failure-predictors.ts";
import type { FailurePredictor } from "./failure-rules.ts";
import type { Revision } from "./revisions.ts";
import { IS_IRREGULAR, QUICK_SECONDS } from "./schema/index.ts";
import type { Store } from "./store.ts";
import { COUNTS, ERROR, HAS_FAILED, UNCUT } from "./views/counting.ts";
import { IS_REQUESTED, REQUESTED_CELLS } from "./views/joins.ts";

export type { FailurePredictor };

export interface FailureCause {
  solver: string;
  /** The line of the error that says what went wrong, with N for the numbers that vary. */
  cause: string;
  trials: number;
  /** One of them, for `replay`, with its whole error. */
  trial: number;
  error: string;
  /** Null unless some settings clearly fail this way more than others. */
  predictor: FailurePredictor | null;
}

interface Group {
  entry: number;
  texts: Set<string>;
  ending: string | undefined;
  attempts: number[];
}

/** Enough to see which numbers vary. */
const MAX_TEXTS = 50;
/** With more different last lines of output than this, they are taken for noise, and the failures are grouped by how they ended. */
const MAX_LAST_LINES = 4;

/** A revision's failed trials by cause, commonest first. */
export function failuresOf(store: Store, revision: Revision, limit: number): FailureCause[] {
  const groups = groupsOf(store, revision)
    .map((group) => ({ ...group, trial: group.attempts.reduce((a, b) => Math.min(a, b)) }))
    .map((group) => ({ ...group, solver: revision.plan.entries[group.entry]!.name, cause: commonText(group.texts) }))
    .sort((a, b) => b.attempts.length - a.attempts.length || a.entry - b.entry || (a.cause < b.cause ? -1 : 1));
  const searches = new Map<number, PredictorSearch>();
  const searchOf = (entry: number): PredictorSearch => {
    const failed = (): number[] => groups.flatMap((group) => (group.entry === entry ? group.attempts : []));
    return (
      searches.get(entry) ?? searches.set(entry, new PredictorSearch(store, revision, entry, failed())).get(entry)!
    );
  };
  return groups.slice(0, limit).map(({ entry, solver, cause, trial, attempts }) => ({
    solver,
    cause,
    trials: attempts.length,
    trial,
    error: errorOf(store, revision.id, trial),
    predictor: attempts.length > 1 ? searchOf(entry).predictorOf(attempts) : null,
  }));
}

/** Uses the index of irregular attempts where it can, so that quick successes are never read. */
function groupsOf(store: Store, { id, timeout }: Revision): Group[] {
  const candidates =
    (timeout ?? Infinity) < QUICK_SECONDS ? "ON 1" : `INDEXED BY attempts_irregular ON ${IS_IRREGULAR}`;
  const statement = store.client.prepare<[number], [number, number, string | null]>(`
    SELECT q.entry, a.id, ${ERROR} FROM revisions AS r ${REQUESTED_CELLS}
    CROSS JOIN attempts AS a ${candidates} AND ${IS_REQUESTED}
    WHERE r.id = ? AND ${HAS_FAILED} AND ${COUNTS}`);
  const groups = new Map<string, Group>();
  const groupAt = (entry: number, text: string, ending?: string): Group => {
    const key = `${entry} ${causeKey(text)}`;
    const group = groups.get(key) ?? groups.set(key, { entry, texts: new Set(), ending, attempts: [] }).get(key)!;
    if (group.texts.size < MAX_TEXTS) group.texts.add(text);
    return group;
  };
  for (const [entry, attempt, error] of statement.raw().iterate(id)) {
    const { text, ending } = causeOf(error ?? "");
    groupAt(entry, text, ending).attempts.push(attempt);
  }

  const lastLines = new Map<string, number>();
  const guessed = [...groups].filter(([, { ending }]) => ending !== undefined);
  for (const [, { entry, ending }] of guessed)
    lastLines.set(entry + ending!, (lastLines.get(entry + ending!) ?? 0) + 1);
  for (const [key, { entry, ending, attempts }] of guessed) {
    if (lastLines.get(entry + ending!)! <= MAX_LAST_LINES) continue;
    groups.delete(key);
    const merged = groupAt(entry, ending!);
    for (const attempt of attempts) merged.attempts.push(attempt);
  }
  return [...groups.values()];
}

export function errorOf(store: Store, revision: number, attempt: number): string {
  return store.db.get<{ error: string }>(sql`
    SELECT ${sql.raw(ERROR)} AS error FROM revisions AS r, (SELECT ${sql.raw(UNCUT)}) AS q, attempts AS a
    WHERE r.id = ${revision} AND a.id = ${attempt}`).error;
}
