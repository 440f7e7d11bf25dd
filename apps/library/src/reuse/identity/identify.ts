// Adds the content of the paths that a sweep file names to the identity of its trials.
import type { Draft } from "@sweeplab/coordinator";
import { hashBytes, hashData, type Plan } from "@sweeplab/core";
import { latestRevision, readBlob, type Store } from "@sweeplab/store";
import { custom } from "@sweeplab/user-solvers";
import { shortList } from "../../short-list.ts";
import { type Input, type OwnEntry, ownEntriesOf, type ReadBlob } from "../evidence.ts";
import { differences, type Reading } from "../files/fingerprints.ts";
import type { ListElsewhere } from "./data.ts";
import { assignGenerations } from "./generations.ts";
import { fingerprintInputs } from "./inputs.ts";

export interface IdentifyOptions extends Reading {
  fresh?: boolean;
  listElsewhere?: ListElsewhere | undefined;
}

/** Reads a draft's instances and solver files, and those of earlier revisions. */
export function blobsOf(draft: Draft, store: Store | undefined): ReadBlob {
  const instances = new Map(draft.instances.map(({ hash, content }) => [hash, content]));
  return (hash, maxBytes) => draft.solverFiles.get(hash) ?? instances.get(hash) ?? readBlob(store!, hash, maxBytes);
}

/** Completes the draft's solver references and instance hashes, in place. It writes nothing to the database. */
export async function identify(draft: Draft, store: Store | undefined, options: IdentifyOptions): Promise<OwnEntry[]> {
  const { plan } = draft;
  const read = blobsOf(draft, store);
  if (store) assignGenerations(store, draft, options.fresh ?? false, read);
  const own = ownEntriesOf(plan, read);
  if (store && options.log) tellOfEditedFiles(store, draft.name, own, read, options.log);
  await fingerprintInputs(own, { ...options, store, plan, read });

  for (const { entry, evidence } of own) {
    const byMember = combine(
      evidence.inputs.flatMap((input) => (input.instance === undefined ? [[input.member ?? "", input]] : [])),
    );
    if (byMember.size > 0) entry.solver = { ...entry.solver, inputs: Object.fromEntries(byMember) };
  }
  const inputs = own.flatMap(({ evidence }) => evidence.inputs);
  const byInstance = combine(
    inputs.flatMap((input) => (input.instance === undefined ? [] : [[input.instance, input]])),
  );
  for (const [position, instance] of draft.instances.entries()) {
    const fingerprint = byInstance.get(instance.name);
    if (fingerprint === undefined || plan.problem.name !== custom.name) continue;
    // Decoding ignores what follows the name, so this changes only the hash.
    instance.content = Buffer.concat([instance.content, Buffer.from(fingerprint)]);
    instance.hash = hashBytes(instance.content);
    plan.instances[position]!.hash = instance.hash;
  }
  return own;
}

/** Says which of the files that travel with a solver have changed since the sweep's latest revision. */
function tellOfEditedFiles(
  store: Store,
  sweep: string,
  all: readonly OwnEntry[],
  read: ReadBlob,
  log: (line: string) => void,
): void {
  const latest = latestRevision(store, sweep);
  for (const earlier of latest ? ownEntriesOf(latest.plan, read) : []) {
    const own = all.find(({ entry }) => entry.name === earlier.entry.name);
    if (!own || own.entry.solver.version === earlier.entry.solver.version) continue;
    const changed = differences(earlier.call.code, own.call.code);
    if (changed.length > 0) log(`${own.entry.name}: ${shortList(changed)} changed, which makes new trials`);
  }
}

/** Whether two plans are equal, apart from the content of named paths and the generations from `--fresh`. */
export function isSameSweep(earlier: Plan, plan: Plan, own: readonly OwnEntry[]): boolean {
  const named = new Set(own.flatMap(({ evidence }) => evidence.inputs.map(({ instance }) => instance)));
  const bare = ({ entries, instances, ...rest }: Plan): object => ({
    ...rest,
    entries: entries.map((entry) => ({
      ...entry,
      solver: { ...entry.solver, generation: undefined, inputs: undefined },
    })),
    instances: instances.map((instance) => (named.has(instance.name) ? { ...instance, hash: undefined } : instance)),
  });
  return hashData(bare(earlier)) === hashData(bare(plan));
}

/** One fingerprint for each owner. Two entries that name one path count it once, so that adding an entry reruns nothing. */
function combine(owned: [owner: string, input: Input][]): Map<string, string> {
  const byOwner = new Map<string, Set<string>>();
  for (const [owner, { path, data, fingerprint }] of owned) {
    if (fingerprint !== null)
      byOwner.set(owner, (byOwner.get(owner) ?? new Set<string>()).add(`${data ?? path} ${fingerprint}`));
  }
  return new Map([...byOwner].map(([owner, all]) => [owner, hashData([...all].sort())]));
}
