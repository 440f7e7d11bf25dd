import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Attempt, type AttemptFile, type Batch, type FileService, messageOf } from "@sweeplab/core";
import { removeTree } from "@sweeplab/processes";
import { trialsOf } from "./batch-trials.ts";
import { fetchCheckpoint, sendCheckpoint } from "./checkpoint-transfer.ts";
import { sendFile, withRetries } from "./file-transfer.ts";
import { sendLargeLogs } from "./large-logs.ts";
import { unwritableFolderFault } from "./solver-process/disk-fault.ts";
import { listFolder } from "./solver-process/folder-listing.ts";
import { handOverRoot, placeOf } from "./solver-process/hand-over.ts";

const POLL_MS = 100;

/** A place that the solver process has finished writing. */
const SAVED = /^saved-[^.]+$/;

/** A worker may exit while it still tries to send files, with no solver process left to remove them. */
const removeRoot = (): void => removeTree(handOverRoot());

/** The worker's side of one batch's files: it fetches checkpoints before the trials, and sends what they leave. */
export class BatchFiles {
  /** Its calls are retried while the queue or the coordinator is unavailable, until `giveUp`. */
  private readonly service: FileService;
  /** Undefined for a batch that neither keeps files nor saves checkpoints. */
  handOver: string | undefined;
  isFetching = false;
  private readonly givingUp = new AbortController();
  private readonly solved = new AbortController();
  private sending: Promise<void> | undefined;

  constructor(
    private readonly batch: Batch,
    private readonly source: FileService,
    private readonly log: (line: string) => void,
  ) {
    this.service = withRetries(source, this.givingUp.signal);
  }

  /** Call it before the batch's trials run. Gives the fault of this host, if there is one. */
  async prepare(interruption: AbortSignal): Promise<string | undefined> {
    const { keep, savesCheckpoints } = this.batch;
    if (!keep && !savesCheckpoints) return undefined;
    try {
      mkdirSync(handOverRoot(), { recursive: true, mode: 0o700 });
      process.off("exit", removeRoot).on("exit", removeRoot);
      this.handOver = mkdtempSync(join(handOverRoot(), "batch-"));
    } catch (error) {
      return unwritableFolderFault(error);
    }
    if (!savesCheckpoints) return undefined;
    this.isFetching = true;
    await this.fetchCheckpoints(this.handOver, interruption);
    this.isFetching = false;
    this.sending = this.sendCheckpoints(this.handOver);
    return undefined;
  }

  /** Sends what is left to send, and names it in the attempts. A result is kept even if its files cannot be sent. */
  async complete(attempts: Attempt[]): Promise<void> {
    await sendLargeLogs(this.source, attempts, this.givingUp.signal);
    if (this.handOver === undefined) return;
    this.solved.abort();
    await this.sending;
    for (const attempt of attempts) await this.sendKept(attempt, placeOf(this.handOver, "kept", attempt));
    this.remove();
  }

  /** Makes `complete` end soon, without the files that are still to be sent. */
  giveUp(): void {
    this.givingUp.abort(new Error("its worker had to leave"));
  }

  remove(): void {
    this.solved.abort();
    if (this.handOver === undefined || !existsSync(this.handOver)) return;
    removeTree(this.handOver);
    if (readdirSync(handOverRoot()).length > 0) return;
    rmdirSync(handOverRoot());
    process.off("exit", removeRoot);
  }

  private async fetchCheckpoints(handOver: string, interruption: AbortSignal): Promise<void> {
    const { batch } = this;
    const service = withRetries(this.source, interruption);
    const wanted = trialsOf(batch).map(({ trial, cell }) => ({ batch, trial, limit: cell.limit }));
    const startOver = (error: unknown): undefined => {
      if (!interruption.aborted) this.log(`a trial starts from step 1, without its checkpoint: ${messageOf(error)}`);
    };
    const found = await service.findCheckpoints(wanted.map(({ trial }) => trial)).catch(startOver);
    for (const [index, one] of wanted.entries()) {
      const description = found?.[index];
      if (!description) continue;
      await fetchCheckpoint(service, description, placeOf(handOver, "resume", one.trial), one).catch(startOver);
    }
  }

  /** One at a time. The solver process replaces a copy that waits, so a slow network only makes them rarer. */
  private async sendCheckpoints(handOver: string): Promise<void> {
    const taken = join(handOver, "sending");
    for (let isOver = false; !isOver; ) {
      await sleep(POLL_MS, undefined, { signal: this.solved.signal }).catch(() => {});
      isOver = this.solved.signal.aborted;
      for (const name of existsSync(handOver) ? readdirSync(handOver).filter((one) => SAVED.test(one)) : []) {
        try {
          renameSync(join(handOver, name), taken);
          await sendCheckpoint(this.service, taken, this.batch.objective.direction);
        } catch (error) {
          // Nothing was taken if the solver process has just withdrawn it.
          if (existsSync(taken)) this.log(`a checkpoint was not stored: ${messageOf(error)}`);
        }
        removeTree(taken);
      }
    }
  }

  private async sendKept(attempt: Attempt, place: string): Promise<void> {
    const { patterns = [], isRerun } = this.batch.keep ?? {};
    const failFor = (problem: string): void => {
      attempt.sought = patterns.map((pattern) => ({ pattern, problem, mayPass: true }));
    };
    if (isRerun && !attempt.sought) failFor(`the trial failed when it was run again: ${attempt.error?.split("\n")[0]}`);
    if (attempt.status !== "ok" || !attempt.sought || !existsSync(place)) return;
    try {
      const files: AttemptFile[] = [];
      for (const [path, stats] of listFolder(place)) {
        if (stats.isFile())
          files.push({ ...(await sendFile(this.service, join(place, path))), kind: "artifact", path });
      }
      attempt.files = [...(attempt.files ?? []), ...files];
    } catch (error) {
      failFor(`it could not be stored: ${messageOf(error)}`);
    }
  }
}
