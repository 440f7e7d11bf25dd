import { statSync } from "node:fs";
import {
  type Catalog,
  hashData,
  hasUserCode,
  InputError,
  mathFingerprint,
  type Plan,
  VERSION,
  versionsOf,
  versionTag,
} from "@sweeplab/core";
import { type Manifest, PROTOCOL } from "@sweeplab/queue";
import type { Revision, Store } from "@sweeplab/store";

function needsOf({ problem, entries }: Plan): string[] {
  const builtIn = entries.flatMap(({ solver }) => (solver.code ? [] : solver));
  return [...new Set([problem, ...builtIn].map(versionTag))];
}

export function manifestOf(store: Store, { sweep, plan }: Pick<Revision, "sweep" | "plan">, run: string): Manifest {
  return {
    protocol: PROTOCOL,
    // A copy of a database has its id, but another inode or path, and so a queue of its own.
    queue: hashData([store.identity.id, statSync(store.path).ino, store.path, sweep]),
    run,
    sweep,
    version: VERSION,
    fingerprint: mathFingerprint(),
    needs: needsOf(plan),
    userCode: hasUserCode(plan),
    cores: Math.max(...plan.entries.map(({ cores }) => cores)),
    ...(plan.entries.some(({ gpus }) => gpus) && { gpus: [...new Set(plan.entries.map(({ gpus = 0 }) => gpus))] }),
  };
}

/** Results from this host have to equal those already stored. */
export function checkHost(store: Store): void {
  if (store.identity.fingerprint === mathFingerprint()) return;
  throw new InputError(
    `${store.path} holds results from hosts whose floating-point functions differ from this one's, so the two ` +
      "cannot be mixed; run on the same Node version and kind of CPU as before, or name a new file with --db",
  );
}

/** A stored revision may come from another release. */
export function checkVersions({ sweep, plan, version }: Revision, catalog: Catalog): void {
  const lacking = needsOf(plan).filter((need) => !versionsOf(catalog).includes(need));
  if (lacking.length === 0) return;
  throw new InputError(
    `"${sweep}" needs ${lacking.join(", ")}, which sweeplab ${VERSION} does not have; ` +
      `use sweeplab ${version}, or run its sweep file again to start a new revision`,
  );
}
