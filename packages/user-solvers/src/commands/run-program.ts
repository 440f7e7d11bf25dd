import { type ChildProcess, spawn } from "node:child_process";
import { CAN_FOLLOW_DESCENDANTS, markEnvironment, ProcessTree } from "@sweeplab/processes";
import { completeOutput, endLeftovers } from "./leftovers.ts";
import { ENVIRONMENT, explainEnd, explainStart } from "./long-lived-process.ts";
import { commandOutput, type OutputListener } from "./output.ts";
import { locateProgram } from "./programs.ts";

/** A program that is running, and all that it starts. */
export interface StartedProgram {
  child: ChildProcess;
  tree: ProcessTree;
}

export interface ProgramOptions {
  joinsStreams?: boolean;
  /** Those that mean success; default: 0. */
  exitCodes?: readonly (number | string)[];
  /** Otherwise its standard input is empty. */
  takesInput?: boolean;
  /** Called once it has started. */
  follow?(program: StartedProgram): OutputListener;
}

/** One mark serves all programs, since each has ended with its descendants before the next starts. */
const { mark, env } = markEnvironment(ENVIRONMENT);
let lastTree: ProcessTree | undefined;

/**
 * Runs a program until it and all that it started have ended, and throws unless it succeeded.
 * What it prints before it exits goes to this solver process's own output files.
 */
export async function runProgram(
  words: readonly string[],
  folder: string,
  options: ProgramOptions = {},
): Promise<void> {
  const child = await start(words, folder, options);
  const tree = new ProcessTree(child.pid!, mark, lastTree);
  lastTree = tree;
  const ending = new Promise<number | string>((resolve) =>
    child.on("exit", (code, signal) => resolve(code ?? signal!)),
  );
  let hasLeftovers = true;
  const printing = ending.then(async () => {
    await tree.cleanedUp();
    hasLeftovers = await completeOutput(tree);
  });
  try {
    await commandOutput().record(printing, options.follow?.({ child, tree }));
  } catch (error) {
    tree.kill();
    // Its end must not be handled while the next program runs.
    await printing.catch(() => {});
    throw error;
  } finally {
    tree.resume();
    if (hasLeftovers) await endLeftovers(tree);
  }
  if (!(options.exitCodes ?? [0]).includes(await ending)) throw explainEnd(await ending);
}

async function start(
  [program = "", ...rest]: readonly string[],
  folder: string,
  { joinsStreams, takesInput }: ProgramOptions,
): Promise<ChildProcess> {
  if (rest.some((word) => word.includes("\0"))) throw new Error("an argument holds a NUL character, which none can");
  const { stdout, stderr } = commandOutput();
  const path = locateProgram(program);
  env.PWD = folder;
  try {
    const child = spawn(path, rest, {
      cwd: folder,
      env,
      stdio: [takesInput ? "pipe" : "ignore", stdout, joinsStreams ? stdout : stderr],
      // Scripts often end by signalling their whole process group. Without /proc, only our own group can be ended.
      detached: CAN_FOLLOW_DESCENDANTS,
    });
    // Node throws some failures to start, and emits the others.
    if (child.pid === undefined) await new Promise((_, reject) => child.on("error", reject));
    child.stdin?.on("error", () => {});
    return child;
  } catch (error) {
    throw explainStart(program, error as NodeJS.ErrnoException);
  }
}
