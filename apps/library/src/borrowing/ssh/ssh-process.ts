import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { messageOf } from "@sweeplab/core";
import { solverEnvironment } from "@sweeplab/processes";

/** All else is left to the user's own configuration. See ssh_config(5). */
const OPTIONS = [
  // Fail rather than ask for a password, or about a host key.
  "BatchMode=yes",
  // Use a shared connection if there is one, but start none that would outlive the run.
  "ControlMaster=no",
  // What the user has set up for interactive sessions would clash with those, or get in the way.
  "ClearAllForwardings=yes",
  "RemoteCommand=none",
  "RequestTTY=no",
  "ForwardX11=no",
  // The cause of a failure, and no banner.
  "LogLevel=ERROR",
];

/**
 * Runs ssh, and ends it and its proxy commands when descriptor 3 closes, which the kernel does even when this process
 * is killed with -9. By itself, ssh would not notice that while it is connecting or cut off.
 */
const UNTIL_DESCRIPTOR_CLOSES = '{ read _ <&3; kill 0; } >/dev/null 2>&1 & exec ssh "$@" 3<&-';

const ERROR_TAIL_LENGTH = 4000;

/** How long ssh's last output may take to arrive, since a shared connection can keep its streams open. */
const LAST_OUTPUT_MS = 500;

export interface SshExit {
  /** ssh's own failures are 255, and any other status is the remote command's. */
  status: number | null;
  /** The end of its standard error. */
  errors: string;
}

/** The user's own `ssh`, running one command. It never outlives this process. */
export class SshProcess {
  readonly input: Writable;
  readonly output: Readable;
  readonly exited: Promise<SshExit>;
  /** Descriptor 3 of the shell. */
  private readonly controlPipe: Readable | Writable;

  constructor(destination: string, command: string) {
    const words = [...OPTIONS.flatMap((option) => ["-o", option]), "--", destination, command];
    // In a session of its own it survives Ctrl-C until the worker has left, and a jump host's ssh has no terminal to ask on.
    const child = spawn("/bin/sh", ["-c", UNTIL_DESCRIPTOR_CLOSES, "sweeplab-ssh", ...words], {
      env: solverEnvironment(),
      detached: true,
      stdio: ["pipe", "pipe", "pipe", "pipe"],
    });
    this.input = child.stdin.on("error", () => {});
    this.output = child.stdout;
    this.controlPipe = child.stdio[3]!;
    let errors = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      errors = (errors + text).slice(-ERROR_TAIL_LENGTH);
    });
    const closed = new Promise((resolve) => child.on("close", resolve));
    this.exited = once(child, "exit")
      .then(async ([status]) => {
        this.kill();
        await Promise.race([closed, setTimeout(LAST_OUTPUT_MS, undefined, { ref: false })]);
        return { status, errors };
      })
      .catch((error: unknown) => ({ status: null, errors: messageOf(error) }))
      .finally(() => {
        for (const stream of child.stdio) stream?.destroy();
      });
  }

  kill(): void {
    this.controlPipe.destroy();
  }
}
