import { and, eq, getTableColumns, sql } from "drizzle-orm";
import { saveBlob } from "./blobs.ts";
import { perStore } from "./per-store.ts";
import { placeholders } from "./placeholders.ts";
import { instances, revisionInstances } from "./schema/index.ts";
import type { Store } from "./store.ts";

/** An instance as one revision lists it. */
export interface StoredInstance {
  id: number;
  position: number;
  hash: string;
  name: string;
  group: string | null;
  heldOut: number;
  features: Record<string, number> | null;
  lowerBound: number | null;
}

const given = placeholders(["hash", "features", "lowerBound"]);

const insertInstance = perStore(({ db }) => {
  const { hash, features, lowerBound } = given;
  // As plain SQL, since Drizzle would encode a placeholder's null as JSON.
  return db
    .insert(instances)
    .values({ hash, features: sql`${features}`, lowerBound })
    .onConflictDoNothing()
    .prepare();
});
const selectInstance = perStore(({ db }) =>
  db.select({ id: instances.id }).from(instances).where(eq(instances.hash, given.hash)).prepare(),
);

export function findInstanceId(store: Store, hash: string): number | undefined {
  return selectInstance(store).get({ hash })?.id;
}

export interface NewInstance {
  hash: string;
  content: Uint8Array;
  features: Record<string, number> | undefined;
  lowerBound: number | undefined;
}

/** Call inside a write. */
export function saveInstances(store: Store, added: readonly NewInstance[]): void {
  for (const { hash, content, features, lowerBound } of added) {
    saveBlob(store, hash, content);
    insertInstance(store).run({ hash, features: features && JSON.stringify(features), lowerBound });
  }
}

/** In the plan's order. */
export function instancesOf(store: Store, revision: number): StoredInstance[] {
  const { position, name, group, heldOut } = revisionInstances;
  return store.db
    .select({ ...getTableColumns(instances), position, name, group, heldOut })
    .from(revisionInstances)
    .innerJoin(instances, and(eq(instances.id, revisionInstances.instance), eq(revisionInstances.revision, revision)))
    .orderBy(revisionInstances.position)
    .all();
}
