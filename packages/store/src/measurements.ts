import type { Stage } from "@sweeplab/core";
import { sql } from "drizzle-orm";
import type { Revision } from "./revisions.ts";
import { METRIC_COLUMNS } from "./schema.ts";
import type { Store } from "./store.ts";

/** The numeric columns of `results` that every problem has. */
export const EFFORT_COLUMNS = ["evaluations", "iterations", "seconds"];

const NUMERIC_COLUMNS: readonly string[] = ["value", "gap", ...EFFORT_COLUMNS, ...METRIC_COLUMNS];

export interface RevisionInstance {
  name: string;
  group: string | null;
  heldOut: number;
  tasks: number | null;
  machines: number | null;
  lowerBound: number | null;
}

/** In the order of their positions. */
export function revisionInstancesOf(store: Store, revision: number): RevisionInstance[] {
  return store.db.all<RevisionInstance>(sql`
    SELECT ri.name, ri."group", ri.held_out AS heldOut, i.tasks, i.machines, i.lower_bound AS lowerBound
    FROM revision_instances AS ri JOIN instances AS i ON i.id = ri.instance
    WHERE ri.revision = ${revision} ORDER BY ri.position`);
}

export interface RevisionConfiguration {
  entry: number;
  id: number;
  hash: string;
  /** JSON, as is `budget`. */
  params: string;
  budget: string | null;
}

/** In the order that breaks ties in the `ranking` view. */
export function revisionConfigurationsOf(store: Store, revision: number): RevisionConfiguration[] {
  return store.db.all<RevisionConfiguration>(sql`
    SELECT q.entry, c.id, c.hash, c.params, c.budget
    FROM (SELECT DISTINCT entry, configuration FROM requests WHERE revision = ${revision}) AS q
    JOIN configurations AS c ON c.id = q.configuration ORDER BY q.entry, c.params`);
}

/** A column of `results`, or a key of its `metrics`. */
export type MetricSource = { column: string } | { reported: string };

/** One number for a configuration in one entry and stage. Two entries may request the same configuration. */
export const seriesKey = (configuration: number, entry: number, entries: number, stage: Stage): number =>
  2 * (configuration * entries + entry) + Number(stage === "confirm");

/** `value` is null when the trial failed or lacks the metric. */
export type MeasurementVisitor = (
  seriesKey: number,
  position: number,
  value: number | null,
  evaluations: number | null,
  seconds: number,
) => void;

/** Visits one metric of each of a revision's trials. SQLite calling a function is twice as fast as handing out rows. */
export function visitMeasurements(
  store: Store,
  { id, plan }: Revision,
  source: MetricSource,
  visit: MeasurementVisitor,
): void {
  if ("column" in source && !NUMERIC_COLUMNS.includes(source.column)) throw new Error(`${source.column} is no metric`);
  const value =
    "column" in source
      ? source.column
      : "(SELECT j.atom FROM json_each(metrics) AS j WHERE j.key = :reported AND typeof(j.atom) IN ('integer', 'real'))";
  const define = (body: MeasurementVisitor): unknown =>
    store.client.function("visit", { varargs: true, directOnly: true }, body as () => void);
  define(visit);
  store.client
    .prepare(`
      SELECT count(visit(2 * (configuration_id * :entries + entry) + (stage = 'confirm'), position,
        iif(status = 'ok', ${value}, NULL), evaluations, seconds))
      FROM _attempts WHERE revision_id = :id AND counts`)
    .get({ id, entries: plan.entries.length, ...source });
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
}

/** One configuration's trials on some instances, lowest seeds first. */
export function tracedTrials(store: Store, revision: number, choice: TrialChoice): TracedTrial[] {
  return store.db.all<TracedTrial>(sql`
    SELECT trial, position, value, evaluations, iterations, seconds, trace FROM _attempts
    WHERE revision_id = ${revision} AND counts AND stage = ${choice.stage} AND configuration_id = ${choice.configuration}
      AND position IN (SELECT value FROM json_each(${JSON.stringify(choice.positions)}))
    ORDER BY seed, position LIMIT ${choice.limit}`);
}

export interface BestTrial {
  trial: number;
  configuration: number;
  seconds: number;
}

/** The trial with the lowest cost on the instance at `position`. */
export function bestTrial(store: Store, revision: number, position: number, sign: number): BestTrial | undefined {
  return store.db.get<BestTrial | undefined>(sql`
    SELECT trial, configuration_id AS configuration, seconds FROM _attempts
    WHERE revision_id = ${revision} AND counts AND position = ${position} AND status = 'ok'
    ORDER BY value * ${sign}, trial IN (SELECT attempt FROM best_solutions) DESC, entry, params, seed LIMIT 1`);
}

/** The distinct CPUs, or releases of sweeplab, that ran a revision's trials. */
export function hostTraits(store: Store, revision: number, trait: "cpu" | "version"): string[] {
  const distinct = (source: ReturnType<typeof sql>): string[] =>
    store.db
      .all<{ text: string }>(sql`SELECT DISTINCT ${sql.identifier(trait)} AS text FROM ${source} ORDER BY 1`)
      .map(({ text }) => text);
  // When all workers are alike, no trial needs reading.
  const anywhere = distinct(sql`workers`);
  return anywhere.length <= 1 ? anywhere : distinct(sql`_attempts WHERE revision_id = ${revision} AND counts`);
}
