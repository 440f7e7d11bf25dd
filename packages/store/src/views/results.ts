import type { Direction, Stage, TrialStatus } from "@sweeplab/core";
import { type SQL, sql } from "drizzle-orm";
import { blob, integer, real, text } from "drizzle-orm/sqlite-core";
import { SLOT_COLUMNS, type SlotColumn } from "../schema/index.ts";
import { COUNTS, ERROR, inTime, SECONDS, STATUS, STEPS, VALUE } from "./counting.ts";
import { defineView, passedOn } from "./define.ts";
import { IS_REQUESTED } from "./joins.ts";
import { featureColumns, metricColumns } from "./projections.ts";

export const revisionsView = defineView(
  "_revisions",
  {
    id: [integer().notNull(), "r.id"],
    sweep: [text().notNull(), "s.name"],
    number: [integer().notNull(), "r.number"],
    latest: [integer().notNull(), "r.number = (SELECT max(number) FROM revisions WHERE sweep = s.id)"],
    objective: [text().notNull(), "r.objective"],
    direction: [text().$type<Direction>().notNull(), "r.direction"],
    objectives: [text(), "r.objectives"],
    aggregate: [text(), "r.aggregate"],
    bounded_metric: [text(), "r.bounded_metric"],
    timeout: [real(), "r.timeout"],
    cutoff: [real(), "r.cutoff"],
    penalty: [real(), "r.penalty"],
    began_after: [integer().notNull(), "r.began_after"],
    closed_after: [integer(), "r.closed_after"],
    retries: [integer().notNull(), "r.retries"],
    version: [text().notNull(), "r.version"],
  },
  "FROM sweep_names AS s JOIN revisions AS r ON r.sweep = s.id",
);

/** Of a configuration `c` in the entry `e`. */
export const configurationColumns = {
  configuration: [text().notNull(), "c.hash"],
  solver: [text().notNull(), "e.name"],
  params: [text().notNull(), "c.params"],
  budget: [text(), "c.budget"],
} as const;

/** Of an instance `i`, which its revision lists as `ri`. */
export const instanceColumns = {
  instance: [text().notNull(), "ri.name"],
  group: [text(), 'ri."group"'],
  held_out: [integer().notNull(), "ri.held_out"],
  ...featureColumns,
} as const;

export const gapOf = (value: string): string =>
  `CASE WHEN ${value} = i.lower_bound THEN 0.0 ELSE ${value} / i.lower_bound - 1 END`;

const BOUNDED_VALUE = `coalesce(${inTime("slot_0")}, json_extract(${inTime("metrics")}, '$."' || r.bounded_metric || '"'))`;

/** Those of `results` that only the scheduling problem fills. */
export const SCHEDULING_COLUMNS = [...Object.keys({ ...featureColumns, ...metricColumns }), "lower_bound", "gap"];

const trialColumns = {
  trial: [integer().notNull(), "a.id"],
  sweep: [text().notNull(), "r.sweep"],
  stage: [text().$type<Stage>().notNull(), "q.stage"],
  ...configurationColumns,
  ...instanceColumns,
  seed: [integer().notNull(), "a.seed"],
  status: [text().$type<TrialStatus>().notNull(), STATUS],
  stopped: [text(), inTime("stopped")],
  value: [real(), VALUE],
  ...metricColumns,
  lower_bound: [real(), "i.lower_bound"],
  gap: [real(), `CASE WHEN i.lower_bound IS NOT NULL THEN ${gapOf(BOUNDED_VALUE)} END`],
  metrics: [text(), inTime("metrics")],
  evaluations: [integer(), inTime("evaluations")],
  iterations: [integer(), inTime("iterations")],
  seconds: [real().notNull(), SECONDS],
  worker: [text(), "w.name"],
  error: [text(), ERROR],
} as const;

const originColumns = {
  revision: [integer().notNull(), "r.number"],
  version: [text().notNull(), "coalesce(w.version, r.version)"],
  finished_at: [text().notNull(), "strftime('%Y-%m-%dT%H:%M:%fZ', a.finished_at / 1000.0, 'unixepoch')"],
} as const;

/** New columns go last in every public view, for programs that read them by their place. */
const lastColumns = {
  position: [integer(), "q.position"],
  steps: [integer(), STEPS],
  features: [text(), "i.features"],
} as const;

const slotColumns = Object.fromEntries(SLOT_COLUMNS.map((name) => [name, [real(), inTime(name)] as const])) as Record<
  SlotColumn,
  readonly [ReturnType<typeof real>, string]
>;

/** Every attempt at a trial that a revision requested, as that revision sees it. */
export const attemptsView = defineView(
  "_attempts",
  {
    ...trialColumns,
    ...originColumns,
    ...lastColumns,
    ...slotColumns,
    counts: [integer().notNull(), COUNTS],
    revision_id: [integer().notNull(), "r.id"],
    latest: [integer().notNull(), "r.latest"],
    entry: [integer().notNull(), "q.entry"],
    configuration_id: [integer().notNull(), "c.id"],
    instance_id: [integer().notNull(), "i.id"],
    instance_position: [integer().notNull(), "ri.position"],
    other_values: [text(), inTime("other_values")],
    cap: [real(), "q.cut_cap"],
    cpu: [text(), "w.cpu"],
    trace: [blob({ mode: "buffer" }), inTime("trace")],
  },
  `FROM _revisions AS r
  CROSS JOIN requests AS q ON q.revision = r.id
  CROSS JOIN revision_entries AS e ON e.revision = r.id AND e.position = q.entry
  CROSS JOIN configurations AS c ON c.id = q.configuration
  CROSS JOIN revision_instances AS ri ON ri.revision = r.id AND ri.position BETWEEN q.first_instance AND q.last_instance
  CROSS JOIN instances AS i ON i.id = ri.instance
  CROSS JOIN attempts AS a ON ${IS_REQUESTED}
  LEFT JOIN workers AS w ON w.id = a.worker`,
);

/** The rows of `_attempts` that are one revision's results. */
export const isResultOf = (revision: number): SQL =>
  sql`${attemptsView.revision_id} = ${revision} AND ${attemptsView.counts}`;

export const resultsView = defineView(
  "results",
  passedOn({ ...trialColumns, ...lastColumns }),
  "FROM _attempts WHERE latest AND counts",
);

export const historyView = defineView(
  "history",
  passedOn({ ...trialColumns, ...originColumns, ...lastColumns }),
  "FROM _attempts",
);
