// What runs record about users' solvers, and the stored results that a later run probes.

import type { SolverRef } from "@sweeplab/core";
import { and, desc, eq, sql } from "drizzle-orm";
import { entryEvidence, revisionEntries, revisions, sweeps } from "./schema/index.ts";
import type { Store } from "./store.ts";
import type { RerunnableTrial } from "./stored-outcomes.ts";

export interface EntryKey {
  revision: number;
  position: number;
}

/** Times are milliseconds since the epoch. */
export interface EntryOfRevision extends EntryKey {
  sweep: string;
  solver: SolverRef;
  /** When its evidence was last saved; null if it has none. */
  recordedAt: number | null;
  lastRunAt: number | null;
}

/** Every revision's entries with that solver, in any version unless one is given. Newest first. */
export function entriesWithSolver(store: Store, name: string, version?: string): EntryOfRevision[] {
  const { revision, position, solver } = revisionEntries;
  const lastRunAt = sql<number | null>`(SELECT max(updated_at) FROM runs WHERE runs.revision = ${revisions.id})`;
  const hasVersion = version === undefined ? undefined : sql`${solver} ->> 'version' = ${version}`;
  return store.db
    .select({ revision, position, solver, sweep: sweeps.name, recordedAt: entryEvidence.recordedAt, lastRunAt })
    .from(revisionEntries)
    .innerJoin(revisions, eq(revisions.id, revision))
    .innerJoin(sweeps, eq(sweeps.id, revisions.sweepId))
    .leftJoin(entryEvidence, and(eq(entryEvidence.revision, revision), eq(entryEvidence.position, position)))
    .where(and(sql`${solver} ->> 'name' = ${name}`, hasVersion))
    .orderBy(desc(revision))
    .all();
}

export function readEvidence(store: Store, { revision, position }: EntryKey): unknown {
  const isWanted = and(eq(entryEvidence.revision, revision), eq(entryEvidence.position, position));
  return store.db.select().from(entryEvidence).where(isWanted).get()?.evidence;
}

/** Call inside a write. */
export function saveEvidence(store: Store, key: EntryKey, evidence: unknown): void {
  const set = { evidence, recordedAt: Date.now() };
  const target = [entryEvidence.revision, entryEvidence.position];
  store.db
    .insert(entryEvidence)
    .values({ ...key, ...set })
    .onConflictDoUpdate({ target, set })
    .run();
}

export interface Success extends RerunnableTrial {
  value: number;
  /** JSON. */
  metrics: string | null;
  seconds: number;
  finishedAt: number;
}

/** Each request's first seed and its last stored one. CROSS JOIN keeps the order from the few requests to the many attempts. */
const END_SEEDS = `
  FROM requests AS q
  CROSS JOIN configurations AS c ON c.id = q.configuration
  CROSS JOIN revision_instances AS ri ON ri.revision = q.revision AND ri.position BETWEEN q.first_instance AND q.last_instance
  CROSS JOIN instances AS i ON i.id = ri.instance
  CROSS JOIN attempts AS a ON a.instance = ri.instance AND a.configuration = q.configuration AND a.seed IN (q.first_seed, (
    SELECT max(seed) FROM attempts
    WHERE instance = ri.instance AND configuration = q.configuration AND seed BETWEEN q.first_seed AND q.last_seed
  ))
  WHERE q.revision = :revision AND q.entry = :position`;

/** Some successful trials of each configuration and instance that an entry asked for, streamed. */
export function successesOf(store: Store, { revision, position }: EntryKey): Iterable<Success> {
  const columns = `c.hash AS configuration, i.hash AS instance, ri.name AS instanceName, c.params,
    coalesce(c.budget, '{}') AS budget, a.seed, a.value, a.metrics, a.seconds, a.finished_at AS finishedAt`;
  const statement = store.client.prepare<EntryKey, Success>(`SELECT ${columns} ${END_SEEDS} AND a.status = 'ok'`);
  return statement.iterate({ revision, position });
}

/** When the entry last stored a trial, on that instance or with that member in its parameters' JSON; 0 for never. */
export function lastFinishedAt(store: Store, key: EntryKey, only: { instance?: string; member?: string }): number {
  const statement = store.client.prepare<object, number>(`SELECT coalesce(max(a.finished_at), 0) ${END_SEEDS}
    AND ri.name = coalesce(:instance, ri.name) AND instr(c.params, :member)`);
  return statement.pluck().get({ ...key, instance: only.instance ?? null, member: only.member ?? "{" })!;
}
