import { InputError } from "@sweeplab/core";
import { eq } from "drizzle-orm";
import { FileLock } from "./lock.ts";
import { submissions } from "./schema/index.ts";
import type { Store } from "./store.ts";

/** The processes of a service that was killed take a moment to follow it. */
const LOCK_WAIT_SECONDS = 2;

/** Held for as long as a service runs the database's submissions. */
export function lockService(store: Store): FileLock {
  const lock = FileLock.acquire(store.path, "service", LOCK_WAIT_SECONDS);
  if (lock) return lock;
  throw new InputError(`another sweeplab serve is running on ${store.path}; use that one, or name another --db`);
}

export function isServed(store: Store): boolean {
  return FileLock.isHeld(store.path, "service");
}

export function submittedRevisions(store: Store): number[] {
  const rows = store.db.select().from(submissions).all();
  return rows.map(({ revision }) => revision);
}

export function addSubmission(store: Store, revision: number): void {
  store.write(() => store.db.insert(submissions).values({ revision }).onConflictDoNothing().run());
}

export function removeSubmission(store: Store, revision: number): void {
  store.write(() => store.db.delete(submissions).where(eq(submissions.revision, revision)).run());
}
