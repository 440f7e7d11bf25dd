import { InputError, quote } from "@sweeplab/core";

/** The command line checks these as it parses them, but a script can pass anything, such as an unset variable. */
export function checkResources(
  options: { cores?: number; memory?: number; maxTime?: number },
  leastCores: number,
): void {
  const { cores, memory, maxTime } = options;
  checkWholeNumber("cores", cores, leastCores);
  if (memory !== undefined && !(Number.isFinite(memory) && memory > 0)) {
    throw new InputError(`memory: received ${quote(memory)}; give a number of megabytes`);
  }
  if (maxTime !== undefined && !(typeof maxTime === "number" && maxTime >= 0)) {
    throw new InputError(`maxTime: received ${quote(maxTime)}; give a number of seconds`);
  }
}

export function checkReuseOptions({ fresh, reuse }: { fresh?: boolean; reuse?: boolean }): void {
  if (fresh && reuse) throw new InputError("--fresh sets stored results aside and --reuse accepts them; give only one");
}

export function checkWholeNumber(name: string, value: number | undefined, least: number): void {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least)) return;
  throw new InputError(`${name}: received ${quote(value)}; give a whole number, at least ${least}`);
}
