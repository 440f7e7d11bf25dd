// Picks out the files that `keep` names, when a trial has ended.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { isInnerPath, MAX_TRIAL_FILES, messageOf, type SoughtFile } from "@sweeplab/core";
import { removeTree, SNAPSHOT_DATE } from "@sweeplab/processes";
import { globSync } from "tinyglobby";

const MAX_NAMES_SHOWN = 5;

/** Where a trial may have written. */
export interface Places {
  /** Undefined if it never asked for it. */
  folder: string | undefined;
  /** Undefined if trials share it, so that its files may be any trial's. */
  workingFolder: string | undefined;
}

/**
 * Puts the files into `target`. Each pattern is looked for in the trial's folder, and failing that in its working
 * folder.
 */
export function gatherKeptFiles(patterns: string[], places: Places, target: string): SoughtFile[] {
  try {
    return patterns.map((pattern) => {
      const [root, paths] = writtenAs(pattern, places);
      if (paths.length === 0) return { pattern, problem: whyMissing(places) };
      if (paths.length > MAX_TRIAL_FILES / patterns.length) {
        return { pattern, problem: `it matches ${paths.length} files, which is too many; pack them into one` };
      }
      for (const path of paths) take(root, path, target, root === places.folder);
      return { pattern };
    });
  } catch (error) {
    removeTree(target);
    return patterns.map((pattern) => ({
      pattern,
      problem: `it could not be read: ${messageOf(error)}`,
      mayPass: true,
    }));
  }
}

/** A working folder can outlast its trial. Backdating its files keeps them from being taken for the next trial's. */
export function markAsSeen(patterns: string[], workingFolder: string): void {
  for (const path of patterns.flatMap((pattern) => newIn(workingFolder, pattern))) {
    fs.utimesSync(join(workingFolder, path), SNAPSHOT_DATE, SNAPSHOT_DATE);
  }
}

function writtenAs(pattern: string, { folder, workingFolder }: Places): [root: string, paths: string[]] {
  const own = folder === undefined ? [] : matchesIn(folder, pattern);
  return own.length > 0 || workingFolder === undefined
    ? [folder ?? "", own]
    : [workingFolder, newIn(workingFolder, pattern)];
}

/** Links are left alone here, since they may lead to the user's `data`. */
function newIn(workingFolder: string, pattern: string): string[] {
  return matchesIn(workingFolder, pattern, false).filter((path) => {
    const file = join(workingFolder, path);
    return fs.realpathSync(file) === file && fs.statSync(file).mtimeMs !== 1000 * SNAPSHOT_DATE;
  });
}

function matchesIn(root: string, pattern: string, followSymbolicLinks = true): string[] {
  // A real file wins, since names such as "model (1).pkl" also read as globs.
  if (fs.existsSync(join(root, pattern)) && fs.statSync(join(root, pattern)).isFile()) return [pattern];
  return globSync(pattern, { cwd: root, dot: true, followSymbolicLinks }).filter(isInnerPath).sort();
}

function whyMissing({ folder, workingFolder }: Places): string {
  const written = [...(folder ? matchesIn(folder, "**") : []), ...(workingFolder ? newIn(workingFolder, "**") : [])];
  const names = `${written.slice(0, MAX_NAMES_SHOWN).join(", ")}${written.length > MAX_NAMES_SHOWN ? " and more" : ""}`;
  const instead = written.length > 0 ? `the trial wrote no such file, only ${names}` : "the trial wrote no files";
  if (workingFolder !== undefined) return instead;
  return `${instead} in its own folder; with inPlace, trials share their working folder, so write it in the trial's`;
}

/** A file in a folder that is about to be removed needs no copy. */
function take(root: string, path: string, target: string, isRootDone: boolean): void {
  const [from, to] = [fs.realpathSync(join(root, path)), join(target, path)];
  if (fs.existsSync(to)) return;
  fs.mkdirSync(dirname(to), { recursive: true });
  try {
    if (isRootDone && from.startsWith(`${root}/`)) return void fs.linkSync(from, to);
  } catch {
    // Some file systems have no links.
  }
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
}
