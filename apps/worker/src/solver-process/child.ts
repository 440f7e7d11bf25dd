import { type ChildProcess, fork } from "node:child_process";
import { closeSync } from "node:fs";
import type { Readable } from "node:stream";
import { messageOf } from "@sweeplab/core";
import {
  createScratch,
  markEnvironment,
  OutputFile,
  ProcessTree,
  removeTree,
  solverEnvironment,
} from "@sweeplab/processes";
import { describeFailure } from "./failure.ts";
import { handOverRoot } from "./hand-over.ts";
import type { FromSolverProcess, ProcessSettings, ToSolverProcess } from "./messages.ts";
import { REASON_DESCRIPTOR, REASON_LENGTH } from "./self-termination.ts";

/** How long the last messages of a dead process may take to arrive, since a descendant can keep its channel open. */
const LAST_MESSAGES_MS = 500;

const ERROR_TAIL_BYTES = 16_000;

export type ChildEvent =
  | ({ kind: "message" } & FromSolverProcess)
  | { kind: "exit"; code: number | null; signal: NodeJS.Signals | null }
  | { kind: "unstartable"; reason: string };

/** One operating-system process for solvers, in a session of its own, read as a sequence of events. */
export class Child {
  /** A process that dies before its first report has failed to start, which is no fault of a solver. */
  hasReported = false;
  /** If so, memory or timers that the trial left behind may be what brings it down later. */
  hasFinishedTrial = false;
  hasEnded = false;
  /** Why it ended itself, if it did. That comes through a pipe, which works on a full disk too. */
  reason = "";
  readonly scratch = createScratch();
  readonly stdout: OutputFile;
  readonly stderr: OutputFile;
  readonly notes: OutputFile;
  /** Those of the three that have been opened. */
  private readonly files: OutputFile[] = [];
  private readonly process: ChildProcess;
  private tree: ProcessTree | undefined;
  private readonly events: ChildEvent[] = [];
  private wake: (() => void) | undefined;

  /** Throws, and leaves nothing behind, when its files cannot be made or the system refuses the process. */
  constructor(
    script: string,
    readonly memoryBytes: number,
    variables: Record<string, string>,
  ) {
    const { mark, env } = markEnvironment({ ...solverEnvironment(), ...variables });
    const settings: ProcessSettings = {
      parent: process.pid,
      memoryBytes,
      mark,
      scratch: this.scratch,
      handOverRoot: handOverRoot(),
    };
    try {
      this.stdout = this.openFile();
      this.stderr = this.openFile();
      this.notes = this.openFile({ isAppended: false });
      this.process = fork(script, [JSON.stringify(settings)], {
        detached: true,
        serialization: "advanced",
        stdio: ["ignore", this.stdout.descriptor, this.stderr.descriptor, "ipc", "pipe", this.notes.descriptor],
        env,
        // Makes Math.pow in users' modules give the bits that it gives on Node 20 and 22, which reject the flag.
        execArgv: Number.parseInt(process.versions.node, 10) >= 24 ? ["--no-use-std-math-pow"] : [],
      });
    } catch (error) {
      this.close();
      throw error;
    }
    if (this.process.pid !== undefined) this.tree = new ProcessTree(this.process.pid, mark);
    // There are no streams when the system has run out of descriptors.
    const reasons = this.process.stdio?.[REASON_DESCRIPTOR] as Readable | undefined;
    reasons?.setEncoding("utf8").on("data", (text: string) => {
      this.reason = (this.reason + text).slice(0, REASON_LENGTH);
    });
    this.process.on("message", (message: Partial<FromSolverProcess> | null) => {
      // A user's module can call process.send too.
      if (typeof message?.attempts !== "string" || !message.activity) return;
      this.hasReported = true;
      this.hasFinishedTrial ||= message.attempts !== "[]";
      this.push({ kind: "message", attempts: message.attempts, activity: message.activity });
    });
    this.process.on("error", (error) => this.end({ kind: "unstartable", reason: messageOf(error) }));
    this.process.on("close", (code, signal) => this.end({ kind: "exit", code, signal }));
    this.process.on("exit", (code, signal) => {
      this.kill();
      setTimeout(() => this.end({ kind: "exit", code, signal }), LAST_MESSAGES_MS).unref();
    });
  }

  get outputs(): OutputFile[] {
    return [this.stdout, this.stderr];
  }

  get lastErrors(): string {
    return this.stderr.tail(ERROR_TAIL_BYTES).trim();
  }

  /** The text to store for the trial that it died in. */
  describeDeath(cause: string, call: string | undefined): string {
    return describeFailure(cause, { call, outputs: this.outputs, scratch: this.scratch });
  }

  send(message: ToSolverProcess): void {
    // A failure to send means that it has died, which arrives as an event.
    this.process.send(message, () => {});
  }

  async next(): Promise<ChildEvent> {
    if (this.events.length === 0) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    return this.events.shift()!;
  }

  /** Ends it and everything that it started. */
  kill(): void {
    this.tree?.kill();
    // Its process id may go to another process from now on.
    this.tree = undefined;
  }

  /** Ends it and frees what it held, after which nothing can be asked about it. Call it once. */
  close(): void {
    this.kill();
    for (const { descriptor } of this.files) closeSync(descriptor);
    removeTree(this.scratch);
  }

  private openFile(options?: { isAppended: boolean }): OutputFile {
    const file = OutputFile.create(options);
    this.files.push(file);
    return file;
  }

  private end(event: ChildEvent): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    // Removed now: if the worker is killed before it calls `close`, no process is left to do it.
    removeTree(this.scratch);
    this.push(event);
  }

  private push(event: ChildEvent): void {
    this.events.push(event);
    this.wake?.();
  }
}
