import type { Random } from "@sweeplab/core";
import type { Instance } from "@sweeplab/scheduling";

/** A skip past the end of any chromosome, which is still a small integer to the engine. */
const FAR = 1 << 29;

/** A machine per task. */
export type Genes = Uint8Array | Int32Array;

/** A uniform integer in [0, bound), from a random word. */
export function scaled(word: number, bound: number): number {
  return (((word >>> 0) * bound) / 0x100000000) | 0;
}

/** A uniformly random machine for every task. */
export function randomAssignment(
  { tasks, machines }: Instance,
  random: Random,
  into: Int32Array = new Int32Array(tasks),
): Int32Array {
  random.fill(into);
  for (let task = 0; task < tasks; task++) into[task] = scaled(into[task]!, machines);
  return into;
}

/** Any machine but `machine`, unless it is the only one, from a random word. */
export function otherMachine(word: number, machines: number, machine: number): number {
  const other = machine + 1 + scaled(word, machines - 1);
  // `other % machines`, without a division or a branch.
  return other - (machines & ((machines - 1 - other) >> 31));
}

/** An index, with a chance in proportion to its weight, given the running totals of the weights. */
export function pickWeighted(random: Random, cumulative: Float64Array): number {
  let high = cumulative.length - 1;
  const point = random.float() * cumulative[high]!;
  let low = 0;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (cumulative[middle]! > point) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** How many misses come before the next hit, when each try misses with a chance whose logarithm is given. */
export function skip(random: Random, logOfMissing: number): number {
  const misses = Math.log(1 - random.float()) / logOfMissing;
  return misses < FAR ? misses | 0 : FAR;
}
