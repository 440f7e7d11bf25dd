// `verify` reruns trials from the database, but a reviewer reads the files beside it. These hashes tie the two together.
import { dirname, join } from "node:path";
import { type Revision, type Store, sourcesOf } from "@sweeplab/store";
import { hashOf } from "../reuse/files/fingerprints.ts";
import { stampsOf } from "../reuse/files/stamps.ts";

/** Paths within a bundle. */
export interface BundleDamage {
  missing: string[];
  changed: string[];
}

/** By place within `folder`. A missing file has no entry. */
export async function checksumsOf(folder: string, places: readonly string[]): Promise<Map<string, string>> {
  const hashes = new Map<string, string>();
  for (const place of places) {
    const stamp = stampsOf(join(folder, place), { maxFiles: 1 }).get("");
    if (stamp) hashes.set(place, await hashOf("", stamp));
  }
  return hashes;
}

/** Finds none unless the database is a bundle's own. One that a bundle was merged into has no files beside it. */
export async function damageTo(store: Store, revision: Revision): Promise<BundleDamage> {
  const { bundle } = sourcesOf(store, revision.id) ?? {};
  const exported = new Map(bundle?.database === store.identity.id ? bundle.checksums : []);
  const found = await checksumsOf(dirname(store.path), [...exported.keys()]);
  return {
    missing: [...exported.keys()].filter((place) => !found.has(place)),
    changed: [...found.keys()].filter((place) => found.get(place) !== exported.get(place)),
  };
}
