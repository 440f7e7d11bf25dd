import { costOf, type Direction, type Receipt, type Result, type WorkerInfo } from "@sweeplab/core";
import { and, eq, sql } from "drizzle-orm";
import { HotStatement } from "./hot-statement.ts";
import { findInstanceId } from "./instances.ts";
import { placeholders } from "./placeholders.ts";
import { prepareConfigurationLookup } from "./requests.ts";
import { attempts, bestSolutions, METRIC_COLUMNS, revisions, runs, workers } from "./schema.ts";
import type { Store } from "./store.ts";

/** Results that do not belong in this database. None of them was stored. */
export class ForeignResults extends Error {}

interface RunFacts {
  id: number;
  revision: number;
  direction: Direction;
  timeout: number | null;
}

const ATTEMPT_COLUMNS = [
  ...(["instance", "configuration", "seed", "status", "value", "timeLimit", "stopped", "evaluations"] as const),
  ...(["iterations", "seconds", "worker", "run", "finishedAt", "reported", "error", "trace", "solution"] as const),
  ...METRIC_COLUMNS,
];

/** The one way that results enter the database, from a worker or from the coordinator. Repeats change nothing. */
export class ResultWriter {
  private readonly instanceIds = new Map<string, number>();
  private readonly fingerprint: string;
  private readonly findRun;
  private readonly findWorker;
  private readonly findConfiguration;
  private readonly insertAttempt;
  private readonly supersede;
  private readonly offerSolution;

  constructor(private readonly store: Store) {
    const { db } = store;
    this.fingerprint = store.identity.fingerprint;
    this.findRun = db
      .select({ id: runs.id, revision: runs.revision, direction: revisions.direction, timeout: revisions.timeout })
      .from(runs)
      .innerJoin(revisions, eq(revisions.id, runs.revision))
      .where(eq(runs.token, sql.placeholder("token")))
      .prepare();
    this.findWorker = db
      .select({ id: workers.id })
      .from(workers)
      .where(eq(workers.name, sql.placeholder("name")))
      .prepare();
    this.findConfiguration = prepareConfigurationLookup(store);
    const row = placeholders(ATTEMPT_COLUMNS);
    const insert = db.insert(attempts).values({ ...row, superseded: sql`0` });
    this.insertAttempt = new HotStatement(store, insert.onConflictDoNothing());
    // `ok` is final. A run attempts a trial once, so its second failure there is a repeated delivery.
    this.supersede = db
      .update(attempts)
      .set({ superseded: sql`id` })
      .where(
        and(
          eq(attempts.instance, row.instance),
          eq(attempts.configuration, row.configuration),
          eq(attempts.seed, row.seed),
          sql`superseded = 0 AND status <> 'ok' AND (run <> ${row.run} OR ${row.status} = 'ok')`,
        ),
      )
      .returning({ timeLimit: attempts.timeLimit })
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
  add({ run: token, worker, results }: Receipt): void {
    if (results.length === 0) return;
    if (worker.fingerprint !== this.fingerprint) throw new ForeignResults("its floating-point behaviour differs");
    const run = known(this.findRun.get({ token }));
    const configurationIds = new Map<string, number>();
    for (const { configuration: hash, instance } of results) {
      if (!configurationIds.has(hash)) configurationIds.set(hash, known(this.findConfiguration.number({ hash })));
      if (!this.instanceIds.has(instance)) this.instanceIds.set(instance, known(findInstanceId(this.store, instance)));
    }
    const workerId = this.workerId(worker);
    const finishedAt = Date.now();
    for (const result of results) {
      this.addResult(result, configurationIds.get(result.configuration)!, run, workerId, finishedAt);
    }
  }

  private addResult(result: Result, configuration: number, run: RunFacts, worker: number, finishedAt: number): void {
    const instance = this.instanceIds.get(result.instance)!;
    const row: Record<string, unknown> = {
      instance,
      configuration,
      seed: result.seed,
      status: result.status,
      value: result.value,
      timeLimit: result.status === "timeout" ? run.timeout : null,
      stopped: result.stopped,
      evaluations: result.evaluations,
      iterations: result.iterations,
      seconds: result.seconds,
      worker,
      run: run.id,
      finishedAt,
      reported: result.reported,
      error: result.error,
      trace: result.trace && Buffer.from(Float64Array.from(result.trace).buffer),
      solution: result.solution,
    };
    for (const metric of METRIC_COLUMNS) row[metric] = result.metrics?.[metric];

    let inserted = this.insertAttempt.run(row);
    const [earlier] = inserted.changes === 0 ? this.supersede.all(row) : [];
    if (earlier) {
      // Timing out under a short limit does not unsay timing out under a longer one, which another sweep relies on.
      if (result.status === "timeout") row.timeLimit = Math.max(run.timeout ?? 0, earlier.timeLimit ?? 0);
      inserted = this.insertAttempt.run(row);
    }
    if (inserted.changes === 0 || result.record === undefined) return;
    const cost = costOf(result.value ?? null, run.direction);
    const attempt = inserted.lastInsertRowid;
    this.offerSolution.run({ revision: run.revision, instance, attempt, cost, solution: result.record });
  }

  private workerId(worker: WorkerInfo): number {
    return (this.findWorker.get(worker) ?? this.store.db.insert(workers).values(worker).returning().get()).id;
  }
}

function known<T>(found: T | undefined): T {
  if (found === undefined) throw new ForeignResults("they name a run, configuration or instance that is not here");
  return found;
}
