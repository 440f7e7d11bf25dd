import { InputError, quote } from "@sweeplab/core";

/** The command line checks these as it parses them, but a script can pass anything, such as an unset variable. */
export function checkResources({ cores, memory }: { cores?: number; memory?: number }, leastCores: number): void {
  if (cores !== undefined && !(Number.isInteger(cores) && cores >= leastCores)) {
    throw new InputError(`cores: received ${quote(cores)}; give a whole number, at least ${leastCores}`);
  }
  if (memory !== undefined && !(Number.isFinite(memory) && memory > 0)) {
    throw new InputError(`memory: received ${quote(memory)}; give a number of megabytes`);
  }
}
