import { type SweepStatus, statusOf } from "@sweeplab/coordinator/status";
import { findRevision, latestRevision, sweepNames } from "@sweeplab/store";
import { type ReadOptions, withStore } from "./open.ts";

/** The status of one sweep, or without a name of every sweep in the database. */
export function sweepStatus(sweep: string | undefined, options: ReadOptions = {}): Promise<SweepStatus[]> {
  return withStore(options, (store) => {
    const revisions =
      sweep === undefined
        ? sweepNames(store).map((name) => latestRevision(store, name)!)
        : [findRevision(store, sweep)];
    return revisions.map((revision) => statusOf(store, revision));
  });
}
