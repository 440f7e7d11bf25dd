import type { Instance } from "./instance.ts";

/** Remembers `prepare`'s result for as long as the instance lives. Every trial shares it, so nobody may change it. */
export function perInstance<Prepared>(prepare: (instance: Instance) => Prepared): (instance: Instance) => Prepared {
  const known = new WeakMap<Instance, Prepared>();
  return (instance) => {
    if (!known.has(instance)) known.set(instance, prepare(instance));
    return known.get(instance)!;
  };
}
