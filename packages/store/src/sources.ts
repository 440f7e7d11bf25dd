// The files that a revision's sweep file was read with, so that a bundle can hold them whatever becomes of the originals.
import { desc, eq, sql } from "drizzle-orm";
import { revisionSources } from "./schema/index.ts";
import type { Store } from "./store.ts";

export type Sources = typeof revisionSources.$inferSelect.sources;

/** Undefined for a revision that format 2 stored, until its sweep file is run again. */
export function sourcesOf(store: Store, revision: number): Sources | undefined {
  return store.db.select().from(revisionSources).where(eq(revisionSources.revision, revision)).get()?.sources;
}

/** The revisions that were planned with a file of this content, the newest first. */
export function revisionsWithSource(store: Store, hash: string): { revision: number; sources: Sources }[] {
  const { revision, sources } = revisionSources;
  return store.db.select().from(revisionSources).where(sql`instr(${sources}, ${hash})`).orderBy(desc(revision)).all();
}

/** Call inside a write. */
export function saveSources(store: Store, revision: number, sources: Sources): void {
  store.db
    .insert(revisionSources)
    .values({ revision, sources })
    .onConflictDoUpdate({ target: revisionSources.revision, set: { sources } })
    .run();
}

/** SQL for the hashes of the source files of those rows of `table` that meet `condition`. */
export const sourceHashesIn = (table: string, condition = "1"): string =>
  ["solverFiles", "instanceFiles"]
    .map((key) => `SELECT value FROM ${table}, json_each(sources, '$.${key}') WHERE ${condition}`)
    .join(" UNION ");
