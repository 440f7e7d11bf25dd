import * as fs from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { MAX_TRIAL_FILES, messageOf, type Step, type TrialKey, trialTime } from "@sweeplab/core";
import { removeTree } from "@sweeplab/processes";
import { FolderWatch } from "./folder-watch.ts";
import { type CheckpointState, contentIn, stateIn } from "./hand-over.ts";

/** A trial runs this many times as long as its last copy took before the next is made, so copies cost it 5%. */
const WORK_PER_COPY = 20;

/** Added to each copy's time, for what sending and storing cost however small it is. */
const FIXED_MS = 2;

/** After this many, a solver is told that it saves too late; see `lateSaves`. */
const MAX_LATE_SAVES = 3;

/** Copies a trial's folder at its reports, for the worker to send. The solver waits meanwhile. */
export class CheckpointSaver {
  private watch: FolderWatch | undefined;
  /**
   * The step whose state the folder holds: the last at whose report it had changed. Undefined when that is not known.
   */
  private step: number | undefined;
  private isCopied = true;
  private dueAt = 0;
  private lastReported: number | undefined;
  /**
   * If the folder was empty at the first report and has changed at every later one: the number of those. Such a solver
   * seems to save after each report instead of before it, so its checkpoints would be a step behind.
   */
  private lateSaves: number | undefined;
  private hasComplained = false;

  /** `resumed` is the checkpoint that the trial carries on from. */
  constructor(
    private readonly trial: TrialKey,
    private readonly place: string,
    resumed?: { folder: string; step: number },
  ) {
    this.watch = resumed && new FolderWatch(resumed.folder);
    this.lastReported = resumed?.step;
    this.watch?.hasChanged();
  }

  /**
   * Call it at each report that a trial could carry on from. `folder` is undefined until the solver has asked for it.
   */
  afterReport(folder: string | undefined, curve: readonly Step[], isLast: boolean): void {
    try {
      if (folder !== undefined) this.watch ??= new FolderWatch(folder);
      this.noteReport(curve, this.watch?.hasChanged() ?? false);
      if (this.lateSaves === MAX_LATE_SAVES)
        throw new Error("it seems to save after it reports a step; save first, then report");
      const isDue = isLast || trialTime() >= this.dueAt;
      if (!isDue || this.isCopied || this.step === undefined || this.lateSaves !== undefined) return;
      const startedAt = trialTime();
      this.copy(
        folder!,
        curve.filter(([step]) => step <= this.step!),
      );
      this.dueAt = trialTime() + WORK_PER_COPY * (trialTime() - startedAt + FIXED_MS);
    } catch (error) {
      // The trial itself can go on.
      if (!this.hasComplained) console.error(`sweeplab saved no checkpoint of this trial: ${messageOf(error)}`);
      this.hasComplained = true;
    }
  }

  /** Takes back the copy that the worker has not begun to send. */
  withdraw(): void {
    const withdrawn = `${this.place}.withdrawn`;
    try {
      fs.renameSync(this.place, withdrawn);
    } catch {
      return;
    }
    removeTree(withdrawn);
  }

  private noteReport(curve: readonly Step[], hasChanged: boolean): void {
    const step = curve.at(-1)![0];
    const isNewStep = step !== this.lastReported;
    if (this.lastReported === undefined && !this.watch?.listing.size) this.lateSaves = 0;
    else if (this.lateSaves !== undefined && isNewStep) this.lateSaves = hasChanged ? this.lateSaves + 1 : undefined;
    // A second report of a step may add metrics, which the copy's curve would lack.
    if (hasChanged || step === this.step) [this.step, this.isCopied] = [step, false];
    // A command that does not wait may have reported several steps since the last look; any may be the cause.
    if (hasChanged && isNewStep && curve.at(-2)?.[0] !== this.lastReported) this.step = undefined;
    this.lastReported = step;
  }

  private copy(folder: string, steps: Step[]): void {
    const watch = this.watch!;
    if (watch.listing.size > MAX_TRIAL_FILES) throw new Error(`its folder holds over ${MAX_TRIAL_FILES} files`);
    const partial = `${this.place}.partial`;
    this.isCopied = true;
    try {
      fs.mkdirSync(contentIn(partial), { recursive: true });
      for (const [path, stats] of watch.listing) copyEntry(folder, path, stats, contentIn(partial));
      // A solver that did not wait, or a thread of its own, may have written part of a later step meanwhile.
      if (watch.hasChanged()) throw new Error("its folder changed while it was copied; finish saving before reporting");
      fs.writeFileSync(stateIn(partial), JSON.stringify({ ...this.trial, steps } satisfies CheckpointState));
      this.withdraw();
      fs.renameSync(partial, this.place);
    } finally {
      removeTree(partial);
    }
  }
}

function copyEntry(folder: string, path: string, stats: fs.Stats, copy: string): void {
  const [from, to] = [join(folder, path), join(copy, path)];
  if (stats.isDirectory()) fs.mkdirSync(to);
  if (stats.isSymbolicLink()) {
    const target = fs.readlinkSync(from);
    // The folder will have another path when the trial carries on.
    fs.symlinkSync(
      isAbsolute(target) && target.startsWith(`${folder}/`) ? relative(dirname(from), target) : target,
      to,
    );
  }
  if (!stats.isFile()) return;
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  // Programs often find their latest state by its date.
  fs.utimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}
