import {
  type Attempt,
  costOf,
  type Direction,
  type NamedObjective,
  type Receipt,
  type WorkerInfo,
} from "@sweeplab/core";
import { and, eq, sql } from "drizzle-orm";
import { HotStatement } from "./hot-statement.ts";
import { findInstanceId } from "./instances.ts";
import { Arrivals } from "./large-files/arrivals.ts";
import { attachFiles } from "./large-files/attempt-files.ts";
import { LogWriter } from "./logs.ts";
import { metricSlotsOf } from "./metric-slots.ts";
import { placeholders } from "./placeholders.ts";
import { ResultReader } from "./result-reader.ts";
import { revisionById } from "./revisions.ts";
import { ROWS_AT_ONCE, RowInserter } from "./row-inserter.ts";
import { attemptSteps, attempts, bestSolutions, runs, SLOT_COLUMNS, type SlotColumn, workers } from "./schema/index.ts";
import type { Store } from "./store.ts";
import { encodeTrace } from "./traces.ts";
import { IS_AT_TRIAL, type TrialIds } from "./trial-ids.ts";

/** Results that do not belong in this database. None of them was stored. */
export class ForeignResults extends Error {}

interface RunFacts {
  id: number;
  revision: number;
  direction: Direction;
  others: NamedObjective[] | undefined;
  timeout: number | null;
  beganAfter: number;
  slots: Map<string, SlotColumn>;
  results: ResultReader;
  arrivals: Arrivals;
}

type Row = Record<string, unknown> & TrialIds;

const ATTEMPT_COLUMNS = [
  ...(["instance", "configuration", "seed", "status", "value", "timeLimit", "stopped", "evaluations"] as const),
  ...(["iterations", "seconds", "worker", "run", "finishedAt", "metrics", "error", "trace", "solution"] as const),
  ...(["isRepeat", "steps", "otherValues"] as const),
  ...SLOT_COLUMNS,
];

/** The one way that results enter the database, from a worker or from the coordinator. Repeats change nothing. */
export class ResultWriter {
  private readonly instanceIds = new Map<string, number>();
  /** By run id. Besides its own run's receipts, a writer may get those that the run before left in the queue. */
  private readonly runFacts = new Map<number, RunFacts>();
  private readonly fingerprint: string;
  private readonly findRun;
  private readonly findWorker;
  private readonly findConfigurations;
  private readonly findOwnAttempt;
  private readonly insertAttempt;
  private readonly insertStep;
  private readonly supersede;
  private readonly offerSolution;
  private readonly logs: LogWriter;
  private readonly bulk: RowInserter;

  constructor(private readonly store: Store) {
    const { db } = store;
    this.logs = new LogWriter(store);
    this.fingerprint = store.identity.fingerprint;
    this.findRun = db
      .select({ id: runs.id, revision: runs.revision })
      .from(runs)
      .where(eq(runs.token, sql.placeholder("token")))
      .prepare();
    this.findWorker = db
      .select({ id: workers.id })
      .from(workers)
      .where(eq(workers.name, sql.placeholder("name")))
      .prepare();
    this.findConfigurations = new HotStatement(
      store,
      sql`SELECT json_group_array(c.id ORDER BY listed.key) FROM json_each(${sql.placeholder("hashes")}) AS listed
        LEFT JOIN configurations AS c ON c.hash = listed.value`,
    );
    this.bulk = new RowInserter(store, attempts);
    const row = placeholders(ATTEMPT_COLUMNS);
    const insert = db.insert(attempts).values({ ...row, superseded: sql`0` });
    this.insertAttempt = new HotStatement(store, insert.onConflictDoNothing());
    const step = placeholders(["attempt", "step", "value", "metrics", "seconds"]);
    this.insertStep = new HotStatement(store, db.insert(attemptSteps).values(step));
    const { id, run, status, steps, metrics, timeLimit } = attempts;
    const endedAlike = sql`${status} = ${row.status} AND ${steps} IS ${row.steps} AND ${metrics} IS ${row.metrics}
      AND ${timeLimit} IS ${row.timeLimit}`;
    this.findOwnAttempt = db
      .select({ id })
      .from(attempts)
      .where(
        and(
          IS_AT_TRIAL,
          sql`iif(${status} = 'pruned', ${id} > ${sql.placeholder("beganAfter")} AND ${endedAlike}, ${run} = ${row.run})`,
        ),
      )
      .prepare();
    this.supersede = db
      .update(attempts)
      .set({ superseded: sql`id` })
      .where(and(IS_AT_TRIAL, sql`superseded = 0`))
      .prepare();
    this.offerSolution = db
      .insert(bestSolutions)
      .values(placeholders(["revision", "instance", "attempt", "cost", "solution"]))
      .onConflictDoUpdate({
        target: [bestSolutions.revision, bestSolutions.instance],
        set: { attempt: sql`excluded.attempt`, cost: sql`excluded.cost`, solution: sql`excluded.solution` },
        setWhere: sql`excluded.cost < cost`,
      })
      .prepare();
  }

  /** Call inside a write. Throws `ForeignResults` before storing anything, unless every hash is known here. */
  add({ run: token, worker, attempts: made }: Receipt): void {
    if (made.length === 0) return;
    if (worker.fingerprint !== this.fingerprint) throw new ForeignResults("its floating-point behaviour differs");
    const run = this.factsOf(known(this.findRun.get({ token })));
    const configurationIds = this.configurationIdsOf(made);
    for (const { instance } of made) {
      if (!this.instanceIds.has(instance)) this.instanceIds.set(instance, known(findInstanceId(this.store, instance)));
    }
    const workerId = this.workerId(worker);
    const finishedAt = Date.now();
    for (let start = 0; start < made.length; start += ROWS_AT_ONCE) {
      const some = made.slice(start, start + ROWS_AT_ONCE);
      const rows = some.map((one) =>
        this.rowOf(one, configurationIds.get(one.configuration)!, run, workerId, finishedAt),
      );
      // If any trial has an attempt already, each is looked at by itself. Those just inserted are then found, and skipped.
      if (some.length === ROWS_AT_ONCE && some.every(isOneRow) && this.bulk.insert(rows)) continue;
      for (const [index, attempt] of some.entries()) this.addAttempt(attempt, rows[index]!, run);
    }
  }

  private configurationIdsOf(made: readonly Attempt[]): Map<string, number> {
    const hashes = [...new Set(made.map(({ configuration }) => configuration))];
    const [found] = this.findConfigurations.rows({ hashes: JSON.stringify(hashes) })[0]!;
    const ids = JSON.parse(found as string) as (number | null)[];
    return new Map(hashes.map((hash, index) => [hash, known(ids[index] ?? undefined)]));
  }

  private rowOf(attempt: Attempt, configuration: number, run: RunFacts, worker: number, finishedAt: number): Row {
    const instance = this.instanceIds.get(attempt.instance)!;
    const row: Row = {
      instance,
      configuration,
      seed: attempt.seed,
      status: attempt.status,
      value: attempt.value,
      timeLimit: attempt.status === "timeout" ? run.timeout : attempt.atLeast,
      stopped: attempt.stopped,
      evaluations: attempt.evaluations,
      iterations: attempt.iterations,
      seconds: attempt.seconds,
      worker,
      run: run.id,
      finishedAt,
      metrics: attempt.reported,
      error: attempt.error,
      trace: encodeTrace(attempt),
      solution: attempt.solution,
      steps: attempt.stoppedAt ?? attempt.steps?.at(-1)?.[0],
    };
    if (attempt.metrics) placeMetrics(row, attempt.metrics, run.slots);
    if (run.others && attempt.status === "ok") row.otherValues = valuesOf(attempt, run.others);
    return row;
  }

  private addAttempt(attempt: Attempt, row: Row, run: RunFacts): void {
    const id = this.insert(row, run);
    if (id !== undefined && attempt.log) this.logs.add(id, attempt.log);
    if (attempt.files || attempt.sought) this.addFiles(attempt, id, row, run);
    if (id === undefined) return;
    for (const [step, value, seconds, metrics] of attempt.steps ?? []) {
      this.insertStep.run({ attempt: id, step, value, seconds, metrics });
    }
    if (attempt.record === undefined) return;
    const cost = costOf(attempt.value ?? null, run.direction);
    this.offerSolution.run({
      revision: run.revision,
      instance: row.instance,
      attempt: id,
      cost,
      solution: attempt.record,
    });
  }

  /**
   * Gives the new attempt's id. A further attempt at a trial is stored only while the revision lacks a result for it:
   * once for each run, or if it was pruned, once for each point where it stopped.
   */
  private insert(row: Row, { results, beganAfter }: RunFacts): number | bigint | undefined {
    const inserted = this.insertAttempt.run(row);
    if (inserted.changes > 0) return inserted.lastInsertRowid;
    if (results.ofTrial(row.configuration, row.instance, row.seed) || this.findOwnAttempt.get({ ...row, beganAfter }))
      return undefined;
    this.supersede.run(row);
    return this.insertAttempt.run({ ...row, isRepeat: 1 }).lastInsertRowid;
  }

  /** A trial that has its result already may have been run again for the files that its sweep keeps. */
  private addFiles(attempt: Attempt, id: number | bigint | undefined, row: Row, run: RunFacts): void {
    if (id !== undefined) return void attachFiles(this.store, run.arrivals, Number(id), attempt);
    const stored = attempt.sought && run.results.ofTrial(row.configuration, row.instance, row.seed);
    if (stored?.status === "ok") attachFiles(this.store, run.arrivals, stored.attempt, attempt, true);
  }

  private factsOf({ id, revision: revisionId }: Pick<RunFacts, "id" | "revision">): RunFacts {
    if (!this.runFacts.has(id)) {
      const revision = revisionById(this.store, revisionId);
      const { direction, timeout, beganAfter, plan } = revision;
      const [slots, results] = [metricSlotsOf(this.store, plan.problem.name), new ResultReader(this.store, revision)];
      const arrivals = new Arrivals(this.store, revision.sweepId!);
      const { others } = plan.objective;
      this.runFacts.set(id, {
        id,
        revision: revisionId,
        direction,
        others,
        timeout,
        beganAfter,
        slots,
        results,
        arrivals,
      });
    }
    return this.runFacts.get(id)!;
  }

  private workerId(worker: WorkerInfo): number {
    return (this.findWorker.get(worker) ?? this.store.db.insert(workers).values(worker).returning().get()).id;
  }
}

/** Whether it has nothing to store in other tables. */
const isOneRow = ({ log, files, sought, steps, record }: Attempt): boolean =>
  (log ?? files ?? sought ?? steps ?? record) === undefined;

/** The harness scored these, so they win over a solver's own of the same name. */
function placeMetrics(row: Row, metrics: Record<string, number>, slots: Map<string, SlotColumn>): void {
  let json: Record<string, unknown> | undefined;
  for (const name in metrics) {
    const slot = slots.get(name);
    if (slot) row[slot] = metrics[name];
    else {
      json ??= JSON.parse((row.metrics as string | undefined) ?? "{}") as Record<string, unknown>;
      json[name] = metrics[name];
    }
  }
  if (json) row.metrics = JSON.stringify(json);
}

function valuesOf({ reported, metrics }: Attempt, objectives: NamedObjective[]): string {
  const all: Record<string, unknown> = { ...JSON.parse(reported ?? "{}"), ...metrics };
  return JSON.stringify(objectives.map(({ name }) => all[name]));
}

function known<T>(found: T | undefined): T {
  if (found === undefined) throw new ForeignResults("they name a run, configuration or instance that is not here");
  return found;
}
