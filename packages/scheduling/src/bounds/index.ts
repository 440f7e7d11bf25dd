import type { Instance } from "../instance.ts";

/** No schedule of the instance has a shorter makespan. */
export function lowerBound({ tasks, machines, times, speeds, release }: Instance): number {
  let longest = 0;
  let work = 0;
  for (let task = 0; task < tasks; task++) {
    const fastest = times.subarray(task * machines, (task + 1) * machines).reduce((a, b) => Math.min(a, b));
    longest = Math.max(longest, (release?.[task] ?? 0) + fastest);
    work += fastest;
  }
  const sum = (values: Float64Array): number => values.reduce((a, b) => a + b);
  const shared = speeds ? sum(speeds.length) / sum(speeds.mips) : work / machines;
  return Math.max(longest, shared * (1 - (tasks + machines) * Number.EPSILON));
}
