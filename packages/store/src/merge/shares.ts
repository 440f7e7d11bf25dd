// What shards recorded about their solvers, for comparing them before anything is merged.
import type { Store } from "../store.ts";
import { sweepsOn } from "./facts.ts";
import { Transfer } from "./transfer.ts";

/** One solver entry of a sweep that is still in shards. */
export interface ShareRecord {
  /** Equal for the records that a merge would join. */
  key: string;
  sweep: string;
  /** Those that have run, each as "I/N". */
  shards: string[];
  /** The library owns its shape. */
  evidence: unknown;
}

/** One list for each sweep that is still in shards. It is empty if the sweep has only built-in solvers. */
export function sharesIn(store: Store): ShareRecord[][] {
  const transfer = new Transfer(store);
  const shares = sweepsOn(transfer, "main").filter(({ latest }) => latest.isShare);
  return shares.map(({ wantedName: sweep, latest: { id, planKey, shards } }) => {
    return transfer
      .all<{ position: number; evidence: string }>(
        `SELECT position, evidence FROM entry_evidence WHERE revision = ${id}`,
      )
      .map(({ position, evidence }) => ({
        key: `${planKey} ${position} ${sweep}`,
        sweep,
        shards,
        evidence: JSON.parse(evidence) as unknown,
      }));
  });
}
