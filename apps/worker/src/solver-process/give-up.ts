import { writeSync } from "node:fs";
import { OUTPUT_LIMIT, OutputFile, type ProcessTree, removeTree } from "@sweeplab/processes";

/** Where a solver process says why it ends itself: the descriptor after its standard streams and its channel. */
const REASON_DESCRIPTOR = 4;

export const OUT_OF_MEMORY = "ran out of memory";

export const TOO_MUCH_OUTPUT = `printed too much: a trial may print ${OUTPUT_LIMIT.bytes / 1e6} MB, in ${OUTPUT_LIMIT.lines / 1e6} million lines`;

/** Ends this solver process and all that it started. Any of its threads may call this. */
export function giveUp(tree: ProcessTree, reason: string): void {
  try {
    writeSync(REASON_DESCRIPTOR, reason);
  } finally {
    tree.kill();
  }
}

/** Whether another thread is in the middle of `giveUp`. */
export const isGivingUp = (): boolean => new OutputFile(REASON_DESCRIPTOR).isLongerThan(0);

/** Ends them too when its worker has gone, and so cannot clean up after it. */
export function abandon(tree: ProcessTree, scratch: string): void {
  try {
    tree.killDescendants();
    removeTree(scratch);
  } finally {
    tree.kill();
  }
}
