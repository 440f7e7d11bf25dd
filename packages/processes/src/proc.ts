// What Linux tells about processes; see proc(5). Any of them may vanish between two reads.
import { existsSync, readdirSync, readFileSync } from "node:fs";

export const HAS_PROC = existsSync("/proc/self/stat");

const KERNEL_THREAD_FLAG = 0x200000;

export interface ProcessStat {
  isZombie: boolean;
  isKernelThread: boolean;
  parent: number;
  session: number;
  /** Clock ticks since the host started. */
  startedAt: number;
}

export function listProcesses(): number[] {
  return HAS_PROC ? readdirSync("/proc").map(Number).filter(Number.isInteger) : [];
}

export const isAlive = (pid: number): boolean => existsSync(`/proc/${pid}`);

/** The id given out last, to any process or thread; 0 where that is not told. */
export function latestProcessId(): number {
  return Number(readProcFile("loadavg").split(" ")[4] ?? 0);
}

export function readProcFile(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

export function statOf(pid: number): ProcessStat | undefined {
  const text = readProcFile(`${pid}/stat`);
  if (text === "") return undefined;
  // The program's name comes before these fields, and may itself hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  return {
    // A process whose first thread has ended shows as one too, while its other threads go on.
    isZombie: fields[0] === "Z" && Number(fields[17]) <= 1,
    isKernelThread: (Number(fields[6]) & KERNEL_THREAD_FLAG) !== 0,
    parent: Number(fields[1]),
    session: Number(fields[3]),
    startedAt: Number(fields[19]),
  };
}

const bytesIn = (text: string, field: RegExp): number => 1024 * Number(field.exec(text)?.[1] ?? 0);

export const residentBytes = (pid: number): number => bytesIn(readProcFile(`${pid}/status`), /^VmRSS:\s+(\d+)/m);

/** Counts a page that several processes share once among them. Far slower to read than `residentBytes`. */
export const proportionalBytes = (pid: number): number =>
  bytesIn(readProcFile(`${pid}/smaps_rollup`), /^Pss:\s+(\d+)/m);
