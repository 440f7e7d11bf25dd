import type { EntryContext, Memo } from "@sweeplab/core";
import type { UserEntry } from "./entry.ts";

/** What planning any kind of user's solver starts from. */
export interface Preparing extends EntryContext {
  /** Shared by all entries of the sweep. */
  memo: Memo;
}

/** Runs `work` once for all entries that differ only in their name and parameters. */
export function oncePerSolver<Result>(entry: UserEntry, { memo }: Preparing, work: () => Result): Result {
  const { name, params, start, forbid, ...solver } = entry;
  return memo.get(["solver", solver], work);
}
