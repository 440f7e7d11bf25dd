import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { fileURLToPath } from "node:url";
import { ServiceError } from "@sweeplab/core";
import { CAN_FOLLOW_DESCENDANTS, markEnvironment, ProcessTree } from "@sweeplab/processes";

/** The build puts it beside our code. */
const BLOCKING_OUTPUT = fileURLToPath(new URL("./blocking-output.cjs", import.meta.url));

export const ENVIRONMENT: NodeJS.ProcessEnv = {
  // Without it, Python holds back its output, and a trial that is killed shows none.
  PYTHONUNBUFFERED: "1",
  ...process.env,
  NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(BLOCKING_OUTPUT)}`.trim(),
};

export interface LongLivedProcessOptions {
  cwd: string;
  stdio: StdioOptions;
}

/** A process that a solver process keeps across trials, and whose descendants end with it. */
export class LongLivedProcess {
  readonly child: ChildProcess;
  /** Absent when it could not be started. */
  readonly tree: ProcessTree | undefined;
  /** Resolves when it ends, with the error for a trial that was waiting for it. */
  readonly ended: Promise<Error>;
  hasEnded = false;

  constructor([program = "", ...rest]: readonly string[], options: LongLivedProcessOptions) {
    const { mark, env } = markEnvironment({ ...ENVIRONMENT, PWD: options.cwd });
    // Without /proc, it can only be killed along with us if it stays in our process group.
    this.child = spawn(program, rest, { ...options, env, detached: CAN_FOLLOW_DESCENDANTS });
    this.tree = this.child.pid === undefined ? undefined : new ProcessTree(this.child.pid, mark);
    // A failure to write means that it has ended.
    this.child.stdin?.on("error", () => {});
    this.ended = new Promise<Error>((resolve) => {
      this.child.on("error", (error) => resolve(explainStart(program, error)));
      this.child.on("exit", (code, signal) => resolve(explainEnd(code ?? signal!)));
    }).finally(async () => {
      this.hasEnded = true;
      await this.tree?.cleanedUp();
      this.tree?.killDescendants();
    });
  }

  /** It keeps this process alive only during `work`. Otherwise a module whose promise never settles would go unnoticed. */
  async busyWith<T>(work: Promise<T>): Promise<T> {
    const handles = [this.child, ...(this.child.stdio.filter(Boolean) as unknown as Socket[])];
    for (const handle of handles) handle.ref();
    try {
      return await work;
    } finally {
      for (const handle of handles) handle.unref();
    }
  }

  kill(): void {
    if (!this.hasEnded) this.tree?.kill();
    this.hasEnded = true;
  }
}

export function explainEnd(ending: number | string): Error {
  return new Error(`the command ${typeof ending === "string" ? "was ended by" : "exited with status"} ${ending}`);
}

export function explainStart(program: string, { code }: NodeJS.ErrnoException): Error {
  if (code === "ENOENT") return new Error(`cannot start ${program}: it, or the program on its #! line, is missing`);
  if (code === "EACCES") return new Error(`cannot start ${program}: it may not be run; check its permissions`);
  if (code === "E2BIG") return new Error(`cannot start ${program}: its arguments are too long; pass a file instead`);
  return new ServiceError(`it cannot start ${program}: ${code}`);
}
