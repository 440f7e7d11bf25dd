// A stored revision's solvers and instances as they run here. In a bundle, its paths stand for the author's.

import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expandHome, hashBytes, type Params, paramsFromJson, type SolverRef } from "@sweeplab/core";
import { findBlob, type Revision, readBlob, type Store, sourcesOf } from "@sweeplab/store";
import { custom, type DataPlace, dataOf, findData } from "@sweeplab/user-solvers";
import { type Mover, movedData, moverOf } from "../bundle/moves.ts";
import { isBuiltModule } from "../bundle/secrets.ts";
import type { OwnEntry } from "../reuse/evidence.ts";
import { describeFile } from "../reuse/files/describe-file.ts";
import { hashOf } from "../reuse/files/fingerprints.ts";
import { stampsOf, statOf } from "../reuse/files/stamps.ts";
import { without } from "../reuse/identity/outputs.ts";
import { variableIn } from "../reuse/surroundings/agreement.ts";
import { shortList } from "../short-list.ts";

export class Materials {
  /** By entry. */
  readonly solvers: SolverRef[];
  /** Stored instances and solver files that are not what their hashes say, as far as they have been read. */
  readonly altered = new Set<string>();
  private readonly move: Mover;
  private readonly isMoved: boolean;
  private readonly folder: string;
  /** Content that takes the place of what is stored, under the same hash, since trials are seeded by that. */
  private readonly replaced = new Map<string, Uint8Array>();
  private readonly names: Map<string, string>;

  constructor(
    private readonly store: Store,
    private readonly revision: Revision,
    private readonly own: readonly OwnEntry[],
    scratch: string,
  ) {
    const { moves = [], folder = "/" } = sourcesOf(store, revision.id) ?? {};
    this.isMoved = moves.length > 0;
    this.folder = folder;
    const bundle = this.isMoved ? plainPathTo(dirname(store.path), scratch) : "";
    this.move = moverOf(moves.map(([from, place]) => [from, join(bundle, place)]));
    this.names = new Map(revision.plan.instances.map(({ hash, name }) => [hash, name]));
    this.solvers = revision.plan.entries.map(({ solver }) => solver);
    for (const one of own) this.solvers[one.position] = this.solverHere(one);
  }

  readonly read = async (hash: string): Promise<Uint8Array> => {
    const content = this.replaced.get(hash) ?? this.stored(hash);
    if (!this.isMoved || !this.names.has(hash) || this.revision.plan.problem.name !== custom.name) return content;
    const instance = custom.decode(content);
    return typeof instance === "string" ? custom.encode(this.move(instance)) : content;
  };

  paramsOf(json: string): Params {
    return this.isMoved ? movedData(paramsFromJson(json), this.move) : paramsFromJson(json);
  }

  /** What is known to differ here from when the entry's results were stored. */
  async changesFor(entry: number): Promise<string[]> {
    const own = this.own.find(({ position }) => position === entry);
    if (!own) return [];
    const { evidence, call } = own;
    const [absent, changed] = [new Set<string>(), new Set<string>()];
    for (const [path, hash] of Object.entries(call.code)) {
      if (!findBlob(this.store, hash) && !this.replaced.has(hash)) absent.add(path);
    }
    for (const input of evidence.inputs.filter(({ role }) => role !== "output")) {
      const place = input.data && findData(this.move(input.data), dataOf(this.solvers[entry]!).folders);
      for (const [name, hash] of Object.entries(without(input.files, evidence.outputs[input.path]))) {
        const path = place ? join(place, name) : expandHome(this.move(describeFile(input, name)));
        const stamp = stampsOf(path, { maxFiles: 1 }).get("");
        if (!stamp) absent.add(path);
        else if ((await hashOf("", stamp)) !== hash) changed.add(path);
      }
    }
    const env = { ...process.env, ...own.entry.solver.code?.env };
    const variables = Object.entries(evidence.surroundings?.parts ?? {}).flatMap(([label, { kind, isUsed }]) =>
      kind === "variable" && isUsed && !(variableIn(label) in env) ? label : [],
    );
    const hasMovedWords =
      this.isMoved && (call.runner !== undefined || call.words.some((word) => this.move(word) !== word));
    return [
      absent.size > 0 && `missing here: ${shortList([...absent])}`,
      changed.size > 0 && `changed since the results were stored: ${shortList([...changed])}`,
      variables.length > 0 && `set for the stored results, and not here: ${shortList(variables)}`,
      hasMovedWords && "it is given the bundle's paths in place of the author's",
    ].filter((change) => change !== false);
  }

  private solverHere({ entry: { solver }, call }: OwnEntry): SolverRef {
    const { settings, env } = movedData(solver.code!, this.move);
    const [moved, { folders }] = [settings.data as DataPlace | undefined, dataOf(solver)];
    // A bundle has no data. On the author's host it still lies where it did.
    if (moved) settings.data = { paths: moved.paths, folders: [...moved.folders, ...folders] };
    const { files } = settings.place as { files: Record<string, string> };
    for (const [path, hash] of Object.entries(files)) {
      const isStored = findBlob(this.store, hash) !== undefined;
      const supplied = this.move(resolve(this.folder, path));
      // An export leaves secrets out. A solver may not need them, or its reviewer may have put some in their place.
      if (!isStored && this.isMoved && statOf(supplied)?.isFile()) this.replaced.set(hash, readFileSync(supplied));
      else if (!isStored) delete files[path];
      else if (call.runner) this.replace(hash, (text) => JSON.stringify(movedData(JSON.parse(text), this.move)));
      else if (call.folder !== undefined && isBuiltModule(path)) this.replace(hash, this.move);
    }
    // Archives and version control drop empty folders, as irace's execDir often is.
    if (this.isMoved && call.folder !== undefined && this.move(call.folder) !== call.folder) {
      mkdirSync(this.move(call.folder), { recursive: true });
    }
    return { ...solver, code: { blobs: Object.values(files), settings, env } };
  }

  private replace(hash: string, change: (text: string) => string): void {
    this.replaced.set(hash, Buffer.from(change(Buffer.from(this.stored(hash)).toString())));
  }

  private stored(hash: string): Uint8Array {
    const content = readBlob(this.store, hash);
    const name = this.names.get(hash);
    if (hashBytes(content) !== hash)
      this.altered.add(name === undefined ? `the solver file ${hash}` : `the instance ${name}`);
    return content;
  }
}

/** Paths are put into shell commands and scripts as they are, so one with spaces or quotes is reached by a link. */
function plainPathTo(folder: string, scratch: string): string {
  if (/^[\w./-]+$/.test(folder)) return folder;
  const link = join(scratch, "bundle");
  symlinkSync(folder, link);
  return link;
}
