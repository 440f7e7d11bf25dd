import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { constants, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * Makes a pipe, and gives the descriptor for child processes to write to. Node's own "pipes" are sockets, which a
 * script cannot open as /dev/stdout or /dev/stderr. Reading does not keep this process alive.
 */
export function createOutputPipe(receive: (chunk: Buffer) => void): number {
  const path = join(tmpdir(), `sweeplab-pipe-${randomUUID()}`);
  // -p finds the program whatever the user's PATH is.
  execFileSync("/bin/sh", ["-c", 'command -p mkfifo -m 600 "$0"', path], { stdio: "pipe" });
  try {
    const reader = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    new Socket({ fd: reader, writable: false }).on("data", receive).unref();
    return writer;
  } finally {
    rmSync(path);
  }
}
