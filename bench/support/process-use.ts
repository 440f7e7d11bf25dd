import { readProcFile, residentBytes } from "@sweeplab/processes";

// These read Linux's /proc, and give 0 for a process that has ended.

export const residentMegabytes = (pid: number | undefined): number => (pid ? residentBytes(pid) / 1e6 : 0);

/** The sum of two neighbouring fields of `stat`, user and system time, which count hundredths of a second. */
function secondsAt(pid: number | undefined, field: number): number {
  const fields = readProcFile(`${pid}/stat`).split(") ")[1]?.split(" ") ?? [];
  return (Number(fields[field] ?? 0) + Number(fields[field + 1] ?? 0)) / 100;
}

/** Of all its threads, without its children. */
export const cpuSecondsOf = (pid: number | undefined): number => secondsAt(pid, 11);

/** Of its children that have ended, and of theirs. */
export const endedChildrenCpuSecondsOf = (pid: number): number => secondsAt(pid, 13);

/** Calls `read` every `ms` until `work` ends, and gives the readings above 0. */
export async function watching(work: Promise<unknown>, ms: number, read: () => number): Promise<number[]> {
  const readings: number[] = [];
  const timer = setInterval(() => readings.push(read()), ms);
  await work.finally(() => clearInterval(timer));
  return readings.filter((reading) => reading > 0);
}
