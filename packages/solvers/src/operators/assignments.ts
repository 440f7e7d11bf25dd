import type { Random } from "@sweeplab/core";
import type { Instance } from "@sweeplab/scheduling";

/** A uniformly random machine for every task. */
export function randomAssignment(
  { tasks, machines }: Instance,
  random: Random,
  into: Int32Array = new Int32Array(tasks),
): Int32Array {
  random.fill(into);
  for (let task = 0; task < tasks; task++) into[task] = ((into[task]! >>> 0) * machines) / 0x100000000;
  return into;
}
