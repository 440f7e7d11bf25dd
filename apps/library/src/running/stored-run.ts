// Running a sweep from the database alone, without its sweep file.
import { checkVersions, registerChanged, reopen, type Size, withConfirmBy, withSize } from "@sweeplab/coordinator";
import { InputError } from "@sweeplab/core";
import type { Broker } from "@sweeplab/queue";
import { findRevision, latestRevision, type Revision, type Store } from "@sweeplab/store";
import { catalog } from "../catalog.ts";
import { type CheckOptions, ReuseCheck } from "../reuse/review/reuse-check.ts";

/** What to do besides running the missing trials. */
export interface StoredRun {
  /** A larger total, which makes a new revision. */
  size?: Size | undefined;
  /** Columns of the instances for `confirm.by`, which makes a new revision. */
  confirmBy?: readonly string[] | undefined;
  retryFailed?: boolean | undefined;
  /** Search no further, and confirm the present finalists. */
  confirmOnly?: boolean | undefined;
}

/** Reviews the stored results first, so that a refusal leaves the sweep as it was. Hold its lock. */
export async function prepareStoredRun(
  store: Store,
  broker: Broker,
  reference: string,
  { size, confirmBy, retryFailed = false, confirmOnly }: StoredRun,
  options: CheckOptions,
): Promise<{ revision: Revision; check: ReuseCheck }> {
  const latest = findRevision(store, reference);
  if (latest.id !== latestRevision(store, latest.sweep)?.id) {
    throw new InputError(`${reference} has been replaced by a later revision; name the latest, "${latest.sweep}"`);
  }
  checkVersions(latest, catalog);
  const resized = size ? withSize(latest, size) : latest;
  const wanted = confirmBy ? withConfirmBy(store, resized, confirmBy) : resized;
  const check = await ReuseCheck.ofRevision(store, broker, wanted, options);
  if (confirmOnly) return { revision: latest, check };
  const { revision, notes } = (wanted === latest ? reopen : registerChanged)(store, wanted, retryFailed);
  for (const note of notes) options.log?.(note);
  return { revision, check };
}
