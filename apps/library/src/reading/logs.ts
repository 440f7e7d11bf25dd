import type { TrialLog } from "@sweeplab/core";
import { Store, trialLogOf } from "@sweeplab/store";
import { DEFAULT_DATABASE } from "../defaults.ts";
import { type FollowOptions, type LogEvent, logEvents } from "./follow.ts";
import { type ReadOptions, withStore } from "./open.ts";

export type LogOptions = ReadOptions & FollowOptions;

/** What a trial has printed and reported. `trial` is its number, or the name under which a status lists it as running. */
export function trialLog(trial: number | string, options: ReadOptions = {}): Promise<TrialLog> {
  return withStore(options, (store) => trialLogOf(store, String(trial)));
}

/** The same piece by piece, and with `follow` as it comes. */
export async function* readLog(trial: number | string, options: LogOptions = {}): AsyncGenerator<LogEvent> {
  const store = Store.open(options.db ?? DEFAULT_DATABASE);
  try {
    yield* logEvents(async () => trialLogOf(store, String(trial)), options);
  } finally {
    store.close();
  }
}
