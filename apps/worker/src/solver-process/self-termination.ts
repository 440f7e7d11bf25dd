import { writeSync } from "node:fs";
import { OUTPUT_LIMIT, ProcessTree, removeTree } from "@sweeplab/processes";
import type { ProcessSettings } from "./messages.ts";

/** Where a solver process says why it ends itself: a pipe after its standard streams and its channel. */
export const REASON_DESCRIPTOR = 4;

/** Fits in the pipe, so that writing never waits for the worker. */
export const REASON_LENGTH = 16_000;

const REPARENTING_MS = 100;

export const TIME_LIMIT_REACHED = "the trial reached its time limit";

export const CUTOFF_REACHED = "the trial reached its cutoff";

export const OUT_OF_MEMORY = "ran out of memory";

export const TOO_MUCH_OUTPUT = `printed too much: a trial may print ${OUTPUT_LIMIT.bytes / 1e6} MB, in ${OUTPUT_LIMIT.lines / 1e6} million lines`;

/** Ends this solver process and all that it started, from any thread that is given `memory`. */
export class SelfTermination {
  readonly tree: ProcessTree;
  private readonly begun: Int32Array;

  constructor(
    private readonly settings: ProcessSettings,
    readonly memory = new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT),
  ) {
    this.tree = new ProcessTree(process.pid, settings.mark);
    this.begun = new Int32Array(memory);
  }

  /** Whether another thread is in the middle of `end`. */
  get hasBegun(): boolean {
    return Atomics.load(this.begun, 0) === 1;
  }

  end(reason: string): void {
    if (Atomics.exchange(this.begun, 0, 1) === 1) this.waitForEnd();
    try {
      writeSync(REASON_DESCRIPTOR, reason.slice(0, REASON_LENGTH));
    } finally {
      this.tree.kill();
    }
  }

  /** For when the worker has gone, and so cannot remove this process's files. */
  endAndCleanUp(): void {
    try {
      this.tree.killDescendants();
      const { scratch, parent, handOverRoot } = this.settings;
      removeTree(scratch);
      // A dying worker's channel closes a moment before its children get another parent. A solver can close it too.
      if (process.ppid === parent) Atomics.wait(this.begun, 0, 0, REPARENTING_MS);
      if (process.ppid !== parent) removeTree(handOverRoot);
    } finally {
      this.tree.kill();
    }
  }

  /** Blocks this thread while another ends the process. */
  waitForEnd(): void {
    for (;;) Atomics.wait(this.begun, 0, Atomics.load(this.begun, 0));
  }
}
