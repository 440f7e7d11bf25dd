import { constants } from "node:os";
import type { Readable } from "node:stream";
import { LAUNCHER_NAME } from "@sweeplab/processes";
import { Companion, ENVIRONMENT, explainEnd } from "./companion.ts";
import { completeOutput, endLeftovers } from "./leftovers.ts";
import { commandOutput } from "./output.ts";
import { locateProgram } from "./programs.ts";
import { literal } from "./quoting.ts";

/** A shell reports a death by signal as this plus the signal's number. */
const SIGNAL_BASE = 128;

/** A shell sets some variables itself, and may drop those whose names it cannot spell, such as bash's functions. */
const LOST_VARIABLES = Object.entries(ENVIRONMENT)
  .filter(([name]) => /^(IFS|OPTIND|PPID)$/.test(name) || !/^[A-Za-z_]\w*$/.test(name))
  .map((variable) => variable.join("="));

/** `cd` also sets OLDPWD. Most users have that variable, and restoring it through `env` would slow every trial. */
const RESTORE_OLDPWD = ENVIRONMENT.OLDPWD === undefined ? "unset OLDPWD" : `OLDPWD=${literal(ENVIRONMENT.OLDPWD)}`;

function withLostVariables(words: readonly string[]): readonly string[] {
  if (LOST_VARIABLES.length === 0) return words;
  // env would take a path with "=" in it for one more variable, and run the next word. This nice only passes it on.
  const relay = words[0]!.includes("=") ? ["nice", "-n", "0"] : [];
  return ["env", "--", ...LOST_VARIABLES, ...relay, ...words];
}

/**
 * Starts one program at a time. Forking Node costs several times what a small program's whole run does, so a
 * long-lived `sh` forks instead. It gets every word as a literal, and interprets none of them.
 */
class Launcher {
  private readonly output = commandOutput();
  readonly shell = new Companion(["/bin/sh"], {
    argv0: LAUNCHER_NAME,
    cwd: "/",
    stdio: ["pipe", this.output.stdout, this.output.stderr, "pipe"],
  });
  private waiting: { resolve(status: number): void; reject(error: Error): void } | undefined;

  constructor() {
    const statuses = this.shell.child.stdio[3] as Readable | undefined;
    statuses?.on("data", (line: Buffer) => this.waiting?.resolve(Number(line.toString())));
    this.shell.ended.then((error) => this.waiting?.reject(error));
    // Scripts often end by signalling their whole process group.
    this.shell.child.stdin?.write("trap : HUP INT TERM\n");
  }

  async run(words: readonly string[], folder: string, joinsStreams: boolean): Promise<number> {
    const { tree } = this.shell;
    if (!tree) throw await this.shell.ended;
    const status = new Promise<number>((resolve, reject) => {
      this.waiting = { resolve, reject };
    });
    const call = withLostVariables(words).map(literal).join(" ");
    this.shell.child.stdin?.write(
      `cd ${literal(folder)} && ${RESTORE_OLDPWD} && ${call} </dev/null 3>&- ${joinsStreams ? "2>&1" : ""}; echo $? >&3\n`,
    );
    let hasLeftovers = true;
    const printing = this.shell.busyWith(status).then(async () => {
      hasLeftovers = await completeOutput(tree);
    });
    try {
      await this.output.record(printing);
    } catch (error) {
      this.shell.kill();
      throw error;
    } finally {
      tree.resume();
      if (hasLeftovers) await endLeftovers(tree);
    }
    return status;
  }
}

let launcher: Launcher | undefined;

/**
 * Runs a program until it and all that it started have ended, and throws unless it succeeded.
 * What it prints before it exits goes to this solver process's own output files.
 */
export async function runProgram(
  [program = "", ...rest]: readonly string[],
  folder: string,
  { joinsStreams = false } = {},
): Promise<void> {
  if (rest.some((word) => word.includes("\0"))) throw new Error("an argument holds a NUL character, which none can");
  if (!launcher || launcher.shell.hasEnded) launcher = new Launcher();
  const status = await launcher.run([locateProgram(program), ...rest], folder, joinsStreams);
  if (status === 0) return;
  const [signal] = Object.entries(constants.signals).find(([, number]) => SIGNAL_BASE + number === status) ?? [];
  const error = explainEnd(status);
  if (signal) error.message += `, or was ended by ${signal}`;
  throw error;
}
