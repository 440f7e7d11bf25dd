import { findBlob, numberedRevision, type Revision, readBlob, type Store } from "@sweeplab/store";
import { callOf } from "@sweeplab/user-solvers";
import { HEAD_BYTES, isSecret } from "./kinds.ts";

/** SQLite's header, with our application id at byte 68; or the log beside such a file. */
const isDatabase = (path: string, head: string): boolean =>
  /^SQLite format 3\0.{52}SWLB/s.test(head) || /\.\w+-(wal|shm|journal)$/.test(path);

/**
 * The secrets and databases that a folder or glob added to a sweep's revisions in format 2: their paths, by hash.
 * A file that the sweep file names, or that is code, is meant to be there.
 */
export function storedSecretsOf(store: Store, last: Revision): Map<string, string> {
  const secrets = new Map<string, string>();
  const named = new Set<string>();
  const checked = new Set<string>();
  const read = (hash: string): Uint8Array => readBlob(store, hash);
  for (let number = last.number; number > 0; number--) {
    const { plan, definition } = numberedRevision(store, last.sweep, number)!;
    const files = plan.entries.flatMap(({ solver }) => (solver.code ? Object.entries(callOf(solver, read).code) : []));
    for (const [path, hash] of files) {
      if (definition.includes(path)) named.add(hash);
      else if (!checked.has(hash)) {
        checked.add(hash);
        const head = Buffer.from(findBlob(store, hash)?.subarray(0, HEAD_BYTES) ?? []).toString("latin1");
        if (isDatabase(path, head) || isSecret(path, head)) secrets.set(hash, path);
      }
    }
  }
  for (const hash of named) secrets.delete(hash);
  return secrets;
}
