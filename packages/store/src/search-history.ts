import { type Params, paramsFromJson, paramsToJson } from "@sweeplab/core";
import { eq, sql } from "drizzle-orm";
import { budgetText, type Lane, type LaneInStage, laneKey, type StoredConfiguration } from "./requests.ts";
import { RESULT_COLUMNS, type TrialResult, toResult } from "./result-reader.ts";
import { searches } from "./schema.ts";
import type { Store } from "./store.ts";
import { COUNTS } from "./views/counting.ts";

/** Another sweep's mean cost for a configuration. Costs can be compared only within one block. */
export interface StoredHint {
  params: Params;
  block: string;
  cost: number;
}

/** What a strategy started from. */
export interface SearchStart {
  strategyVersion: number;
  /** How many of the search's first trials were handed to it, rather than asked for by it. */
  adopted: number;
  hints: StoredHint[];
}

export interface SearchTrial {
  configuration: StoredConfiguration;
  /** Its position among the revision's instances. */
  instance: number;
  seed: number;
  /** The positions, from 1, whose results the strategy was told just before it asked for this trial. */
  heard: number[];
  result: TrialResult | undefined;
  /** True also when no attempt counts, as after a timeout under a shorter limit. */
  wasAttempted: boolean;
}

/** One lane's search so far. One that format 2 stored has no start. */
export interface SearchHistory {
  start: SearchStart | undefined;
  /** In the order of their positions. */
  trials: SearchTrial[];
}

type Row = [number, string | null, number, string | null, number, string, string, number, number, number, ...unknown[]];

/** Reads the searches of all of a revision's lanes at once, since no index tells budgets apart. */
export function searchHistoriesOf(store: Store, revision: number): (lane: LaneInStage) => SearchHistory {
  const histories = new Map<string, SearchHistory>();
  const historyAt = (key: string): SearchHistory =>
    histories.get(key) ?? histories.set(key, { start: undefined, trials: [] }).get(key)!;

  for (const row of store.db.select().from(searches).where(eq(searches.revision, revision)).all()) {
    const { entry, budget, strategyVersion, adopted, hints } = row;
    const start = { strategyVersion, adopted, hints: (JSON.parse(hints) as HintRow[]).map(toHint) };
    historyAt(laneKey(entry, budget || null)).start = start;
  }

  const isAtTrial = "a.instance = ri.instance AND a.configuration = q.configuration AND a.seed = q.first_seed";
  const statement = store.client.prepare<[number], Row>(`
    SELECT q.entry, c.budget, q.position, q.heard, c.id, c.hash, c.params, q.first_instance, q.first_seed,
      a.id IS NOT NULL OR EXISTS (SELECT 1 FROM attempts AS a WHERE ${isAtTrial}), ${RESULT_COLUMNS}
    FROM revisions AS r
    CROSS JOIN requests AS q ON q.revision = r.id AND q.stage = 'search'
    CROSS JOIN configurations AS c ON c.id = q.configuration
    CROSS JOIN revision_instances AS ri ON ri.revision = r.id AND ri.position = q.first_instance
    LEFT JOIN attempts AS a ON ${isAtTrial} AND ${COUNTS}
    WHERE r.id = ? AND q.position IS NOT NULL`);
  const rows = statement.raw().iterate(revision);
  const unordered: [SearchHistory, number, SearchTrial][] = [];
  // The index gives a configuration's requests together.
  let configuration: StoredConfiguration | undefined;
  for (const [entry, budget, position, heard, id, hash, params, instance, seed, wasAttempted, ...result] of rows) {
    if (configuration?.id !== id) configuration = { id, hash, params: paramsFromJson(params) };
    const trial = {
      configuration,
      instance,
      seed,
      heard: JSON.parse(heard ?? "[]") as number[],
      result: result[0] === null ? undefined : toResult(result),
      wasAttempted: wasAttempted === 1,
    };
    unordered.push([historyAt(laneKey(entry, budget)), position, trial]);
  }
  for (const [history, , trial] of unordered.sort((a, b) => a[1] - b[1])) history.trials.push(trial);
  return ({ entry, budget }) => historyAt(laneKey(entry, budgetText(budget)));
}

/** JSON has no infinity, so a failure's cost is null. */
type HintRow = [params: string, block: string, cost: number | null];

const toHint = ([params, block, cost]: HintRow): StoredHint => ({
  params: paramsFromJson(params),
  block,
  cost: cost ?? Infinity,
});

/** Call inside a write. */
export function saveSearchStart(store: Store, { revision, entry, budget }: Lane, start: SearchStart): void {
  const hints = start.hints.map(({ params, block, cost }): HintRow => [paramsToJson(params), block, cost]);
  const values = { ...start, hints: JSON.stringify(hints) };
  store.db
    .insert(searches)
    .values({ revision, entry, budget: budgetText(budget) ?? "", ...values })
    .onConflictDoUpdate({ target: [searches.revision, searches.entry, searches.budget], set: values })
    .run();
}

/** One entry's results in a revision as hints, at most `limit`: the best on each instance first. */
export function hintsFrom(store: Store, revision: number, entry: number, limit: number): StoredHint[] {
  const rows = store.db.values<HintRow>(sql`
    SELECT params, block, cost FROM (
      SELECT c.params, x.revision_id || ' ' || x.instance_position || ' ' || coalesce(c.budget, '') AS block,
        CASE WHEN x.failed = 0 THEN x.mean_of_ok * CASE r.direction WHEN 'maximize' THEN -1 ELSE 1 END END AS cost
      FROM _cells AS x CROSS JOIN revisions AS r ON r.id = x.revision_id
      CROSS JOIN configurations AS c ON c.id = x.configuration_id
      WHERE x.revision_id = ${revision} AND x.stage = 'search' AND x.entry = ${entry})
    ORDER BY row_number() OVER (PARTITION BY block ORDER BY cost NULLS LAST, params), block LIMIT ${limit}`);
  return rows.map(toHint);
}
