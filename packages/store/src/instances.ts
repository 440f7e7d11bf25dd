import { and, eq, getTableColumns, sql } from "drizzle-orm";
import { perStore } from "./per-store.ts";
import { placeholders } from "./placeholders.ts";
import { blobs, instances, revisionInstances } from "./schema.ts";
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

const given = placeholders(["hash", "content", "features", "lowerBound"]);

const insertBlob = perStore(({ db }) =>
  db.insert(blobs).values({ hash: given.hash, content: given.content }).onConflictDoNothing().prepare(),
);
const selectBlob = perStore(({ db }) => db.select().from(blobs).where(eq(blobs.hash, given.hash)).prepare());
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

export function saveBlob(store: Store, hash: string, content: Uint8Array): void {
  const buffer = Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  insertBlob(store).run({ hash, content: buffer });
}

export const findBlob = (store: Store, hash: string): Uint8Array | undefined =>
  selectBlob(store).get({ hash })?.content;

export function readBlob(store: Store, hash: string): Uint8Array {
  const content = findBlob(store, hash);
  if (content) return content;
  throw new Error(`the database has no content with the hash ${hash}; if it is an export, run the sweep file again`);
}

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
