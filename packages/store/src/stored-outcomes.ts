import type { TrialStatus } from "@sweeplab/core";
import { metricSlotsOf } from "./metric-slots.ts";
import type { Revision } from "./revisions.ts";
import type { Store } from "./store.ts";

/** What a batch has to say about a stored trial, to run it again. */
export interface RerunnableTrial {
  /** Hashes. */
  configuration: string;
  instance: string;
  instanceName: string;
  /** JSON, as is `budget`. */
  params: string;
  budget: string;
  seed: number;
}

/** A result, with all that it takes to run its trial again and compare. */
export interface StoredOutcome extends RerunnableTrial {
  trial: number;
  entry: number;
  status: TrialStatus;
  stopped: string | null;
  /** For a trial that was pruned at a step, its value there. */
  value: number | null;
  steps: number | null;
  /** For a trial that was capped: its own cutoff. */
  cap: number | null;
  evaluations: number | null;
  iterations: number | null;
  seconds: number;
  /** The solver's own and the problem's. */
  metrics: Record<string, unknown>;
}

type Row = Omit<StoredOutcome, "metrics"> & { metrics: string | null } & Record<string, unknown>;

/** A revision's results, streamed, with each configuration's together. */
export function* outcomesOf(store: Store, { id, plan }: Revision): Generator<StoredOutcome> {
  const slots = [...metricSlotsOf(store, plan.problem.name)];
  const statement = store.client.prepare<[number], Row>(`
    SELECT trial, entry, configuration, (SELECT hash FROM instances WHERE id = instance_id) AS instance,
      instance AS instanceName, params, coalesce(budget, '{}') AS budget, seed, status, stopped, evaluations,
      CASE status WHEN 'pruned' THEN (SELECT value FROM attempt_steps WHERE attempt = trial AND step = steps)
        WHEN 'ok' THEN value END AS value, cap,
      steps,
      iterations, seconds, ${["metrics", ...slots.map(([, column]) => column)].join(", ")}
    FROM _attempts WHERE revision_id = ? AND counts`);
  for (const row of statement.iterate(id)) {
    const metrics: Record<string, unknown> = JSON.parse(row.metrics ?? "{}");
    for (const [name, column] of slots) if (row[column] !== null) metrics[name] = row[column];
    yield { ...row, metrics };
  }
}
