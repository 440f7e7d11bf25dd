// What a sweep keeps, laid out as `sweeplab artifacts` writes it.
import type { Keep, StoredFile } from "@sweeplab/core";
import {
  bestOf,
  fileFolderOf,
  findRevision,
  latestRevision,
  type Revision,
  type Standing,
  type Store,
  standingsOf,
  type TrialFiles,
  trialFilesOf,
} from "@sweeplab/store";
import { type ReadOptions, withStore } from "../reading/open.ts";

export interface Artifact extends StoredFile {
  /** Within its configuration's folder. */
  path: string;
  /** The trial that wrote it, as in the `results` view. */
  trial: number;
  instance: string;
  seed: number;
  value: number;
}

export interface KeptConfiguration {
  /** Within the folder that `saveArtifacts` writes. */
  folder: string;
  solver: string;
  configuration: string;
  /** JSON, as in the `results` view. */
  params: string;
  files: Artifact[];
}

export interface Artifacts {
  /** Whether any entry has `keep`. */
  keeps: boolean;
  /** Best first, for each budget. */
  configurations: KeptConfiguration[];
  /** What is missing and why, and which files a second run of their trial made. */
  notes: string[];
}

type Best = Standing & { entry: number };

/** The files that a sweep keeps of its best configurations. While it runs, of the best so far. */
export function listArtifacts(sweep: string, options: ReadOptions = {}): Promise<Artifacts> {
  return withStore(options, (store) => store.read(() => artifactsOf(store, findRevision(store, sweep))));
}

function artifactsOf(store: Store, revision: Revision): Artifacts {
  const { entries, budgets, instances } = revision.plan;
  const keeping = entries.filter(({ keep }) => keep);
  const notes = new Set<string>();
  const isReplaced = revision.id !== latestRevision(store, revision.sweep)?.id;
  const best = bestIn(store, revision);
  const configurations = best.map((one): KeptConfiguration => {
    const { name, keep } = entries[one.entry]!;
    const place = best.filter(({ budget }) => budget === one.budget).indexOf(one) + 1;
    const own = keeping.length > 1 ? `${place}-${asName(name)}` : String(place);
    const folder = budgets.length > 1 ? `${asName(one.budget ?? "none")}/${own}` : own;
    const trials = trialFilesOf(store, revision, one.entry, one.id).map((trial) => withoutLost(store, trial));
    for (const note of notesOn(trials, keep!, name, isReplaced)) notes.add(note);
    return {
      folder,
      solver: name,
      configuration: one.hash,
      params: one.params,
      files: laidOut(trials, instances.length),
    };
  });
  return { keeps: keeping.length > 0, configurations, notes: [...notes] };
}

/** Entries are ranked against each other, and the confirmed come first. */
function bestIn(store: Store, { id, plan }: Revision): Best[] {
  return plan.entries
    .flatMap(({ keep }, entry) =>
      keep
        ? standingsOf(store, id, entry).flatMap((all) => bestOf(all, keep.best).map((one) => ({ ...one, entry })))
        : [],
    )
    .sort((a, b) => a.stage.localeCompare(b.stage) || a.rank - b.rank);
}

function withoutLost(store: Store, trial: TrialFiles): TrialFiles {
  const isWhole = trial.files.every(({ hash }) => fileFolderOf(store).find(hash) !== undefined);
  const problem = `its file is missing from ${fileFolderOf(store).path}`;
  return isWhole
    ? trial
    : { ...trial, files: [], sought: trial.sought.map((one) => ({ ...one, problem, mayPass: true })) };
}

/** The best trial on an instance has the plain paths, and the others lie below it. */
function laidOut(trials: TrialFiles[], instanceCount: number): Artifact[] {
  const folders = new Map<number, string>();
  return trials.flatMap(({ files, trial, instance, instanceId, seed, value }) => {
    if (files.length === 0) return [];
    const isBest = !folders.has(instanceId);
    if (isBest) {
      const name = asName(instance);
      folders.set(instanceId, [...folders.values()].includes(name) ? `${name}-${trial}` : name);
    }
    const above = [...(instanceCount > 1 ? [folders.get(instanceId)] : []), ...(isBest ? [] : ["other-seeds", seed])];
    return files.map(({ path, hash, bytes }) => ({
      path: [...above, path].join("/"),
      hash,
      bytes,
      trial,
      instance,
      seed,
      value,
    }));
  });
}

function* notesOn(trials: TrialFiles[], keep: Keep, solver: string, isReplaced: boolean): Generator<string> {
  for (const pattern of keep.files) {
    const sought = trials.flatMap((trial) => trial.sought.filter((one) => one.pattern === pattern));
    if (sought.some(({ problem }) => problem === null)) continue;
    if (isReplaced && sought.length === 0) {
      yield `${solver}: ${pattern} is no longer kept for this earlier revision; name the sweep without @ for its present best`;
      continue;
    }
    const [{ problem = "its trials ran without keeping it", mayPass = true } = {}] = sought;
    yield `${solver}: ${pattern} is not kept for a best configuration: ${problem}${mayPass ? "; run the sweep again to make it" : ""}`;
  }
  const without = trials.filter(({ sought }) => sought.length === 0).length;
  if (without > 0 && without < trials.length) {
    yield `${solver}: a best configuration has no files for ${without} of its ${trials.length} trials, which were reused or ran without keeping them; a run makes them only for its best trial on each instance`;
  }
  for (const { trial, value, sought, files } of trials) {
    const second = sought.find(({ rerunValue }) => rerunValue !== null && rerunValue !== value)?.rerunValue;
    if (second === undefined || files.length === 0) continue;
    yield `${solver}: trial ${trial} ran again for its files, and then gave ${second} rather than ${value}`;
  }
}

/** Any text as one plain name of a folder. */
const asName = (text: string): string =>
  text
    .replace(/[^\p{L}\p{N}._=+-]+/gu, "-")
    .replace(/^[.-]+|-+$/g, "")
    .slice(-80) || "unnamed";
