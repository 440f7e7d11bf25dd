// The steps of stored trials, for reports and exports.
import type { TrialStatus } from "@sweeplab/core";
import { sql } from "drizzle-orm";
import { streamed } from "./exports.ts";
import type { Rows } from "./query.ts";
import { filteredResults, type ResultFilter } from "./result-filters.ts";
import type { Store } from "./store.ts";
import { STEP_VALUE } from "./views/steps.ts";

export interface SteppedTrial {
  trial: number;
  entry: number;
  configuration: number;
  /** JSON. */
  budget: string | null;
  /** Its position in the revision. */
  instance: number;
  /** Its place in a sampled search. */
  position: number | null;
  status: TrialStatus;
  /** The last step that counts. Another sweep may have let the same attempt run further. */
  steps: number;
  value: number | null;
}

/** The trials of a revision's search that reported steps, in the order of the search. */
export function steppedTrialsOf(store: Store, revision: number): SteppedTrial[] {
  // Most databases have no steps, and are spared a pass over their trials.
  if (!store.db.get(sql`SELECT 1 FROM attempt_steps`)) return [];
  return store.db.all<SteppedTrial>(sql`
    SELECT trial, entry, configuration_id AS configuration, budget, instance_position AS instance, position, status, steps, value
    FROM _attempts WHERE revision_id = ${revision} AND counts AND stage = 'search' AND steps IS NOT NULL
    ORDER BY position, trial`);
}

/** Reads the objective's values at a trial's steps. One that has diverged is `DIVERGED`. */
export class CurveReader {
  private readonly upTo;
  private readonly latest;

  constructor({ client }: Store) {
    const points =
      "SELECT step, value FROM attempt_steps WHERE attempt = ? AND step <= ? AND value IS NOT NULL ORDER BY step";
    this.upTo = client.prepare<[number, number], [step: number, value: number]>(points).raw();
    this.latest = client.prepare<[number, number], { step: number; value: number }>(`${points} DESC LIMIT 1`);
  }

  curve({ trial, steps }: SteppedTrial): [step: number, value: number][] {
    return this.upTo.all(trial, steps);
  }

  /** The last value up to `step`. */
  at({ trial }: Pick<SteppedTrial, "trial">, step: number): { step: number; value: number } | undefined {
    return this.latest.get(trial, step);
  }
}

const WITH_STEPS = "AS r CROSS JOIN attempt_steps AS s ON s.attempt = r.trial AND s.step <= r.steps";

/**
 * A row per step of a revision's results, streamed. `columns` are those of `results`. The status is named
 * `trial_status`, since `compare` takes rows with a column `status` for trials.
 */
export function stepRowsOf(store: Store, revision: number, columns: string[], filter: ResultFilter = {}): Rows {
  const selected = `${columns.map((column) => `r."${column}"`).join(", ")}, r.status, s.step, s.seconds, ${STEP_VALUE}, s.metrics`;
  const results = sql`(SELECT * FROM ${filteredResults(revision, filter)})`;
  const rows = streamed(store, sql`SELECT ${sql.raw(selected)} FROM ${results} ${sql.raw(WITH_STEPS)}`);
  return { columns: [...columns, "trial_status", "step", "seconds", "value", "metrics"], rows };
}

/** The names of all the metrics in those rows, sorted. */
export function stepMetricsOf(store: Store, revision: number): string[] {
  const query = `SELECT DISTINCT j.key FROM _attempts ${WITH_STEPS} CROSS JOIN json_each(s.metrics) AS j
    WHERE revision_id = ? AND counts ORDER BY 1`;
  return store.client.prepare<[number], string>(query).pluck().all(revision);
}
