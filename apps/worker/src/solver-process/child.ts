import { type ChildProcess, fork } from "node:child_process";
import { messageOf } from "@sweeplab/core";
import type { FromSolverProcess, ToSolverProcess } from "./messages.ts";

const OUTPUT_TAIL_LENGTH = 2000;

/** How long the last words of a dead process may take to arrive, since its descendants can keep its pipes open. */
const LAST_WORDS_MS = 500;

export interface ChildOptions {
  /** The program that calls `serveBatches`. */
  script: string;
  memoryBytes: number;
}

export type ChildEvent =
  | ({ kind: "message" } & FromSolverProcess)
  | { kind: "exit"; code: number | null; signal: NodeJS.Signals | null }
  | { kind: "unstartable"; reason: string };

/** One operating-system process for solvers, in a process group of its own, read as a sequence of events. */
export class Child {
  /** The end of what it has printed since `output` was last cleared. */
  output = "";
  /** Whether it has ever reported, which a process that our own installation fails to start has not. */
  hasSpoken = false;
  hasEnded = false;
  private readonly process: ChildProcess;
  private readonly events: ChildEvent[] = [];
  private wake: (() => void) | undefined;

  constructor({ script, memoryBytes }: ChildOptions) {
    this.process = fork(script, [String(process.pid), String(memoryBytes)], {
      detached: true,
      serialization: "advanced",
      stdio: ["ignore", "pipe", "pipe", "ipc"],
      // Ours hold the Redis password and the service's token.
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("SWEEPLAB_"))),
      // Makes Math.pow in users' modules give the bits that it gives on Node 20 and 22, which reject the flag.
      execArgv: Number.parseInt(process.versions.node, 10) >= 24 ? ["--no-use-std-math-pow"] : [],
    });
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream?.setEncoding("utf8").on("data", (text: string) => {
        this.output = (this.output + text).slice(-OUTPUT_TAIL_LENGTH);
      });
    }
    this.process.on("message", (message: Partial<FromSolverProcess> | null) => {
      // A user's module can call process.send too.
      if (typeof message?.results !== "string" || !message.activity) return;
      this.hasSpoken = true;
      this.push({ kind: "message", results: message.results, activity: message.activity });
    });
    this.process.on("error", (error) => this.end({ kind: "unstartable", reason: messageOf(error) }));
    this.process.on("close", (code, signal) => this.end({ kind: "exit", code, signal }));
    this.process.on("exit", (code, signal) => {
      this.kill();
      setTimeout(() => this.end({ kind: "exit", code, signal }), LAST_WORDS_MS).unref();
    });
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
    if (this.process.pid === undefined || this.hasEnded) return;
    try {
      process.kill(-this.process.pid, "SIGKILL");
    } catch {
      // The group is already gone.
    }
  }

  private end(event: ChildEvent): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.process.stdout?.destroy();
    this.process.stderr?.destroy();
    this.push(event);
  }

  private push(event: ChildEvent): void {
    this.events.push(event);
    this.wake?.();
  }
}
