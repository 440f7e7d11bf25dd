// A command's output is complete when the command exits, except for what a relay such as `tee` has yet to pass on.
import { setTimeout as sleep } from "node:timers/promises";
import { trialTime } from "@sweeplab/core";
import { classifyLeftovers, killTogether, type ProcessTree, resumeEach, STANDARD_OUTPUT } from "@sweeplab/processes";
import { commandOutput } from "./output.ts";

/** A relay ends when its input does, so a process that lives longer than this is not one. */
const RELAY_WAIT_MS = 2000;

/** For cleaning up after the command, as Python's multiprocessing does with shared memory. */
const BACKGROUND_WAIT_MS = 200;

const POLL_MS = 2;

/**
 * Waits for the rest of the output of a command that has exited, and gives whether anything that it started is left.
 * That stays stopped, so that it prints no more, until `tree.resume` is called.
 */
export async function completeOutput(tree: ProcessTree): Promise<boolean> {
  const output = commandOutput();
  const deadline = trialTime() + RELAY_WAIT_MS;
  let sizeAtExit: number | undefined;
  for (let pids = tree.stopAndList(); ; pids = tree.descendants()) {
    const { relays, starting, background } = classifyLeftovers(pids);
    await output.catchUp();
    if (relays.length + starting.length === 0) return pids.length > 0;
    // They may be writing to a relay, whose input would then not end.
    if (relays.length > 0) killTogether(background);
    resumeEach(starting.length > 0 ? starting : relays);
    sizeAtExit ??= STANDARD_OUTPUT.size;
    if (trialTime() > deadline) break;
    await sleep(POLL_MS);
  }
  if (STANDARD_OUTPUT.size === sizeAtExit) return true;
  throw new Error(
    "a process that the command left running kept printing, so its last line is unclear; " +
      "wait for that process, or send its output elsewhere",
  );
}

/** Ends what a command has left running, and drops what that printed, which the next command would otherwise get. */
export async function endLeftovers(tree: ProcessTree): Promise<void> {
  const deadline = trialTime() + BACKGROUND_WAIT_MS;
  while (tree.descendants().length > 0 && trialTime() < deadline) await sleep(POLL_MS);
  tree.killDescendants();
  await sleep(POLL_MS);
  await commandOutput().catchUp();
}
