import { type Budget, InputError, type Params, paramsFromJson, type TrialStatus } from "@sweeplab/core";
import { sql } from "drizzle-orm";
import type { Store } from "./store.ts";
import { ERROR, STATUS, VALUE } from "./views/counting.ts";

/** One stored trial, with all that it takes to run it again. */
export interface StoredTrial {
  trial: number;
  /** A revision that requested it, and the position of its solver entry in that plan. */
  revision: number;
  entry: number;
  solver: string;
  configuration: string;
  params: Params;
  budget: Budget;
  instance: string;
  instanceHash: string;
  seed: number;
  status: TrialStatus;
  value: number | null;
  error: string | null;
  /** The sweeplab release that ran it. */
  version: string;
  /** JSON, when it was kept. */
  solution: string | null;
}

/** As seen by the latest revision in which it is `ok`, or else by the latest that requested it. */
export function findTrial(store: Store, trial: number): StoredTrial {
  const row = store.db.get<
    (Omit<StoredTrial, "params" | "budget"> & Record<"params" | "budget", string>) | undefined
  >(sql`
    SELECT a.id AS trial, q.revision, q.entry, e.name AS solver, c.hash AS configuration, c.params,
      coalesce(c.budget, '{}') AS budget, ri.name AS instance, i.hash AS instanceHash, a.seed,
      ${sql.raw(`${STATUS} AS status, ${VALUE} AS value, ${ERROR} AS error`)}, w.version,
      coalesce(a.solution, (SELECT solution FROM best_solutions WHERE attempt = a.id)) AS solution
    FROM attempts AS a
    JOIN configurations AS c ON c.id = a.configuration
    JOIN instances AS i ON i.id = a.instance
    JOIN workers AS w ON w.id = a.worker
    JOIN requests AS q ON q.configuration = a.configuration AND a.seed BETWEEN q.first_seed AND q.last_seed
    JOIN revisions AS r ON r.id = q.revision AND r.sweep IS NOT NULL
    JOIN revision_entries AS e ON e.revision = q.revision AND e.position = q.entry
    JOIN revision_instances AS ri ON ri.revision = q.revision AND ri.instance = a.instance
      AND ri.position BETWEEN q.first_instance AND q.last_instance
    WHERE a.id = ${trial} ORDER BY ${sql.raw(STATUS)} = 'ok' DESC, q.revision DESC LIMIT 1`);
  if (!row)
    throw new InputError(`${store.path} has no trial ${trial}; the results view lists them in its trial column`);
  return { ...row, params: paramsFromJson(row.params), budget: JSON.parse(row.budget) as Budget };
}

/** What it takes to get a successful trial's solution back. */
export type Replayable = Pick<
  StoredTrial,
  "trial" | "entry" | "params" | "budget" | "instanceHash" | "seed" | "value" | "version" | "solution"
>;

type ReplayableRow = [
  trial: number,
  entry: number,
  params: string,
  budget: string,
  instanceHash: string,
  seed: number,
  value: number,
  version: string,
  solution: string | null,
  seconds: number,
];

/** A revision's successful trials, streamed, each with its solver time and `columns` of `results`. */
export function* successfulTrialsOf(
  store: Store,
  revision: number,
  columns: string[],
): Generator<{ trial: Replayable; seconds: number; cells: unknown[] }> {
  const statement = store.client.prepare<[number], [...ReplayableRow, ...unknown[]]>(`
    SELECT trial, entry, params, coalesce(budget, '{}'), (SELECT hash FROM instances WHERE id = instance_id), seed,
      value, version,
      coalesce((SELECT solution FROM attempts WHERE id = trial), (SELECT solution FROM best_solutions AS b
        WHERE b.revision = revision_id AND b.instance = instance_id AND b.attempt = trial)),
      seconds, ${columns.map((column) => `"${column}"`).join(", ")}
    FROM _attempts WHERE revision_id = ? AND counts AND status = 'ok'`);
  for (const row of statement.raw().iterate(revision)) {
    const [trial, entry, params, budget, instanceHash, seed, value, version, solution, seconds, ...cells] = row;
    const parsed = { params: paramsFromJson(params), budget: JSON.parse(budget) as Budget };
    yield { trial: { trial, entry, ...parsed, instanceHash, seed, value, version, solution }, seconds, cells };
  }
}
