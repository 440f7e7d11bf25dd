import { type ChildProcess, fork } from "node:child_process";
import type { Call, Reply } from "./messages.ts";

/** One child process of a pool. It answers one call at a time. */
export class PooledProcess {
  /** Resolves once the process and its group have ended. */
  readonly ended: Promise<void>;
  private readonly child: ChildProcess;
  private onReply: ((reply: Reply | undefined) => void) | undefined;
  private hasEnded = false;

  constructor(script: string, memoryBytes: number, tempFolder: string | undefined) {
    const { SWEEPLAB_TOKEN: _token, ...env } = process.env;
    // A group of its own spares it a Ctrl-C meant for the service, and lets it be ended with all that it started.
    this.child = fork(script, [String(process.pid), String(memoryBytes)], {
      detached: true,
      env: tempFolder === undefined ? env : { ...env, TMPDIR: tempFolder },
    });
    this.child.on("message", (reply: Reply) => this.onReply?.(reply));
    this.ended = new Promise((resolve) => {
      const onEnd = (): void => {
        this.kill();
        this.hasEnded = true;
        this.onReply?.(undefined);
        resolve();
      };
      // A process that cannot be started gives an error, and no exit.
      this.child.on("exit", onEnd).on("error", onEnd);
    });
  }

  get isAlive(): boolean {
    return !this.hasEnded;
  }

  /** Undefined if the process ends first. */
  call(call: Call): Promise<Reply | undefined> {
    return new Promise((resolve) => {
      this.onReply = resolve;
      if (this.child.connected) this.child.send(call);
    });
  }

  /** SIGKILL, because a process that is deep in SQLite answers nothing else. */
  kill(): void {
    if (this.hasEnded || this.child.pid === undefined) return;
    try {
      process.kill(-this.child.pid, "SIGKILL");
    } catch {
      // The group is empty already.
    }
  }
}
