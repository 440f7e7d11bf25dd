// What the processes are doing that a command has left running.
import { pipeOf, readsNamedPipe, statOf } from "./proc.ts";

export interface Leftovers {
  /** Those that pass on what the command wrote to them, as `tee` does after `exec > >(tee log)`. */
  relays: number[];
  /** All the others: whatever they print is their own. */
  background: number[];
}

/** Undefined while one of them has yet to set up its input, and could still turn out to be either. */
export function classifyLeftovers(pids: readonly number[]): Leftovers | undefined {
  if (pids.some((pid) => statOf(pid)?.isStarting)) return undefined;
  const leftovers: Leftovers = { relays: [], background: [] };
  const backgroundOutputs = new Set<string | undefined>();
  // Oldest first. In `job | filter &` the writer is older than its reader, whereas a relay is older than its writers.
  for (const pid of pids.toSorted((a, b) => a - b)) {
    const input = pipeOf(pid, 0);
    const isRelay =
      (input !== undefined && !backgroundOutputs.has(input)) ||
      leftovers.relays.includes(statOf(pid)?.parent ?? 0) ||
      readsNamedPipe(pid);
    (isRelay ? leftovers.relays : leftovers.background).push(pid);
    if (!isRelay) backgroundOutputs.add(pipeOf(pid, 1));
  }
  return leftovers;
}
