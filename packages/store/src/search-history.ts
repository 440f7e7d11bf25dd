import { type Limit, type Params, paramsFromJson, paramsToJson, spreadOver } from "@sweeplab/core";
import { and, count, eq, sql } from "drizzle-orm";
import { frontsOf } from "./fronts.ts";
import { budgetText, type Lane, type LaneInStage, laneKey, type StoredConfiguration } from "./requests.ts";
import { RESULT_COLUMNS, type TrialResult, toResult } from "./result-reader.ts";
import { searches, searchTurns } from "./schema/index.ts";
import type { Turn } from "./search-writer.ts";
import type { Store } from "./store.ts";
import { COUNTS, UNCUT } from "./views/counting.ts";
import { SIGN } from "./views/ranking.ts";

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
  /** Whether a strategy that counts work, rather than trials, has spent it all. */
  isOver?: boolean;
}

export interface SearchTrial extends Turn {
  configuration: StoredConfiguration;
  /** The cut that was recorded for this turn, or else what the trial gave without a limit. */
  result: TrialResult | undefined;
  /** True also when no attempt counts, as after a timeout under a shorter limit. */
  wasAttempted: boolean;
}

/** One lane's search so far. One that format 2 stored has no start. */
export interface SearchHistory {
  start: SearchStart | undefined;
  /** In the order of their turns. */
  trials: SearchTrial[];
}

/** Whether it lacks trials in between, as when only some of a sweep's shards are there. */
export const hasGaps = ({ trials }: SearchHistory): boolean => (trials.at(-1)?.position ?? 0) > trials.length;

type Row = [
  entry: number,
  budget: string | null,
  position: number,
  heard: string | null,
  configuration: number,
  hash: string,
  params: string,
  instancePosition: number,
  seed: number,
  instance: number,
  wasAttempted: number,
  ...result: unknown[],
];

/** Reads the searches of all of a revision's lanes at once, since no index tells budgets apart. */
export function searchHistoriesOf(store: Store, revision: number): (lane: LaneInStage) => SearchHistory {
  const histories = new Map<string, SearchHistory>();
  const historyAt = (key: string): SearchHistory =>
    histories.get(key) ?? histories.set(key, { start: undefined, trials: [] }).get(key)!;

  for (const row of store.db.select().from(searches).where(eq(searches.revision, revision)).all()) {
    const { entry, budget, strategyVersion, adopted, hints, isOver } = row;
    const start = { strategyVersion, adopted, isOver, hints: (JSON.parse(hints) as HintRow[]).map(toHint) };
    historyAt(laneKey(entry, budget || null)).start = start;
  }

  const isAtTrial = "a.instance = ri.instance AND a.configuration = own.configuration AND a.seed = own.first_seed";
  const statement = store.client.prepare<[number], Row>(`
    SELECT own.entry, c.budget, own.position, own.heard, c.id, c.hash, c.params, own.first_instance, own.first_seed,
      ri.instance, a.id IS NOT NULL OR EXISTS (SELECT 1 FROM attempts AS a WHERE ${isAtTrial}), ${RESULT_COLUMNS}
    FROM revisions AS r
    CROSS JOIN (SELECT ${UNCUT}) AS q
    CROSS JOIN requests AS own ON own.revision = r.id AND own.stage = 'search'
    CROSS JOIN configurations AS c ON c.id = own.configuration
    CROSS JOIN revision_instances AS ri ON ri.revision = r.id AND ri.position = own.first_instance
    LEFT JOIN attempts AS a ON ${isAtTrial} AND ${COUNTS}
    WHERE r.id = ? AND own.position IS NOT NULL`);
  const rows = statement.raw().iterate(revision);
  const unordered: [SearchHistory, SearchTrial][] = [];
  const instanceIds: number[] = [];
  // The index gives a configuration's requests together.
  let configuration: StoredConfiguration | undefined;
  for (const [
    entry,
    budget,
    position,
    heard,
    id,
    hash,
    params,
    instance,
    seed,
    instanceId,
    wasAttempted,
    ...result
  ] of rows) {
    instanceIds[instance] = instanceId;
    if (configuration?.id !== id) configuration = { id, hash, params: paramsFromJson(params) };
    const trial = {
      configuration,
      position,
      instance,
      seed,
      heard: JSON.parse(heard ?? "[]") as number[],
      result: result[0] === null ? undefined : toResult(result),
      wasAttempted: wasAttempted === 1,
    };
    unordered.push([historyAt(laneKey(entry, budget)), trial]);
  }
  for (const [history, trial] of unordered.sort((a, b) => a[1].position - b[1].position)) history.trials.push(trial);

  const limited = new Map<SearchHistory, Map<number, TurnRow>>();
  for (const row of store.db.select().from(searchTurns).where(eq(searchTurns.revision, revision)).all()) {
    const history = historyAt(laneKey(row.entry, row.budget || null));
    limited.set(history, (limited.get(history) ?? new Map<number, TurnRow>()).set(row.turn, row));
  }
  for (const [history, turns] of limited) history.trials = withTurns(history.trials, turns, instanceIds);
  return ({ entry, budget }) => historyAt(laneKey(entry, budgetText(budget)));
}

type TurnRow = typeof searchTurns.$inferSelect;

/** Gives the requests their limits and cuts, and puts the promotions among them. */
function withTurns(requested: SearchTrial[], turns: Map<number, TurnRow>, instanceIds: number[]): SearchTrial[] {
  const trials: SearchTrial[] = [];
  for (let positions = 0; positions < requested.length || turns.has(trials.length + 1); ) {
    const row = turns.get(trials.length + 1);
    const trial = { ...requested[(row?.position ?? positions + 1) - 1]! };
    trials.push(trial);
    if (trial.position > positions) positions++;
    else [trial.isPromotion, trial.heard] = [true, JSON.parse(row!.heard!) as number[]];
    if (row?.limit) trial.limit = JSON.parse(row.limit) as Limit;
    if (!row?.cutAttempt) continue;
    const key = { configuration: trial.configuration.id, instance: instanceIds[trial.instance]!, seed: trial.seed };
    const cut = {
      attempt: row.cutAttempt,
      step: row.cutStep ?? undefined,
      cap: row.cutCap ?? undefined,
      seconds: row.cutSeconds!,
    };
    trial.result = { ...key, ...cut, status: "pruned", value: null };
  }
  return trials;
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
  const values = { isOver: false, ...start, hints: JSON.stringify(hints) };
  store.db
    .insert(searches)
    .values({ revision, entry, budget: budgetText(budget) ?? "", ...values })
    .onConflictDoUpdate({ target: [searches.revision, searches.entry, searches.budget], set: values })
    .run();
}

/** How many of a revision's lanes were started by that version of their strategy, without any earlier trial. */
export function freshSearchesOf(store: Store, revision: number, version: number): number {
  const isFresh = and(eq(searches.revision, revision), eq(searches.strategyVersion, version), eq(searches.adopted, 0));
  return store.db.select({ lanes: count() }).from(searches).where(isFresh).get()!.lanes;
}

/** One entry's results in a revision as hints, at most `limit`: the best on each instance first. */
export function hintsFrom(store: Store, revision: number, entry: number, limit: number): StoredHint[] {
  const rows = store.db.values<HintRow>(sql`
    SELECT params, block, cost FROM (
      SELECT c.params, x.revision_id || ' ' || x.instance_position || ' ' || coalesce(c.budget, '') AS block,
        CASE WHEN x.failed = 0 THEN x.mean_of_ok * ${sql.raw(SIGN)} END AS cost
      FROM _cells AS x CROSS JOIN revisions AS r ON r.id = x.revision_id
      CROSS JOIN configurations AS c ON c.id = x.configuration_id
      WHERE x.revision_id = ${revision} AND x.stage = 'search' AND x.entry = ${entry})
    ORDER BY row_number() OVER (PARTITION BY block ORDER BY cost NULLS LAST, params), block LIMIT ${limit}`);
  return rows.map(toHint);
}

/** The same from a revision with several objectives: the entry's part of each front, ordered so that the first few are spread along it. */
export function frontHintsFrom(store: Store, revision: number, entry: number, limit: number): StoredHint[] {
  return frontsOf(store, revision, "search").flatMap((front) => {
    const own = front.filter((member) => member.entry === entry);
    return spreadOver(own, ({ costs }) => costs, limit).map(({ params, budget }, place) =>
      toHint([params, `${revision} front ${budget ?? ""}`, place]),
    );
  });
}
