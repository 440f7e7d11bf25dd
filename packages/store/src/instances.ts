import { and, eq, getTableColumns } from "drizzle-orm";
import { blobs, instances, revisionInstances } from "./schema.ts";
import type { Store } from "./store.ts";

/** An instance as one revision lists it. */
export interface StoredInstance {
  id: number;
  position: number;
  hash: string;
  name: string;
  lowerBound: number | null;
}

export function saveBlob(store: Store, hash: string, content: Uint8Array): void {
  const buffer = Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  store.db.insert(blobs).values({ hash, content: buffer }).onConflictDoNothing().run();
}

export function readBlob(store: Store, hash: string): Uint8Array {
  const row = store.db.select().from(blobs).where(eq(blobs.hash, hash)).get();
  if (!row) throw new Error(`the database has no content with the hash ${hash}`);
  return row.content;
}

export function findInstanceId(store: Store, hash: string): number | undefined {
  return store.db.select({ id: instances.id }).from(instances).where(eq(instances.hash, hash)).get()?.id;
}

export interface NewInstance {
  hash: string;
  content: Uint8Array;
  size: Record<string, number>;
  lowerBound: number | undefined;
}

export function saveInstances(store: Store, added: readonly NewInstance[]): void {
  store.writeLazily(() => {
    for (const { hash, content, size, lowerBound } of added) {
      saveBlob(store, hash, content);
      const row = { hash, tasks: size.tasks, machines: size.machines, lowerBound };
      store.db.insert(instances).values(row).onConflictDoNothing().run();
    }
  });
}

/** In the plan's order. */
export function instancesOf(store: Store, revision: number): StoredInstance[] {
  const { id, hash, lowerBound } = getTableColumns(instances);
  return store.db
    .select({ id, hash, lowerBound, position: revisionInstances.position, name: revisionInstances.name })
    .from(revisionInstances)
    .innerJoin(instances, and(eq(instances.id, revisionInstances.instance), eq(revisionInstances.revision, revision)))
    .orderBy(revisionInstances.position)
    .all();
}
