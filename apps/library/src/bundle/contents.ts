// What goes into a bundle. The database has what was read when the sweep was planned; the disk has what runs in place.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { expandHome, hashSchema, InputError, isWithin } from "@sweeplab/core";
import { findBlob, type Revision, readBlob, type Sources, type Store } from "@sweeplab/store";
import { dataOf, placesOf } from "@sweeplab/user-solvers";
import type { Input, OwnEntry } from "../reuse/evidence.ts";
import { headOf, isCode } from "../reuse/files/content.ts";
import { baseOf, describeFile } from "../reuse/files/describe-file.ts";
import { hashOf } from "../reuse/files/fingerprints.ts";
import { isTooGeneral, type Stamp, stampsOf, statOf } from "../reuse/files/stamps.ts";
import { matcherOf } from "../reuse/identity/outputs.ts";
import { leftOutKindOf } from "../reuse/left-out/kinds.ts";
import { shortList } from "../short-list.ts";
import { filesInInstances } from "../stored-sweep.ts";
import { Layout, NO_FOLDER } from "./layout.ts";
import type { Move } from "./moves.ts";
import { isBuiltModule } from "./secrets.ts";

/** Of the files that are copied from the disk. */
const MAX_BYTES = 2e9;

/** More of a script than this is not searched for paths. */
const MAX_TEXT_BYTES = 200_000;

export const DATABASE = "sweeplab.db";
export const README = "README.md";

/** A file's content, or where it lies. */
export type Content = Uint8Array | Stamp;

export const REASONS = {
  secret: "may hold a secret",
  database: "a database",
  absent: "no longer where the sweep found it",
  large: `past the limit of ${MAX_BYTES / 1e9} GB`,
  remote: "lies on the service's host",
  data: "listed under data:, which is never copied",
  environment: "installed packages",
  general: "a folder that holds much besides the sweep",
} as const;

export interface Omission {
  /** Where in the bundle it would lie. */
  path: string;
  reason: (typeof REASONS)[keyof typeof REASONS];
}

export interface Gathering {
  store: Store;
  revision: Revision;
  sources: Sources | undefined;
  own: OwnEntry[];
  /** Hashes of files to leave out. */
  withheld: ReadonlyMap<string, string>;
  /** Whether the sweep's paths are this host's. */
  isLocal: boolean;
}

/** All paths are the original host's, and absolute. */
export class Contents {
  readonly layout: Layout;
  readonly files = new Map<string, Content>();
  /** The files that the results are known to rest on, bundled or not. Solvers may write to the others. */
  readonly inputs = new Set<string>();
  /** Solvers may expect them to be there, even when they are empty. */
  readonly folders = new Set<string>();
  readonly omissions = new Map<string, Omission>();
  /** To places relative to the bundle. */
  readonly moves: Move[] = [];
  /** By entry: the paths that it reads where they lie, and whether it writes to any. */
  readonly named = new Map<number, { reads: Set<string>; writes: boolean }>();
  private readonly changed = new Set<string>();
  private readonly searched = new Set<string>();
  private readonly texts: string;
  private readonly data: string[];
  private bytesLeft = MAX_BYTES;

  private constructor(private readonly from: Gathering) {
    const { sources, own } = from;
    const folder = sources?.folder ?? own.find(({ call }) => call.folder)?.call.folder ?? NO_FOLDER;
    const paths = [sources?.solverFiles, sources?.instanceFiles, ...own.map(({ call }) => call.code)];
    const texts = [...paths.flatMap((files) => Object.keys(files ?? {})), ...this.inPlaceTexts()];
    this.texts = texts.join("\n");
    this.layout = new Layout(folder, texts);
    if (folder !== "/") this.addMove(folder);
    this.data = own.flatMap(({ entry }) => dataOf(entry.solver).paths.flatMap((path) => placesOf(path, [folder])));
    for (const path of this.data) if (this.layout.isInside(path, folder)) this.omit(path, REASONS.data);
  }

  /** Refuses files that have changed since the results were stored, since a reviewer would get other numbers. */
  static async gather(from: Gathering): Promise<Contents> {
    const contents = new Contents(from);
    await contents.addPlanned();
    for (const own of from.own) for (const input of own.evidence.inputs) await contents.addInput(own, input);
    for (const own of from.isLocal ? from.own : []) await contents.addWorkingFolder(own);
    if (contents.changed.size === 0) return contents;
    throw new InputError(
      `${shortList([...contents.changed])} changed since the results were stored, so a bundle would not give them again; ` +
        "put back what was there, or run the sweep file again first",
    );
  }

  /** What solvers that run in place read their paths from: the sweep file, irace's files, and the scripts that they are known to use. */
  private inPlaceTexts(): string[] {
    const { store, revision, sources, own, isLocal } = this.from;
    const inPlace = own.filter(({ call }) => call.folder !== undefined);
    if (inPlace.length === 0 || !isLocal) return [];
    const hasRunner = inPlace.some(({ call }) => call.runner);
    const stored = Object.values(hasRunner ? (sources?.solverFiles ?? {}) : {}).map((hash) => findBlob(store, hash));
    const scripts = inPlace.flatMap((one) => [
      ...one.evidence.inputs.flatMap(({ path, role }) => (role === "program" || isCode(path) ? expandHome(path) : [])),
      ...foundFilesOf(one).flatMap(({ path, isUsed }) => (isUsed ? path : [])),
    ]);
    const heads = [...new Set(scripts)].map((path) => headOf(path, MAX_TEXT_BYTES));
    const definition = revision.definition.replace(/^\s*(#|\$schema).*/gm, "");
    return [definition, ...stored.map((content) => Buffer.from(content ?? []).toString()), ...heads].filter(
      (text) => !text.includes("\0"),
    );
  }

  private async addPlanned(): Promise<void> {
    const { store, sources, own, withheld } = this.from;
    const code = own.flatMap(({ call }) => Object.entries(call.code)).filter(([path]) => !isBuiltModule(path));
    const instanceFiles = filesInInstances(store, this.from.revision);
    const read = Object.entries({ ...sources?.solverFiles, ...sources?.instanceFiles });
    for (const [written, hash] of [...code, ...read]) {
      const path = this.layout.resolve(written);
      const content = findBlob(store, hash) ?? instanceFiles.get(hash);
      if (withheld.has(hash)) this.omit(path, REASONS.secret);
      else if (content) this.files.set(path, content);
      else await this.addFromDisk(path, hash);
      this.inputs.add(path);
      if (written.startsWith("/") && !this.layout.isInside(path, this.layout.folder)) this.addMove(path);
    }
  }

  /** A path that a solver is given. Many are only words that look like paths, and do not exist. */
  private async addInput({ position, evidence, call }: OwnEntry, input: Input): Promise<void> {
    if (input.data !== undefined) return;
    const outputs = evidence.outputs[input.path];
    const isOutput = input.role === "output" || outputs !== undefined;
    const names = Object.keys(input.files).filter((name) => !matcherOf(outputs)(name));
    const base = baseOf(expandHome(input.path));
    const stat = this.from.isLocal ? statOf(base) : undefined;
    const folder = stat?.isDirectory() ? base : dirname(base);
    if (names.length === 0 && (isTooGeneral(folder) || !(stat || (isOutput && statOf(folder))))) return;

    const named = this.named.get(position) ?? { reads: new Set(), writes: false };
    this.named.set(position, named);
    named.writes ||= isOutput || names.length === 0;
    this.folders.add(folder);
    if (!this.layout.isInside(base, this.layout.folder)) this.addMove(base);
    if (call.runner) this.addInstanceFolders(base);
    if (names.length === 0 && stat?.size === 0 && stat.isFile()) this.files.set(base, new Uint8Array());
    for (const name of names) {
      await this.addFromDisk(
        expandHome(describeFile(input, name)),
        input.role === "output" ? undefined : input.files[name],
      );
      named.reads.add(base);
    }
  }

  /** An irace scenario names the folder of its instances, in quotation marks, rather than each of them. */
  private addInstanceFolders(path: string): void {
    for (let folder = dirname(path); !isTooGeneral(folder); folder = dirname(folder)) {
      if (this.searched.has(folder) || this.layout.isInside(folder, this.layout.folder)) return;
      this.searched.add(folder);
      const endings = ['"', "'", '/"', "/'"];
      const isNamed = (text: string): boolean => endings.some((ending) => this.texts.includes(text + ending));
      if (spellingsOf(folder).some(isNamed)) this.addMove(folder);
    }
  }

  /** A solver that runs in place may read anything around it. */
  private async addWorkingFolder(own: OwnEntry): Promise<void> {
    const { layout } = this;
    const { call, evidence } = own;
    if (call.folder === undefined) return;
    this.folders.add(call.folder);
    if (!layout.isInside(call.folder, layout.folder)) this.addMove(call.folder);
    const written = new Set(evidence.written);
    for (const { path, label, digest, isUsed } of foundFilesOf(own)) {
      const isNear = layout.isInside(path) && !layout.isInside(path, layout.folder);
      if (isUsed && layout.isInside(path)) await this.addFromDisk(path, written.has(label) ? undefined : digest);
      else if (isNear) await this.addFromDisk(path);
    }
    if (isTooGeneral(layout.folder)) this.omit(layout.folder, REASONS.general);
    else if (!existsSync(layout.folder)) this.omit(layout.folder, REASONS.absent);
    else this.addFolder(layout.folder, own);
    this.addPathsAbove(call.folder);
    for (const [path, hash] of Object.entries(call.code)) {
      const built = isBuiltModule(path) ? Buffer.from(readBlob(this.from.store, hash)).toString() : "";
      for (const [, root] of built.matchAll(/"(\/[^"\n]*\/node_modules\/(?:@[^/"]+\/)?[^/"]+)/g))
        this.addPackage(root!);
    }
  }

  /** Such as `$(dirname $0)/../bin/solver`, which only a shell can resolve for certain. */
  private addPathsAbove(workingFolder: string): void {
    const { layout } = this;
    for (const written of new Set(this.texts.match(/(?<![\w.])(\.\.\/)+(?!node_modules)\w[\w./-]*/g))) {
      for (const path of [workingFolder, layout.folder].map((folder) => resolve(folder, written))) {
        if (!layout.isInside(path) || layout.isInside(path, layout.folder) || isTooGeneral(path)) continue;
        for (const [name, stamp] of stampsOf(path)) {
          if (!leftOutKindOf(stamp.file, name || basename(path))) this.copy(stamp.file, stamp);
        }
      }
    }
  }

  private addFolder(folder: string, { evidence, call }: OwnEntry): void {
    const outputs = Object.entries(evidence.outputs).map(([path, patterns]) => [path, matcherOf(patterns)] as const);
    const isDeclared = matcherOf(call.outputs.map((path) => resolve(call.folder!, expandHome(path))));
    const isOutput = (path: string): boolean =>
      isDeclared(path) ||
      outputs.some(([base, matches]) => isWithin(path, base) && matches(path.slice(base.length + 1)));
    const skips = (name: string): boolean => {
      const path = join(folder, name);
      if (this.data.includes(path)) return true;
      if (!statOf(path)?.isDirectory()) return isOutput(path);
      const isEnvironment =
        basename(name) === "node_modules" || ["pyvenv.cfg", "conda-meta"].some((mark) => existsSync(join(path, mark)));
      if (isEnvironment) this.omit(path, REASONS.environment);
      const isHidden = basename(name).startsWith(".") && !this.texts.includes(`${basename(name)}/`);
      const isSkipped = name !== "" && (isEnvironment || isHidden || isBundle(path));
      if (!isSkipped) this.folders.add(path);
      return isSkipped;
    };
    for (const [name, stamp] of [...stampsOf(folder, { skips })].sort(([, a], [, b]) => a.bytes - b.bytes)) {
      const kind = leftOutKindOf(stamp.file, name);
      const isUnusedDatabase = headOf(stamp.file, 15) === "SQLite format 3" && !this.texts.includes(basename(name));
      if (kind === "secret") this.omit(stamp.file, REASONS.secret);
      else if (kind === undefined && isUnusedDatabase) this.omit(stamp.file, REASONS.database);
      else if (kind === undefined) this.copy(stamp.file, stamp);
    }
  }

  /** A package that a module imports where it lies, and those that it depends on. */
  private addPackage(root: string): void {
    const place = join(this.layout.folder, root.slice(root.indexOf("/node_modules/")));
    const manifest = join(root, "package.json");
    if (this.folders.has(place) || !existsSync(manifest)) return;
    this.folders.add(place);
    this.omissions.delete(join(this.layout.folder, "node_modules"));
    this.moves.push([root, this.layout.placeOf(place)]);
    for (const [name, stamp] of stampsOf(root)) this.copy(join(place, name), stamp);
    const { dependencies, optionalDependencies } = JSON.parse(readFileSync(manifest, "utf8"));
    const installed = root.slice(0, root.indexOf("/node_modules/"));
    for (const name of Object.keys({ ...dependencies, ...optionalDependencies })) {
      this.addPackage(join(installed, "node_modules", name));
    }
  }

  private async addFromDisk(path: string, expected?: string): Promise<void> {
    const isInput = hashSchema.safeParse(expected).success;
    if (isInput) this.inputs.add(path);
    if (this.omissions.has(path) || this.files.has(path)) return;
    if (!this.from.isLocal) return this.omit(path, REASONS.remote);
    const stamp = stampsOf(path, { maxFiles: 1 }).get("");
    if (!stamp) return this.omit(path, REASONS.absent);
    const kind = leftOutKindOf(path, basename(path));
    if (kind === "secret" || kind === "database") return this.omit(path, REASONS[kind]);
    this.copy(path, stamp);
    if (isInput && this.files.has(path) && (await hashOf("", stamp)) !== expected) this.changed.add(path);
  }

  private copy(path: string, stamp: Stamp): void {
    if (this.files.has(path) || this.omissions.has(path)) return;
    if (this.data.some((place) => isWithin(path, place))) return;
    if (stamp.bytes > this.bytesLeft) {
      this.omit(path, REASONS.large);
      return;
    }
    this.bytesLeft -= stamp.bytes;
    this.files.set(path, stamp);
  }

  private omit(path: string, reason: Omission["reason"]): void {
    if (!this.files.has(path)) this.omissions.set(path, { path: this.layout.placeOf(path), reason });
  }

  private addMove(path: string): void {
    for (const from of spellingsOf(path)) this.moves.push([from, this.layout.placeOf(path)]);
  }
}

function spellingsOf(path: string): string[] {
  if (!path.startsWith(`${homedir()}/`)) return [path];
  return [path, ...["~", "$HOME", `\${HOME}`].map((home) => home + path.slice(homedir().length))];
}

const isBundle = (folder: string): boolean =>
  existsSync(join(folder, DATABASE)) && headOf(join(folder, README), 2000).includes("sweeplab verify");

/** The files that a run saw around a solver, or at paths in its code. */
export function foundFilesOf({
  call,
  evidence,
}: OwnEntry): { path: string; label: string; digest: string; isUsed?: boolean }[] {
  return Object.entries(evidence.surroundings?.parts ?? {}).flatMap(([label, part]) => {
    const [, name] = /^the file (?!(?:.* )?at \$\w+$)(.+)/.exec(label) ?? [];
    return name === undefined ? [] : { ...part, label, path: resolve(call.folder ?? "/", expandHome(name)) };
  });
}
