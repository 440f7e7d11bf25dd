import { statfsSync } from "node:fs";
import { Worker as Thread } from "node:worker_threads";
import { ServiceError } from "@sweeplab/core";
import { OutputMeter, ProcessTree, STANDARD_ERROR, STANDARD_OUTPUT, stackOf } from "@sweeplab/processes";
import { describeFailure } from "./failure.ts";
import { abandon, giveUp, isGivingUp, TOO_MUCH_OUTPUT } from "./give-up.ts";
import type { Surroundings, WatchdogData } from "./messages.ts";

const OUTPUTS = [STANDARD_OUTPUT, STANDARD_ERROR];

/** A solver process's protection against its solvers: the main thread's part, and the watchdog thread. */
export class Guard {
  readonly scratch: string;
  private readonly tree: ProcessTree;
  private readonly userTrials = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

  constructor(private readonly surroundings: Surroundings) {
    this.scratch = surroundings.scratch;
    this.tree = new ProcessTree(process.pid, surroundings.mark);
  }

  start(): void {
    const workerData: WatchdogData = { ...this.surroundings, userTrials: this.userTrials };
    new Thread(new URL("./watchdog.js", import.meta.url), { workerData }).unref();
    process.on("disconnect", () => abandon(this.tree, this.scratch));
    process.on("uncaughtException", (thrown) => giveUp(this.tree, stackOf(thrown)));
    process.on("beforeExit", () =>
      giveUp(this.tree, "the solver's promise can never settle: nothing is left to wait for"),
    );
  }

  /** What is printed from now on belongs to the user's code that runs next. */
  clearOutput(): void {
    for (const file of OUTPUTS) file.truncate(0);
    Atomics.add(this.userTrials, 0, 1);
  }

  /** A trial that passes a limit fails even when it ends before the watchdog looks. */
  checkLimits(): void {
    // The watchdog ends a command before it ends this process. That death must not be reported as the command's own.
    if (isGivingUp()) this.tree.kill();
    if (OUTPUTS.some((file) => new OutputMeter(file).overflow() !== undefined)) giveUp(this.tree, TOO_MUCH_OUTPUT);
  }

  /** A module that fails takes what it started with it. It may count on those processes, so it has to start afresh. */
  checkDescendants(cause: string): void {
    if (this.tree.descendants().length > 0) giveUp(this.tree, cause);
  }

  /** The text to store for a trial that failed without ending this process. */
  describeFailure(cause: string, call: string | undefined, isUsers: boolean): string {
    if (isUsers && statfsSync(this.scratch).bavail === 0) {
      throw new ServiceError("its temporary folder is full, so a solver's output is lost; free space, or set TMPDIR");
    }
    return describeFailure(cause, { call, outputs: isUsers ? OUTPUTS : [], scratch: this.scratch });
  }
}
