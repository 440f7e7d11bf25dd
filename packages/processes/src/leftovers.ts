// What the processes are doing that a command has left running.
import { pipeOf, readsNamedPipe, statOf } from "./proc.ts";

export interface Leftovers {
  /** Those that pass on what the command wrote to them, as `tee` does after `exec > >(tee log)`. */
  relays: number[];
  /** Those that have yet to set up their input, and could still turn out to be either. */
  starting: number[];
  /** All the others: whatever they print is their own. */
  background: number[];
}

export function classifyLeftovers(pids: readonly number[]): Leftovers {
  const stats = new Map(pids.map((pid) => [pid, statOf(pid)]));
  const parents = new Set([...stats.values()].map((stat) => stat?.parent));
  const leftovers: Leftovers = { relays: [], starting: [], background: [] };
  const backgroundOutputs = new Set<string | undefined>();
  // Oldest first. In `job | filter &` the writer is older than its reader, whereas a relay is older than its writers.
  for (const pid of pids.toSorted((a, b) => a - b)) {
    const input = pipeOf(pid, 0);
    const isRelay =
      (input !== undefined && !backgroundOutputs.has(input)) ||
      leftovers.relays.includes(stats.get(pid)?.parent ?? 0) ||
      readsNamedPipe(pid);
    const isStarting = stats.get(pid)?.isStarting && !parents.has(pid);
    leftovers[isRelay ? "relays" : isStarting ? "starting" : "background"].push(pid);
    if (!isRelay) backgroundOutputs.add(pipeOf(pid, 1));
  }
  return leftovers;
}
