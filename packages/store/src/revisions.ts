import { describeObjective, hashData, InputError, type Plan, suggest, VERSION } from "@sweeplab/core";
import { and, desc, eq, sql } from "drizzle-orm";
import { findInstanceId } from "./instances.ts";
import { placeholders } from "./placeholders.ts";
import { revisionEntries, revisionInstances, revisions } from "./schema.ts";
import type { Store } from "./store.ts";

export type Revision = typeof revisions.$inferSelect;

/** A revision without its plan and definition, which can take megabytes. */
export type RevisionHead = Pick<Revision, "id" | "sweep" | "number" | "objective" | "planned" | "createdAt">;

/** The latest revision of one sweep, or of every sweep, newest first. */
export function latestHeads(store: Store, name?: string): RevisionHead[] {
  const { id, sweep, number, objective, planned, createdAt } = revisions;
  const isLatest = sql`number = (SELECT max(number) FROM revisions AS later WHERE later.sweep = revisions.sweep)`;
  return store.db
    .select({ id, sweep, number, objective, planned, createdAt })
    .from(revisions)
    .where(and(isLatest, name === undefined ? undefined : eq(sweep, name)))
    .orderBy(desc(id))
    .all();
}

export function latestRevision(store: Store, sweep: string): Revision | undefined {
  return store.db.select().from(revisions).where(eq(revisions.sweep, sweep)).orderBy(desc(revisions.number)).get();
}

export function revisionById(store: Store, id: number): Revision {
  return store.db.select().from(revisions).where(eq(revisions.id, id)).get()!;
}

/** In the order of their first run. */
export function sweepNames(store: Store): string[] {
  const rows = store.db.select({ sweep: revisions.sweep }).from(revisions).where(eq(revisions.number, 1));
  return rows.all().map(({ sweep }) => sweep);
}

/** The revision that NAME or NAME@REVISION means, or an input error. */
export function findRevision(store: Store, reference: string): Revision {
  const [, sweep = reference, number] = /^(.*)@(\d+)$/.exec(reference) ?? [];
  const latest = latestRevision(store, sweep);
  if (!latest) throw new InputError(`${store.path} has no sweep "${sweep}"; ${suggest(sweep, sweepNames(store))}`);
  if (number === undefined) return latest;
  const isWanted = and(eq(revisions.sweep, sweep), eq(revisions.number, Number(number)));
  const revision = store.db.select().from(revisions).where(isWanted).get();
  if (!revision) throw new InputError(`"${sweep}" has no revision ${number}; its revisions are 1 to ${latest.number}`);
  return revision;
}

export interface NewRevision {
  sweep: string;
  definition: string;
  plan: Plan;
}

/** Call inside a write, with the plan's instances saved. */
export function addRevision(store: Store, { sweep, definition, plan }: NewRevision): Revision {
  const revision = store.db
    .insert(revisions)
    .values({
      sweep,
      number: (latestRevision(store, sweep)?.number ?? 0) + 1,
      hash: hashData(plan),
      objective: describeObjective(plan.objective),
      direction: plan.objective.direction,
      timeout: plan.timeout,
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
  return revision;
}

/** Call inside a write. */
export function setPlanned(store: Store, revision: number, planned: number): void {
  store.db.update(revisions).set({ planned }).where(eq(revisions.id, revision)).run();
}
