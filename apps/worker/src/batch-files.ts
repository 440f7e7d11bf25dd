import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Attempt, type AttemptFile, type Batch, type FileService, messageOf } from "@sweeplab/core";
import { NO_SPACE_ADVICE, removeTree } from "@sweeplab/processes";
import { fetchCheckpoint, sendCheckpoint } from "./checkpoint-transfer.ts";
import { patient, sendFile } from "./file-transfer.ts";
import { sendLargeLogs } from "./large-logs.ts";
import { listFolder } from "./solver-process/folder-listing.ts";
import { handOverRoot, placeOf } from "./solver-process/hand-over.ts";

const LOOK_MS = 100;

/** A place that the solver process has finished writing. */
const SAVED = /^saved-[^.]+$/;

/** A worker may exit while it still tries to send files, with no solver process left to remove them. */
const removeRoot = (): void => removeTree(handOverRoot());

/** The worker's side of one batch's files: it fetches checkpoints before the trials, and sends what they leave. */
export class BatchFiles {
  /** Its calls wait out a queue or coordinator that is away, until `giveUp`. */
  readonly service: FileService;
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
    this.service = patient(source, this.givingUp.signal);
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
      return `its temporary folder cannot be written to (${messageOf(error)}); ${NO_SPACE_ADVICE}`;
    }
    if (!savesCheckpoints) return undefined;
    this.isFetching = true;
    await this.fetchCheckpoints(this.handOver, interruption);
    this.isFetching = false;
    this.sending = this.sendCheckpoints(this.handOver);
    return undefined;
  }

  /** Sends what is left to send, and names it in the attempts. Files that cannot be sent cost no result. */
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
    const service = patient(this.source, interruption);
    const wanted = batch.cells.flatMap(({ configuration, instance, seeds, limit }) =>
      seeds.map((seed) => ({ batch, trial: { configuration, instance, seed }, limit })),
    );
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
      await sleep(LOOK_MS, undefined, { signal: this.solved.signal }).catch(() => {});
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
