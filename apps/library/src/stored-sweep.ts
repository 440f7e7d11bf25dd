// A stored sweep as a sweep file with its files again, to be edited or planned anew.
import { withName } from "@sweeplab/coordinator";
import { diskFiles, hashBytes } from "@sweeplab/core";
import {
  findBlob,
  type Revision,
  readBlob,
  revisionById,
  revisionsWithSource,
  type Store,
  sourcesOf,
} from "@sweeplab/store";
import { dataOf } from "@sweeplab/user-solvers";
import { isBuiltModule } from "./bundle/secrets.ts";
import { problemNamed } from "./catalog.ts";
import { ownEntriesOf } from "./reuse/evidence.ts";

export interface StoredSweep {
  /** Under the sweep's present name. */
  text: string;
  files: { path: string; hash: string }[];
  /** Where the sweep file lay, if that matters to its solvers. */
  folder?: string | undefined;
  /** Whether a solver runs in that folder, rather than on copies of its files. */
  runsInPlace: boolean;
}

export function storedSweepOf(store: Store, { id, sweep, definition, plan }: Revision): StoredSweep {
  const sources = sourcesOf(store, id);
  const own = ownEntriesOf(plan, (hash, maxBytes) => readBlob(store, hash, maxBytes));
  // Format 2 kept no sources, but it has the files that travel with a solver.
  const hashes = sources
    ? Object.entries({ ...sources.solverFiles, ...sources.instanceFiles })
    : own.flatMap(({ call }) => Object.entries(call.code)).filter(([path]) => !isBuiltModule(path));
  const workingFolder = own.find(({ call }) => call.folder !== undefined)?.call.folder;
  const dataFolder = own.flatMap(({ entry }) => dataOf(entry.solver).folders).find((folder) => folder !== ".");
  return {
    text: withName(definition, sweep),
    files: [...new Map(hashes)].map(([path, hash]) => ({ path, hash })),
    folder: workingFolder === undefined ? dataFolder : (sources?.folder ?? workingFolder),
    runsInPlace: workingFolder !== undefined,
  };
}

/** The files that a revision's instances hold whole, by hash. They are not stored a second time as sources. */
export function filesInInstances(store: Store, { plan }: Revision): Map<string, Uint8Array> {
  const problem = problemNamed(plan.problem.name);
  const instances = problem.keepsFiles ? plan.instances : [];
  const given = instances.map(({ hash }) => problem.give(problem.decode(readBlob(store, hash))));
  return new Map(given.flatMap((one) => (typeof one === "object" ? [[hashBytes(one.content), one.content]] : [])));
}

/** Finds the files that any stored sweep was planned with, by their hashes. */
export class StoredFiles {
  /** By revision. */
  private readonly inInstances = new Map<number, Map<string, Uint8Array>>();

  constructor(private readonly store: Store) {}

  /** A file that was too large to store is taken from where it lay, if it is still the same there. */
  async read(hash: string): Promise<Uint8Array | undefined> {
    const { store, inInstances } = this;
    const stored = findBlob(store, hash);
    if (stored) return stored;
    for (const { revision, sources } of revisionsWithSource(store, hash)) {
      if (!inInstances.has(revision)) inInstances.set(revision, filesInInstances(store, revisionById(store, revision)));
      const held = inInstances.get(revision)!.get(hash);
      if (held) return held;
      const { folder, solverFiles, instanceFiles } = sources;
      const [path] = Object.entries({ ...solverFiles, ...instanceFiles }).find(([, one]) => one === hash) ?? [];
      if (folder === undefined || path === undefined) continue;
      const content = await diskFiles(folder)
        .read(path)
        .catch(() => undefined);
      if (content && hashBytes(content) === hash) return content;
    }
    return undefined;
  }
}
