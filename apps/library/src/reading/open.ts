import { Store } from "@sweeplab/store";
import { DEFAULT_DATABASE } from "../defaults.ts";

export interface ReadOptions {
  /** Default: sweeplab.db. */
  db?: string;
}

/** Opens the database for the length of `work`. */
export async function withStore<T>(
  { db = DEFAULT_DATABASE }: ReadOptions,
  work: (store: Store) => T | Promise<T>,
): Promise<T> {
  const store = Store.open(db);
  try {
    return await work(store);
  } finally {
    store.close();
  }
}
