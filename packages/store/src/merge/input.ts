import { InputError } from "@sweeplab/core";
import { explainDatabaseError } from "../database-errors.ts";
import { newestAttempt } from "../result-reader.ts";
import { sweepNames } from "../revisions.ts";
import { isRunning } from "../runs.ts";
import { Store } from "../store.ts";
import { type ShareRecord, sharesIn } from "./shares.ts";

/** A database that has been found fit to merge. */
export interface MergeInput {
  /** As the user gave it. */
  file: string;
  id: string;
  /** Undefined if it holds no result. */
  fingerprint: string | undefined;
  revisions: number;
  shares: ShareRecord[][];
}

/** Gives `work` a private copy in the current format, since SQLite writes to a file even to read it after a crash. */
export function withInput<T>(file: string, work: (source: Store) => T): T {
  const source = Store.openCopy(file);
  try {
    const running = sweepNames(source).find((name) => isRunning(source, name));
    if (running === undefined) return work(source);
    throw new InputError(`"${running}" is still running on ${file}; wait until it has ended, or stop it`);
  } finally {
    source.close();
  }
}

/** Reads the whole file, and throws if it cannot be merged. */
export function checkInput(file: string): MergeInput {
  try {
    return withInput(file, (source) => {
      const number = (query: string): number => source.client.prepare<[], number>(query).pluck().get()!;
      const isSound = source.client.pragma("quick_check(1)", { simple: true }) === "ok";
      if (!isSound || number("SELECT count(*) FROM revisions WHERE NOT json_valid(plan)") > 0) {
        throw new InputError(`${file} is damaged; copy it again, or salvage it with sqlite3's .recover`);
      }
      const { id, fingerprint } = source.identity;
      const revisions = number("SELECT count(*) FROM revisions");
      return {
        file,
        id,
        fingerprint: newestAttempt(source) > 0 ? fingerprint : undefined,
        revisions,
        shares: sharesIn(source),
      };
    });
  } catch (error) {
    throw explainDatabaseError(error, file);
  }
}
