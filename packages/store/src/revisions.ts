import { describeObjective, hashData, InputError, objectivesOf, type Plan, suggest, VERSION } from "@sweeplab/core";
import { and, desc, eq, getTableColumns, type SQL, sql } from "drizzle-orm";
import { findInstanceId } from "./instances.ts";
import { placeholders } from "./placeholders.ts";
import { newestAttempt } from "./result-reader.ts";
import { revisionEntries, revisionInstances, revisions, sweeps } from "./schema/index.ts";
import type { Store } from "./store.ts";

export type Revision = typeof revisions.$inferSelect & { sweep: string };

/** A revision without its plan and definition, which can take megabytes. */
export type RevisionHead = Pick<
  Revision,
  "id" | "sweep" | "sweepId" | "number" | "objective" | "direction" | "objectives" | "planned" | "createdAt"
>;

/** The latest revision of one sweep, or of every sweep, newest first. */
export function latestHeads(store: Store, name?: string): RevisionHead[] {
  const { id, sweepId, number, objective, direction, objectives, planned, createdAt } = revisions;
  const isLatest = sql`number = (SELECT max(number) FROM revisions AS later WHERE later.sweep = revisions.sweep)`;
  return store.db
    .select({ id, sweep: sweeps.name, sweepId, number, objective, direction, objectives, planned, createdAt })
    .from(revisions)
    .innerJoin(sweeps, eq(sweeps.id, revisions.sweepId))
    .where(and(isLatest, name === undefined ? undefined : eq(sweeps.name, name)))
    .orderBy(desc(id))
    .all();
}

function newestWhere(store: Store, condition: SQL | undefined): Revision | undefined {
  return store.db
    .select({ ...getTableColumns(revisions), sweep: sweeps.name })
    .from(revisions)
    .innerJoin(sweeps, eq(sweeps.id, revisions.sweepId))
    .where(condition)
    .orderBy(desc(revisions.number))
    .get();
}

export function latestRevision(store: Store, sweep: string): Revision | undefined {
  return newestWhere(store, eq(sweeps.name, sweep));
}

export function numberedRevision(store: Store, sweep: string, number: number): Revision | undefined {
  return newestWhere(store, and(eq(sweeps.name, sweep), eq(revisions.number, number)));
}

export function revisionById(store: Store, id: number): Revision {
  return newestWhere(store, eq(revisions.id, id))!;
}

/** In the order of their first run. */
export function sweepNames(store: Store): string[] {
  const rows = store.db.select().from(sweeps).orderBy(sweeps.id).all();
  return rows.map(({ name }) => name);
}

export const hasPlan = (revision: Revision, plan: Plan): boolean => hashData(revision.plan) === hashData(plan);

/** The revision that NAME or NAME@REVISION means, or an input error. */
export function findRevision(store: Store, reference: string): Revision {
  const [, sweep = reference, number] = /^(.*)@(\d+)$/.exec(reference) ?? [];
  const latest = latestRevision(store, sweep);
  if (!latest) throw new InputError(`${store.path} has no sweep "${sweep}"; ${suggest(sweep, sweepNames(store))}`);
  if (number === undefined) return latest;
  const revision = numberedRevision(store, sweep, Number(number));
  if (!revision) throw new InputError(`"${sweep}" has no revision ${number}; its revisions are 1 to ${latest.number}`);
  return revision;
}

export type NewRevision = Pick<Revision, "sweep" | "definition" | "plan" | "boundedMetric" | "retries"> &
  Partial<Pick<Revision, "declared">>;

/** Call inside a write, with the plan's instances saved. */
export function addRevision(store: Store, next: NewRevision, beganAfter: number = newestAttempt(store)): Revision {
  const { sweep, definition, plan, boundedMetric, retries } = next;
  const latest = latestRevision(store, sweep);
  // The trials that it left unfinished now run for its successor, and must not change what it has reported.
  if (latest?.confirmedEarly) {
    store.db.update(revisions).set({ closedAfter: beganAfter }).where(eq(revisions.id, latest.id)).run();
  }
  const revision = store.db
    .insert(revisions)
    .values({
      sweepId: latest?.sweepId ?? store.db.insert(sweeps).values({ name: sweep }).returning().get().id,
      number: (latest?.number ?? 0) + 1,
      objective: describeObjective(plan.objective),
      direction: plan.objective.direction,
      objectives: plan.objective.others && objectivesOf(plan.objective),
      aggregate: plan.aggregate,
      declared: next.declared,
      boundedMetric,
      ...limitsOf(plan),
      beganAfter,
      retries,
      confirmedEarly: false,
      planned: 0,
      version: VERSION,
      createdAt: Date.now(),
      definition,
      plan,
    })
    .returning()
    .get();
  for (const [position, { name, solver }] of plan.entries.entries()) {
    store.db.insert(revisionEntries).values({ revision: revision.id, position, name, solver }).run();
  }
  const addInstance = store.db
    .insert(revisionInstances)
    .values({ revision: revision.id, ...placeholders(["position", "instance", "name", "group", "heldOut"]) })
    .prepare();
  for (const [position, { hash, name, group, heldOut }] of plan.instances.entries()) {
    addInstance.run({ position, instance: findInstanceId(store, hash), name, group, heldOut: Number(heldOut) });
  }
  if (latest) {
    store.db.run(sql`INSERT INTO pinned_attempts
      SELECT ${revision.id}, instance, configuration, seed, attempt FROM pinned_attempts WHERE revision = ${latest.id}`);
  }
  return { ...revision, sweep };
}

/** Makes the trials that have failed so far count as missing, so that they run again. Hold the sweep's lock. */
export function disregardFailures(store: Store, revision: Revision): Revision {
  return store.write(() => {
    const changes = { beganAfter: newestAttempt(store), retries: true };
    store.db.update(revisions).set(changes).where(eq(revisions.id, revision.id)).run();
    return { ...revision, ...changes };
  });
}

/** Hold the locks of both names. */
export function renameSweep(store: Store, sweepId: number, name: string): void {
  store.write(() => store.db.update(sweeps).set({ name, mergedName: null }).where(eq(sweeps.id, sweepId)).run());
}

export function markConfirmedEarly(store: Store, revision: number): void {
  store.write(() => store.db.update(revisions).set({ confirmedEarly: true }).where(eq(revisions.id, revision)).run());
}

/** Call inside a write. */
export function setPlanned(store: Store, revision: number, planned: number): void {
  store.db.update(revisions).set({ planned }).where(eq(revisions.id, revision)).run();
}

/** The columns of a revision that decide what an attempt counts as. */
export function limitsOf({ timeout, objective: { runtime } }: Plan): Pick<Revision, "timeout" | "cutoff" | "penalty"> {
  return { timeout, cutoff: runtime?.cutoff ?? null, penalty: runtime?.penalty ?? null };
}
