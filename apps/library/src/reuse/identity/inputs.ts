import { isAbsolute, relative, resolve } from "node:path";
import { expandHome, hashData, Memo, type Plan } from "@sweeplab/core";
import { type EntryOfRevision, revisionById, type Store } from "@sweeplab/store";
import { custom, dataOf } from "@sweeplab/user-solvers";
import { shortList } from "../../short-list.ts";
import {
  type Evidence,
  evidenceOf,
  type Input,
  type OwnEntry,
  predecessorsOf,
  type ReadBlob,
  writerOf,
} from "../evidence.ts";
import { baseOf, describeFile } from "../files/describe-file.ts";
import { differences, EMPTY_FILE, type Listing, listingOf, type Reading } from "../files/fingerprints.ts";
import { stampsOf } from "../files/stamps.ts";
import { isElsewhere, type ListElsewhere, withData } from "./data.ts";
import { type NamedPath, namedPathsOf } from "./named-paths.ts";
import { EVERYTHING, foldersOf, matcherOf, mergeOutputs, type Outputs, rememberedOutputs, without } from "./outputs.ts";
import { settleOutputs } from "./settle.ts";

/** How many earlier records are read. Files that went back to a still older state are fingerprinted by content alone. */
const MAX_RECORDS = 20;

/** A run saves its progress every second, so a killed one lived at most about this much longer. */
export const LAST_SIGN_MS = 2000;

export interface InputContext extends Reading {
  store: Store | undefined;
  plan: Plan;
  read: ReadBlob;
  /** Without it, data that this host lacks is taken to be as it was last recorded. */
  listElsewhere?: ListElsewhere | undefined;
}

const keyOf = ({ path, data, member, instance }: NamedPath): string => JSON.stringify([data ?? path, member, instance]);

/** What earlier runs recorded of a solver. */
interface History {
  /** For each run, latest first: its inputs by `keyOf`. */
  inputs: Map<string, Input>[];
  outputs: Outputs;
  predatesFingerprints(named: NamedPath): boolean;
}

/** Fills in each entry's `inputs` and `outputs`. */
export async function fingerprintInputs(all: OwnEntry[], context: InputContext): Promise<void> {
  const { plan, read, listElsewhere, log } = context;
  const instances = all.length > 0 ? instanceNamesOf(plan, read) : [];
  const memo = new Memo();
  for (const own of all) {
    const { solver, name: entryName } = own.entry;
    const history = await memo.get(["history", solver], () => historyOf(own, context));
    const named = withData(namedPathsOf(own.entry, own.call, instances), own.entry);
    const outputs: Outputs = Object.fromEntries(named.flatMap((one) => outputsAt(one, history.outputs, own)));
    const inputs: Input[] = [];
    const changed = new Map<string, Set<string>>();
    for (const one of named) {
      const { path, data } = one;
      const before = history.inputs.flatMap((byKey) => byKey.get(keyOf(one)) ?? []);
      const request = isElsewhere(one) && { data: data!, folders: dataOf(solver).folders };
      const remote =
        request && ((await memo.get(["remote", request], () => listElsewhere?.(request))) ?? before[0]?.files);
      const files = remote
        ? without(remote, outputs[path])
        : await memo.get(["local", path, data, outputs[path]], () => currentListing(one, outputs, context));
      const changesSince = (input: Input): string[] => differences(without(input.files, outputs[path]), files);
      const same = before.find((input) => changesSince(input).length === 0);
      const effect = effectOf(one);
      for (const name of same || !before[0] ? [] : changesSince(before[0]))
        changed.set(effect, (changed.get(effect) ?? new Set<string>()).add(describeFile(one, name)));
      const addsNothing = Object.keys(files).length === 0 || (before.length === 0 && history.predatesFingerprints(one));
      inputs.push({ ...one, files, fingerprint: same ? same.fingerprint : addsNothing ? null : hashData(files) });
    }
    for (const [effect, files] of changed) log?.(`${entryName}: ${shortList([...files])} changed, which ${effect}`);
    own.evidence = { inputs, outputs };
  }
}

async function historyOf(own: OwnEntry, { store, plan }: InputContext): Promise<History> {
  const predecessors = store ? predecessorsOf(store, own.entry) : [];
  const recorded = predecessors.filter(({ recordedAt }) => recordedAt !== null).slice(0, MAX_RECORDS);
  const records: Evidence[] = [];
  for (const earlier of recorded) records.push(await settledEvidenceOf(store!, earlier, own));
  return {
    inputs: records.map(({ inputs }) => new Map(inputs.map((input) => [keyOf(input), input]))),
    outputs: mergeOutputs(rememberedOutputs([writerOf(own)]), ...records.map((record) => record.outputs)),
    predatesFingerprints: store ? predatesFingerprints(store, predecessors, plan) : () => false,
  };
}

function effectOf({ member, instance }: NamedPath): string {
  if (instance !== undefined) return "makes new trials on the instances concerned";
  return member === undefined ? "makes new trials" : `makes new trials where ${member.replace('":', '" is ')}`;
}

/** For a stored revision, whose identity is fixed: takes the files as they are now, and gives those that have changed. */
export async function refreshInputs({ evidence }: OwnEntry, reading: Reading = {}): Promise<string[]> {
  const changed: string[] = [];
  for (const input of evidence.inputs) {
    if (isElsewhere(input)) continue;
    const files = await currentListing(input, evidence.outputs, reading);
    const names = differences(without(input.files, evidence.outputs[input.path]), files);
    for (const name of names) changed.push(describeFile(input, name));
    input.files = files;
  }
  return [...new Set(changed)];
}

async function currentListing({ path, data }: NamedPath, outputs: Outputs, reading: Reading = {}): Promise<Listing> {
  const files = await listingOf(path, stampsOf(path, { skips: outputs[path] && matcherOf(outputs[path]) }), reading);
  // An empty file is more likely a marker or a future log than data.
  return files[""] === EMPTY_FILE && data === undefined ? {} : files;
}

/** An earlier run's evidence. If that run was killed, this first works out which files its solver wrote. */
export async function settledEvidenceOf(store: Store, earlier: EntryOfRevision, own: OwnEntry): Promise<Evidence> {
  const evidence = evidenceOf(store, earlier)!;
  const since = evidence.runningSince;
  if (since === undefined) return evidence;
  const until = Math.max(since, earlier.lastRunAt ?? 0) + LAST_SIGN_MS;
  await settleOutputs(evidence, { since, until, writers: [writerOf(own)], wasOwn: () => false });
  return evidence;
}

/** What was learnt of `path`, and what the entry's `outputs:` says of it. */
function outputsAt({ path, data }: NamedPath, known: Outputs, { call }: OwnEntry): [string, string[]][] {
  const full = expandHome(path);
  const base = baseOf(full);
  const declared = call.outputs.flatMap((written) => {
    const isBeside = data !== undefined && ![data, written].some((one) => isAbsolute(expandHome(one)));
    const output = isBeside ? resolve(path, relative(data, written)) : resolve(call.folder ?? "/", expandHome(written));
    if (matcherOf([output])(full) || foldersOf(full).includes(output)) return EVERYTHING;
    return output.startsWith(`${base}/`) ? output.slice(base.length + 1) : [];
  });
  const patterns = [...(known[path] ?? []), ...declared];
  return patterns.length > 0 ? [[path, [...new Set(patterns)]]] : [];
}

/** Whether results for a path were stored by a release that did not fingerprint it. Probes then check them. */
function predatesFingerprints(
  store: Store,
  predecessors: EntryOfRevision[],
  plan: Plan,
): (named: NamedPath) => boolean {
  const unrecorded = predecessors.filter(({ recordedAt, solver }) => recordedAt === null && !solver.inputs);
  const plans = [...new Set(unrecorded.map(({ revision }) => revision))].map((id) => revisionById(store, id).plan);
  const hashes = new Set(plans.flatMap(({ instances }) => instances.map(({ hash }) => hash)));
  const names = new Set(plan.instances.flatMap(({ name, hash }) => (hashes.has(hash) ? name : [])));
  return ({ instance }) => (instance === undefined ? unrecorded.length > 0 : names.has(instance));
}

/** The instances that reach a solver as a name, which may be a path. */
function instanceNamesOf({ problem, instances }: Plan, read: ReadBlob): string[] {
  if (problem.name !== custom.name) return [];
  return instances.flatMap(({ name, hash }) => (typeof custom.decode(read(hash)) === "object" ? [] : name));
}
