import type { Store } from "./store.ts";

/** Prepares a statement on its first use with each store. Building one costs many times what running it does. */
export function perStore<Statement>(prepare: (store: Store) => Statement): (store: Store) => Statement {
  const prepared = new WeakMap<Store, Statement>();
  return (store) => prepared.get(store) ?? prepared.set(store, prepare(store)).get(store)!;
}
