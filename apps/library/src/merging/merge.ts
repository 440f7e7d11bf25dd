import { existsSync, statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { type SweepStatus, statusOf } from "@sweeplab/coordinator/status";
import { InputError, quote } from "@sweeplab/core";
import {
  checkInput,
  fileFolderOf,
  hasOurHeader,
  isDatabaseFile,
  latestRevision,
  type MergedSweep,
  type MergeInput,
  Merger,
  newestAttempt,
  Store,
  sharesIn,
} from "@sweeplab/store";
import { DEFAULT_DATABASE } from "../defaults.ts";
import { checkShardsAgree } from "./check-shards.ts";
import { joinEvidence } from "./join-evidence.ts";

export interface MergeOptions {
  /** The database to add them to, which is made if it is missing. Default: sweeplab.db. */
  db?: string;
  /** Joins shards even if they differed in a variable or script that their solver names. */
  allowMixed?: boolean;
  /** Stops after the file in hand, by throwing its reason. Merging again adds the rest. */
  signal?: AbortSignal;
  /** Called before each file is checked, and again before it is added. `done` counts the files before it. */
  onProgress?(progress: { phase: "checking" | "adding"; file: string; done: number; files: number }): void;
}

export interface MergeSummary {
  /** Stored trials that were added, and that the database had already. */
  added: number;
  present: number;
  /** Trials that came with differing results. Each sweep keeps its own, and the `history` view has all. */
  differing: number;
  /** Logs, artifacts and checkpoints that were not found in the folder beside their database. */
  missingFiles: number;
  /** Each with its name here, its `originalName`, and the `files` that had it. */
  sweeps: (MergedSweep & SweepStatus)[];
}

/** Adds databases to one, by content. The inputs are not changed, and none is added unless all are fit to be. */
export async function mergeDatabases(files: readonly string[], options: MergeOptions = {}): Promise<MergeSummary> {
  const { db = DEFAULT_DATABASE, allowMixed, signal, onProgress } = options;
  const distinct = distinctFiles(files, db);
  const announce = async (phase: "checking" | "adding", file: string, done: number): Promise<void> => {
    onProgress?.({ phase, file, done, files: distinct.length });
    await setImmediate();
    signal?.throwIfAborted();
  };
  const inputs: MergeInput[] = [];
  for (const file of distinct) {
    await announce("checking", file, inputs.length);
    inputs.push(checkInput(file));
  }
  checkFingerprints(inputs);
  if (!allowMixed) checkShardsAgree(inputs);
  // A fixed order gives the same trial numbers however the files were listed. The most revisions go first, since
  // they link shorter histories.
  // Shards come next, so that they are compared with another run as a whole.
  inputs.sort(
    (a, b) =>
      b.revisions - a.revisions ||
      b.shares.length - a.shares.length ||
      a.id.localeCompare(b.id) ||
      a.file.localeCompare(b.file),
  );

  const target = Store.open(db, { create: true });
  try {
    if (newestAttempt(target) > 0) checkFingerprints([{ file: db, ...target.identity }, ...inputs]);
    if (!allowMixed) checkShardsAgree([{ file: db, shares: sharesIn(target) }, ...inputs]);
    const merger = new Merger(target, joinEvidence);
    for (const [done, input] of inputs.entries()) {
      await announce("adding", input.file, done);
      merger.add(input);
    }
    const { added, present, differing } = merger;
    const folder = fileFolderOf(target);
    const missingFiles = folder.lacking().filter((hash) => !folder.find(hash)).length;
    const sweeps = merger.sweeps.map((sweep) => ({
      ...statusOf(target, latestRevision(target, sweep.name)!),
      ...sweep,
      files: distinct.filter((file) => sweep.files.includes(file)),
    }));
    return { added, present, differing, missingFiles, sweeps };
  } finally {
    target.close();
  }
}

/** One name for each file, whatever links lead to it. */
function distinctFiles(files: readonly string[], db: string): string[] {
  if (!Array.isArray(files) || files.length === 0 || files.some((file) => typeof file !== "string")) {
    throw new InputError(`received ${quote(files)}; give a list of the databases to merge`);
  }
  const inodeOf = (file: string): string => {
    const { dev, ino } = statSync(file, { bigint: true });
    return `${dev} ${ino}`;
  };
  const target = existsSync(db) ? inodeOf(db) : undefined;
  const byInode = new Map<string, string>();
  for (const file of files) {
    if (!existsSync(file)) throw new InputError(`there is no database at ${file}; check the path, or leave it out`);
    if (inodeOf(file) === target) {
      throw new InputError(
        `${file} is the database to merge into; leave it out of the list, or name another with --db`,
      );
    }
    if (!hasOurHeader(file)) {
      const isSideFile = isDatabaseFile(file);
      const advice = isSideFile
        ? "name only the main file, which brings the others along"
        : "check that it is the right file and that you may read it";
      throw new InputError(`${file} is not a sweeplab database; ${advice}`);
    }
    if (!byInode.has(inodeOf(file))) byInode.set(inodeOf(file), file);
  }
  return [...byInode.values()];
}

function checkFingerprints(databases: Pick<MergeInput, "file" | "fingerprint">[]): void {
  const [first, ...rest] = databases.filter(({ fingerprint }) => fingerprint !== undefined);
  const others = rest.filter(({ fingerprint }) => fingerprint !== first!.fingerprint).map(({ file }) => file);
  if (others.length === 0) return;
  throw new InputError(
    `the results in ${others.join(", ")} come from hosts whose floating-point functions differ from those behind ` +
      `${first!.file}, so the same trial may give other values there. Nothing was merged. Merge each kind into a ` +
      "database of its own, or run those trials again on the same Node version and kind of CPU",
  );
}
