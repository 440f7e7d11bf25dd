import { type ChildProcess, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { ServiceError } from "@sweeplab/core";
import { CAN_FOLLOW_DESCENDANTS, markEnvironment, ProcessTree } from "@sweeplab/processes";

/** What outlives a command may still be passing on its last line, as `tee` does. */
const STRAGGLER_GRACE_MS = 200;
const STRAGGLER_POLL_MS = 5;

/** Without it, Python holds back its output, and a trial that is killed shows none. */
const environment = { PYTHONUNBUFFERED: "1", ...process.env };

/** The processes on this host when the last command ended, none of which can belong to the next. */
let bystanders: ReadonlySet<number> | undefined;

/** A user's program, started with no shell. What it prints goes to this solver process's own output files. */
export class CommandProcess {
  readonly child: ChildProcess;
  /** Resolves once it and all that it started have ended, and rejects unless it succeeded. */
  readonly ended: Promise<void>;
  private readonly tree: ProcessTree | undefined;

  constructor(words: readonly string[], folder: string, { piped = false } = {}) {
    const [program = "", ...rest] = words;
    const { mark, env } = markEnvironment(environment);
    this.child = spawn(program, rest, {
      cwd: folder,
      env,
      stdio: piped ? ["pipe", "pipe", "inherit"] : ["ignore", "inherit", "inherit"],
      // Where it could not be found again, it has to stay in our process group.
      detached: CAN_FOLLOW_DESCENDANTS,
    });
    this.tree = this.child.pid === undefined ? undefined : new ProcessTree(this.child.pid, mark, bystanders);
    this.ended = this.awaitEnd(program);
  }

  kill(): void {
    if (this.child.exitCode === null && this.child.signalCode === null) this.tree?.kill();
  }

  private async awaitEnd(program: string): Promise<void> {
    const ending = await new Promise<number | NodeJS.Signals>((resolve, reject) => {
      this.child.on("error", (error) => reject(explainStart(program, error)));
      this.child.on("exit", (code, signal) => resolve(code ?? signal!));
    });
    await this.endStragglers(this.tree!);
    if (typeof ending === "string") throw new Error(`the command was ended by ${ending}`);
    if (ending !== 0) throw new Error(`the command exited with status ${ending}`);
  }

  private async endStragglers(tree: ProcessTree): Promise<void> {
    const deadline = performance.now() + STRAGGLER_GRACE_MS;
    while (tree.descendants().length > 0) {
      if (performance.now() > deadline) return tree.killDescendants();
      await sleep(STRAGGLER_POLL_MS);
    }
    bystanders = tree.strangers;
  }
}

/** A program that is not among the solver's files is the host's to have, as is room for one more process. */
function explainStart(program: string, { code }: NodeJS.ErrnoException): Error {
  const isShipped = program.includes("/") && !program.startsWith("/");
  if (code === "ENOENT" && !isShipped) {
    return new ServiceError(`it has no program ${program}${program.includes("/") ? "" : " on its PATH"}`);
  }
  if (code === "ENOENT") {
    return new Error(
      `cannot start ${program}: it, or the program on its #! line, is missing (check for CRLF line ends)`,
    );
  }
  if (code === "EACCES") return new Error(`cannot start ${program}: it may not be run; check its permissions`);
  return new ServiceError(`it cannot start ${program}: ${code}`);
}
