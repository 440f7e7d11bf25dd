import { existsSync, mkdtempSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { type Attempt, type Batch, costOf, messageOf, ServiceError, type Step, type TrialKey } from "@sweeplab/core";
import { NO_SPACE_ADVICE, removeTree } from "@sweeplab/processes";
import { CheckpointSaver } from "./checkpoint-saver.ts";
import { type CheckpointState, contentIn, placeOf, stateIn } from "./hand-over.ts";
import { gatherKeptFiles, markAsSeen } from "./kept-files.ts";

export interface FolderSetting {
  scratch: string;
  /** Only for a batch that keeps files or saves checkpoints. */
  handOver: string | undefined;
  /** The solver's, if no other process shares it. */
  workingFolder: string | undefined;
}

/** A trial's own folder: what it starts with, the checkpoints made of it, and the files kept from it. */
export class TrialFolder {
  /** The steps of the checkpoint that it starts with. */
  readonly earlierSteps: Step[] = [];
  private made: string | undefined;
  private readonly saver: CheckpointSaver | undefined;

  constructor(
    private readonly batch: Batch,
    private readonly trial: TrialKey,
    private readonly setting: FolderSetting,
  ) {
    const { handOver } = setting;
    if (handOver === undefined || !batch.savesCheckpoints) return;
    const fetched = placeOf(handOver, "resume", trial);
    if (existsSync(contentIn(fetched))) {
      renameSync(contentIn(fetched), this.path);
      this.earlierSteps = (JSON.parse(readFileSync(stateIn(fetched), "utf8")) as CheckpointState).steps;
    }
    const last = this.earlierSteps.at(-1);
    const resumed = last && { folder: this.path, step: last[0] };
    this.saver = new CheckpointSaver(trial, placeOf(handOver, "saved", trial), resumed);
  }

  get path(): string {
    try {
      this.made ??= mkdtempSync(join(this.setting.scratch, "trial-"));
      return this.made;
    } catch (error) {
      throw new ServiceError(`it cannot make a trial's folder (${messageOf(error)}); ${NO_SPACE_ADVICE}`);
    }
  }

  get savesCheckpoints(): boolean {
    return this.saver !== undefined;
  }

  /** With `isLast`, the trial stops at this report. */
  offerCheckpoint(curve: readonly Step[], isLast: boolean): void {
    this.saver?.afterReport(this.made, curve, isLast);
  }

  /** Hands over the files that are wanted of the finished attempt, and notes in it what was looked for. */
  finish(attempt: Attempt): Attempt {
    const { keep, objective } = this.batch;
    const { handOver, workingFolder } = this.setting;
    if (attempt.status !== "pruned") this.saver?.withdraw();
    if (!keep || handOver === undefined) return attempt;
    const isHopeless =
      attempt.value === undefined ||
      costOf(attempt.value, objective.direction) > (keep.toBeat ?? Infinity) ||
      keep.except?.includes(attempt.configuration);
    const target = placeOf(handOver, "kept", this.trial);
    // An attempt that has to be repeated may have left its own.
    removeTree(target);
    if (!isHopeless) attempt.sought = gatherKeptFiles(keep.patterns, { folder: this.made, workingFolder }, target);
    if (workingFolder !== undefined) markAsSeen(keep.patterns, workingFolder);
    return attempt;
  }

  remove(): void {
    if (this.made) removeTree(this.made);
  }
}
