import { type ChildProcess, fork } from "node:child_process";
import { closeSync } from "node:fs";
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
import type { FromSolverProcess, Surroundings, ToSolverProcess } from "./messages.ts";

/** How long the last messages of a dead process may take to arrive, since a descendant can keep its channel open. */
const LAST_WORDS_MS = 500;

const REASON_BYTES = 16_000;

export type ChildEvent =
  | ({ kind: "message" } & FromSolverProcess)
  | { kind: "exit"; code: number | null; signal: NodeJS.Signals | null }
  | { kind: "unstartable"; reason: string };

/** One operating-system process for solvers, in a session of its own, read as a sequence of events. */
export class Child {
  /** Whether it has ever reported, which a process that our own installation fails to start has not. */
  hasSpoken = false;
  /** Whether it has finished a trial, and so may hold what that left behind. */
  isUsed = false;
  hasEnded = false;
  private readonly scratch = createScratch();
  private readonly stdout = OutputFile.create();
  private readonly stderr = OutputFile.create();
  private readonly reasons = OutputFile.create();
  private readonly process: ChildProcess;
  private tree: ProcessTree | undefined;
  private readonly events: ChildEvent[] = [];
  private wake: (() => void) | undefined;

  /** Throws when the temporary folder cannot be written to. */
  constructor(
    script: string,
    readonly memoryBytes: number,
  ) {
    const { mark, env } = markEnvironment(solverEnvironment());
    const surroundings: Surroundings = { parent: process.pid, memoryBytes, mark, scratch: this.scratch };
    this.process = fork(script, [JSON.stringify(surroundings)], {
      detached: true,
      serialization: "advanced",
      stdio: ["ignore", this.stdout.descriptor, this.stderr.descriptor, "ipc", this.reasons.descriptor],
      env,
      // Makes Math.pow in users' modules give the bits that it gives on Node 20 and 22, which reject the flag.
      execArgv: Number.parseInt(process.versions.node, 10) >= 24 ? ["--no-use-std-math-pow"] : [],
    });
    if (this.process.pid !== undefined) this.tree = new ProcessTree(this.process.pid, mark);
    this.process.on("message", (message: Partial<FromSolverProcess> | null) => {
      // A user's module can call process.send too.
      if (typeof message?.results !== "string" || !message.activity) return;
      this.hasSpoken = true;
      this.isUsed ||= message.results !== "[]";
      this.push({ kind: "message", results: message.results, activity: message.activity });
    });
    this.process.on("error", (error) => this.end({ kind: "unstartable", reason: messageOf(error) }));
    this.process.on("close", (code, signal) => this.end({ kind: "exit", code, signal }));
    this.process.on("exit", (code, signal) => {
      this.kill();
      setTimeout(() => this.end({ kind: "exit", code, signal }), LAST_WORDS_MS).unref();
    });
  }

  /** Why it ended itself, if it did. */
  get reason(): string {
    return this.reasons.read(0, REASON_BYTES).toString();
  }

  get lastErrors(): string {
    return this.stderr.tail(REASON_BYTES).trim();
  }

  /** The text to store for the trial that it died in. */
  describeDeath(cause: string, call: string | undefined): string {
    return describeFailure(cause, { call, outputs: [this.stdout, this.stderr], scratch: this.scratch });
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
    for (const { descriptor } of [this.stdout, this.stderr, this.reasons]) closeSync(descriptor);
    removeTree(this.scratch);
  }

  private end(event: ChildEvent): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    // Now rather than at the slot's next batch, since nothing is left to do it should the worker be killed.
    removeTree(this.scratch);
    this.push(event);
  }

  private push(event: ChildEvent): void {
    this.events.push(event);
    this.wake?.();
  }
}
