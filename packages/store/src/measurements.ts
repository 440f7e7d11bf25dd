import type { Stage } from "@sweeplab/core";
import { and, eq, lte, ne, type SQL, sql } from "drizzle-orm";
import { metricSlotsOf } from "./metric-slots.ts";
import type { Revision } from "./revisions.ts";
import { sqlList } from "./sql-list.ts";
import type { Store } from "./store.ts";
import { isResultOf, attemptsView as rows } from "./views/results.ts";

/** The numeric columns of `results` that every problem has. */
export const EFFORT_COLUMNS = ["evaluations", "iterations", "seconds"];

const NUMERIC_COLUMNS: readonly string[] = ["value", "gap", ...EFFORT_COLUMNS];

export interface RevisionConfiguration {
  entry: number;
  id: number;
  hash: string;
  /** JSON, as is `budget`. */
  params: string;
  budget: string | null;
  /** The place of its first trial in a sampled search. */
  position: number | null;
}

/** In the order that breaks ties in the `ranking` view. `only` has the ids of those to read. */
export function revisionConfigurationsOf(
  store: Store,
  revision: number,
  only?: readonly number[],
): RevisionConfiguration[] {
  const isWanted = only ? sql`AND configuration IN ${sqlList(only)}` : sql``;
  return store.db.all<RevisionConfiguration>(sql`
    SELECT q.entry, c.id, c.hash, c.params, c.budget, q.position
    FROM (SELECT entry, configuration, min(position) AS position FROM requests WHERE revision = ${revision} ${isWanted} GROUP BY 1, 2) AS q
    JOIN configurations AS c ON c.id = q.configuration ORDER BY q.entry, c.params`);
}

/** A column that every problem has, a metric of the problem's or the solver's own, or an index among the objectives after the first. */
export type MetricSource = { column: string } | { metric: string } | { otherObjective: number };

/** One number for a configuration in one entry and stage. Two entries may request the same configuration. */
export const seriesKey = (configuration: number, entry: number, entries: number, stage: Stage): number =>
  2 * (configuration * entries + entry) + Number(stage === "confirm");

export const configurationOfKey = (key: number, entries: number): number => Math.floor(key / (2 * entries));

/** `value` is null when the trial failed or lacks the metric. */
export type MeasurementVisitor = (
  seriesKey: number,
  position: number,
  value: number | null,
  evaluations: number | null,
  seconds: number,
) => void;

/** Visits one metric of each trial that was not pruned. SQLite calling a function is twice as fast as handing out rows. */
export function visitMeasurements(
  store: Store,
  { id, plan }: Revision,
  source: MetricSource,
  visit: MeasurementVisitor,
  only?: readonly number[],
): void {
  if ("column" in source && !NUMERIC_COLUMNS.includes(source.column)) throw new Error(`${source.column} is no metric`);
  const value =
    "column" in source
      ? source.column
      : "otherObjective" in source
        ? `other_values ->> ${source.otherObjective}`
        : (metricSlotsOf(store, plan.problem.name).get(source.metric) ??
          "(SELECT j.atom FROM json_each(metrics) AS j WHERE j.key = :metric AND typeof(j.atom) IN ('integer', 'real'))");
  const define = (body: MeasurementVisitor): unknown =>
    store.client.function("visit", { varargs: true, directOnly: true }, body as () => void);
  define(visit);
  store.client
    .prepare(`
      SELECT count(visit(2 * (configuration_id * :entries + entry) + (stage = 'confirm'), instance_position,
        iif(value IS NULL, NULL, ${value}), evaluations, seconds))
      FROM _attempts WHERE revision_id = :id AND counts AND status <> 'pruned'
        ${only ? "AND configuration_id IN (SELECT value FROM json_each(:only))" : ""}`)
    .get({ id, entries: plan.entries.length, only: JSON.stringify(only), ...source });
  // The connection would otherwise keep all that the visitor has gathered.
  define(() => {});
}

export interface TracedTrial {
  trial: number;
  position: number;
  value: number | null;
  evaluations: number | null;
  iterations: number | null;
  seconds: number;
  trace: Buffer | null;
}

export interface TrialChoice {
  stage: Stage;
  configuration: number;
  positions: readonly number[];
  limit: number;
  /** These two spare the query a pass over the whole stage. */
  entry: number;
  lastSeed?: number | undefined;
}

/** One configuration's trials on some instances, lowest seeds first. */
export function tracedTrials(store: Store, revision: number, choice: TrialChoice): TracedTrial[] {
  const { trial, instance_position: position, value, evaluations, iterations, seconds, trace } = rows;
  const isChosen = and(
    eq(rows.stage, choice.stage),
    eq(rows.configuration_id, choice.configuration),
    eq(rows.entry, choice.entry),
    ne(rows.status, "pruned"),
    choice.lastSeed === undefined ? undefined : lte(rows.seed, choice.lastSeed),
    sql`${position} IN ${sqlList(choice.positions)}`,
  );
  return store.db
    .select({ trial, position, value, evaluations, iterations, seconds, trace })
    .from(rows)
    .where(and(isResultOf(revision), isChosen))
    .orderBy(rows.seed, position)
    .limit(choice.limit)
    .all();
}

export interface BestTrial {
  trial: number;
  configuration: number;
  seconds: number;
}

/** The trial with the lowest cost on the instance at `position`. */
export function bestTrial(store: Store, revision: number, position: number, sign: number): BestTrial | undefined {
  const { trial, configuration_id: configuration, seconds, value, entry, params, seed } = rows;
  return store.db
    .select({ trial, configuration, seconds })
    .from(rows)
    .where(and(isResultOf(revision), eq(rows.instance_position, position), eq(rows.status, "ok")))
    .orderBy(sql`${value} * ${sign}`, sql`${trial} IN (SELECT attempt FROM best_solutions) DESC`, entry, params, seed)
    .limit(1)
    .get();
}

/** The distinct CPUs, or releases of sweeplab, that ran a revision's trials. */
export function hostTraits(store: Store, revision: number, trait: "cpu" | "version"): string[] {
  const distinct = (source: SQL): string[] =>
    store.db
      .all<{ text: string }>(sql`SELECT DISTINCT ${sql.identifier(trait)} AS text FROM ${source} ORDER BY 1`)
      .map(({ text }) => text);
  // When all workers are alike, no trial needs reading.
  const anywhere = distinct(sql`workers`);
  return anywhere.length <= 1 ? anywhere : distinct(sql`_attempts WHERE revision_id = ${revision} AND counts`);
}
