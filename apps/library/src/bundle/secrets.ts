import { findBlob, numberedRevision, type Revision, readBlob, type Store, sourcesOf } from "@sweeplab/store";
import { ownEntriesOf } from "../reuse/evidence.ts";
import { HEAD_BYTES, isSecret } from "../reuse/left-out/kinds.ts";
import { storedSecretsOf } from "../reuse/left-out/stored-secrets.ts";

export const isBuiltModule = (path: string): boolean => path.endsWith(".bundle.mjs");

/**
 * The solver files of a sweep's revisions that must not be published: their paths, by hash. A bundle is for strangers,
 * so unlike an export it also leaves out a secret that the sweep file names, and a built module that holds one.
 */
export function unpublishableOf(store: Store, last: Revision): Map<string, string> {
  const withheld = storedSecretsOf(store, last);
  const contentOf = (hash: string): Buffer => Buffer.from(findBlob(store, hash) ?? []);
  for (let number = last.number; number > 0; number--) {
    const { id, plan } = numberedRevision(store, last.sweep, number)!;
    const code = ownEntriesOf(plan, (hash) => readBlob(store, hash)).flatMap(({ call }) => Object.entries(call.code));
    const files = new Map([...Object.entries(sourcesOf(store, id)?.solverFiles ?? {}), ...code]);
    for (const [path, hash] of files) {
      if (!isSecret(path, contentOf(hash).toString("latin1", 0, HEAD_BYTES)) || path.includes("node_modules/"))
        continue;
      withheld.set(hash, path);
      for (const [built, builtHash] of code.filter(([other]) => isBuiltModule(other))) {
        // esbuild heads each file's part with its path.
        if (contentOf(builtHash).includes(`// source:${path}\n`)) withheld.set(builtHash, built);
      }
    }
  }
  return withheld;
}
