import { type Revision, readBlob, readEvidence, type Store } from "@sweeplab/store";
import { type Evidence, type OwnEntry, ownEntriesOf } from "../reuse/evidence.ts";
import { fingerprintInputs } from "../reuse/identity/inputs.ts";

/** A revision's own solvers, each with what its last run recorded. Where none did, the files here stand in for that. */
export async function recordedEntriesOf(
  store: Store,
  { id, plan }: Revision,
  { isLocal }: { isLocal: boolean },
): Promise<OwnEntry[]> {
  const read = (hash: string): Uint8Array => readBlob(store, hash);
  const all = ownEntriesOf(plan, read);
  for (const own of all) {
    const evidence = readEvidence(store, { revision: id, position: own.position }) as Evidence | undefined;
    if (evidence) own.evidence = evidence;
    else if (isLocal) await fingerprintInputs([own], { store: undefined, plan, read });
  }
  return all;
}
