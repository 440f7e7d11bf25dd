import { readProcFile, residentBytes } from "@sweeplab/processes";

// Both read Linux's /proc, and give 0 for a process that has ended.

export const residentMegabytes = (pid: number | undefined): number => (pid ? residentBytes(pid) / 1e6 : 0);

/** User and system time of all its threads, without its children. The kernel counts in hundredths of a second. */
export function cpuSecondsOf(pid: number | undefined): number {
  const fields = readProcFile(`${pid}/stat`).split(") ")[1]?.split(" ") ?? [];
  return (Number(fields[11] ?? 0) + Number(fields[12] ?? 0)) / 100;
}

/** Calls `read` every `ms` until `work` ends, and gives the readings above 0. */
export async function watching(work: Promise<unknown>, ms: number, read: () => number): Promise<number[]> {
  const readings: number[] = [];
  const timer = setInterval(() => readings.push(read()), ms);
  await work.finally(() => clearInterval(timer));
  return readings.filter((reading) => reading > 0);
}
