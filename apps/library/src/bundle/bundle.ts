import { chmodSync, copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { hashBytes, InputError } from "@sweeplab/core";
import { createScratch, removeTree } from "@sweeplab/processes";
import {
  copySweep,
  fileFolderOf,
  findRevision,
  leaveOutCheckpoints,
  lockFolderOf,
  type Revision,
  type Sources,
  Store,
  saveSources,
  sourcesOf,
} from "@sweeplab/store";
import { isAblation } from "../ablation/rounds.ts";
import { checkFolderIsNew, writeNewFolder } from "../new-folder.ts";
import { type ReadOptions, withStore } from "../reading/open.ts";
import type { OwnEntry } from "../reuse/evidence.ts";
import { isCode } from "../reuse/files/content.ts";
import { checksumsOf } from "./checksums.ts";
import { type Content, Contents, DATABASE, type Omission, README } from "./contents.ts";
import { type Mover, moverOf } from "./moves.ts";
import { headOfContent, needsOf } from "./needs.ts";
import { readmeOf } from "./readme.ts";
import { recordedEntriesOf } from "./recorded-entries.ts";
import { unpublishableOf } from "./secrets.ts";
import { type Rewriting, rewriteSweepFile } from "./sweep-file.ts";

export { describeOmissions } from "./readme.ts";

export interface Bundle {
  /** Within the folder. Null for an ablation, which has none. */
  sweepFile: string | null;
  /** Besides the database, the sweep file and the README. */
  files: string[];
  /** What its solvers need besides sweeplab, such as "the program python3". */
  needs: string[];
  leftOut: Omission[];
  /** Why running its sweep file from nothing may not give the stored results. */
  caveats: string[];
}

/** Writes a new folder with all that it takes to verify and rerun a sweep. None of the sweep's code is run. */
export function exportBundle(sweep: string, folder: string, options: ReadOptions = {}): Promise<Bundle> {
  return withStore(options, (store) => writeBundle(store, sweep, folder, { isLocal: true }));
}

/** The same from a database that another host has sent. Its paths are that host's, so nothing is read from them. */
export async function bundleReceived(
  sweep: string,
  folder: string,
  receive: (db: string) => Promise<void>,
): Promise<Bundle> {
  const scratch = createScratch();
  try {
    const db = join(scratch, DATABASE);
    await receive(db);
    return await withStore({ db }, (store) => writeBundle(store, sweep, folder, { isLocal: false }));
  } finally {
    removeTree(scratch);
  }
}

async function writeBundle(
  store: Store,
  sweep: string,
  folder: string,
  { isLocal }: { isLocal: boolean },
): Promise<Bundle> {
  const revision = findRevision(store, sweep);
  const sources = sourcesOf(store, revision.id);
  if (sources?.moves) throw new InputError(`${store.path} is a bundle's database; copy its folder instead`);
  checkFolderIsNew(folder);
  const own = await recordedEntriesOf(store, revision, { isLocal });
  const withheld = unpublishableOf(store, revision);
  const contents = await Contents.gather({ store, revision, sources, own, withheld, isLocal });
  const { layout, moves } = contents;
  const move = moverInSweep(contents, own);
  const files = placedFiles(contents, revision, sources, own, move);
  const bundle: Bundle = {
    sweepFile: isAblation(revision.plan) ? null : freeName(files, layout.placeOf(layout.folder)),
    files: [...files.keys()].sort(),
    needs: await needsOf(own, contents),
    leftOut: [...contents.omissions.values()],
    caveats: caveatsOf(
      revision,
      sources,
      move(revision.definition) !== revision.definition || own.some(({ call }) => call.runner),
    ),
  };
  if (bundle.sweepFile !== null) {
    const rewriting = { name: revision.sweep, move, entries: additionsOf(own, contents) };
    files.set(bundle.sweepFile, Buffer.from(rewriteSweepFile(revision.definition, rewriting)));
  }
  files.set(README, Buffer.from(readmeOf(store, revision, bundle)));

  await writeNewFolder(folder, async (partial) => {
    for (const path of contents.folders) mkdirSync(join(partial, layout.placeOf(path)), { recursive: true });
    const programs = new Set(
      own.flatMap(({ call }) => call.words.slice(0, 1).map((word) => layout.placeOf(layout.resolve(word)))),
    );
    for (const [place, content] of files) writeFile(join(partial, place), content, programs.has(place));
    const inputs = [...contents.inputs].map((input) => freePlace(layout.placeOf(input))).sort();
    const checksums = [...(await checksumsOf(partial, bundle.sweepFile ? [bundle.sweepFile, ...inputs] : inputs))];
    const path = join(partial, DATABASE);
    // Programs print paths, host names and tokens, and nobody reads every log before publishing.
    copySweep(store, revision.sweep, revision.number, path, [...withheld.keys()], { hasLogs: false });
    const copy = Store.open(path);
    try {
      const moved = { solverFiles: {}, instanceFiles: {}, ...sources, folder: layout.folder, moves };
      copy.write(() => saveSources(copy, revision.id, { ...moved, bundle: { database: copy.identity.id, checksums } }));
      leaveOutCheckpoints(copy);
      fileFolderOf(copy).fillFrom(fileFolderOf(store));
      fileFolderOf(copy).forgetPlaces();
    } finally {
      copy.close();
    }
    // It names this host's mounts.
    rmSync(lockFolderOf(path), { recursive: true, force: true });
  });
  return bundle;
}

/** Makes paths relative to the sweep file. irace's instances are named without a leading `./`. */
function moverInSweep({ moves, layout }: Contents, own: OwnEntry[]): Mover {
  const move = moverOf(moves.map(([from, place]) => [from, layout.reach(place)]));
  if (!own.some(({ call }) => call.runner)) return move;
  return (text) => (move(text) === text ? text : move(text).replace(/(?<![\w./])\.\//g, ""));
}

/** By their places in the bundle. */
function placedFiles(
  contents: Contents,
  revision: Revision,
  sources: Sources | undefined,
  own: OwnEntry[],
  move: Mover,
): Map<string, Content> {
  const { layout } = contents;
  const runners = own.flatMap(({ call }) => call.runner ?? []);
  const shipped = new Set(own.flatMap(({ call }) => Object.keys(call.code)));
  const isScenarioFile = (path: string): boolean =>
    runners.length > 0 &&
    Object.hasOwn(sources?.solverFiles ?? {}, path) &&
    !runners.includes(path) &&
    !shipped.has(path) &&
    (!isCode(path) || /\.r$/i.test(path));
  const files = new Map<string, Content>();
  for (const [path, content] of contents.files) {
    const isStored = content instanceof Uint8Array;
    // A folder that travels with a solver may hold the sweep file itself.
    if (isStored && hashBytes(content) === hashBytes(revision.definition)) continue;
    const place = layout.placeOf(path);
    const text = isStored && isScenarioFile(path) ? Buffer.from(content).toString() : "";
    const moved = move(text) === text ? content : Buffer.from(text.split("\n").map(move).join("\n"));
    files.set(freePlace(place), moved);
  }
  return files;
}

const freePlace = (place: string): string => ([README, DATABASE].includes(place) ? `original-${place}` : place);

function freeName(files: ReadonlyMap<string, Content>, folder: string): string {
  let name = "sweep.yaml";
  while (files.has(join(folder, name))) name = `bundled-${name}`;
  return join(folder, name);
}

/** A snapshot holds only the files that are listed, and no folder for a solver's outputs. */
function additionsOf(own: OwnEntry[], { named, layout }: Contents): Rewriting["entries"] {
  const additions: Rewriting["entries"] = new Map();
  for (const [position, { reads, writes }] of named) {
    if (own.some((one) => one.position === position && one.call.folder !== undefined)) continue;
    const files = [...reads].map((path) => layout.reach(layout.placeOf(path)));
    additions.set(position, writes ? { inPlace: true } : { files });
  }
  return additions;
}

function caveatsOf({ plan, number }: Revision, sources: Sources | undefined, hasMovedPaths: boolean): string[] {
  const { search, budgets } = plan;
  const sampled = search.strategy === "grid" ? undefined : search;
  const caveats = [
    !sources &&
      !isAblation(plan) &&
      "An earlier sweeplab stored this sweep without its instance files and the sources of its modules, so the sweep file may lack them. Run the original sweep file once, which repeats no trial, and export again.",
    sampled?.parallel === "auto" &&
      "With `parallel: auto` the search depends on the order in which results arrive, so it will choose other trials.",
    sampled &&
      number > 1 &&
      "The search may have been continued from an earlier revision. In one go it can choose other trials.",
    sampled?.from &&
      `The search took hints from ${sampled.from.join(", ")}. The sweep file here does without them, so it will choose other trials.`,
    budgets.some(({ seconds }) => seconds !== undefined) && "Results under a budget in seconds depend on the host.",
    hasMovedPaths &&
      "Solvers are given this folder's paths in place of the author's. One whose result depends on a path's text gives other numbers.",
  ];
  return caveats.filter((caveat) => typeof caveat === "string");
}

/** The database keeps no permissions, so a program is recognised by its first bytes. */
function writeFile(path: string, content: Content, isProgram: boolean): void {
  mkdirSync(dirname(path), { recursive: true });
  if (content instanceof Uint8Array) writeFileSync(path, content);
  else copyFileSync(content.file, path);
  const mayRun = content instanceof Uint8Array ? /^(#!|.ELF)/.test(headOfContent(content, 4)) : content.isExecutable;
  chmodSync(path, isProgram || mayRun ? 0o755 : 0o644);
}
