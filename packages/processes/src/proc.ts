// What Linux tells about processes; see proc(5). Any of them may vanish between two reads.
import { existsSync, readdirSync, readFileSync } from "node:fs";

export const HAS_PROC = existsSync("/proc/self/stat");

export interface ProcessStat {
  isZombie: boolean;
  parent: number;
  session: number;
  /** Clock ticks since the host started. */
  startedAt: number;
}

export function listProcesses(): number[] {
  return HAS_PROC ? readdirSync("/proc").map(Number).filter(Number.isInteger) : [];
}

export function readProcFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

export function statOf(pid: number): ProcessStat | undefined {
  const text = readProcFile(pid, "stat");
  if (text === "") return undefined;
  // The program's name comes before these fields, and may itself hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  return {
    isZombie: fields[0] === "Z",
    parent: Number(fields[1]),
    session: Number(fields[3]),
    startedAt: Number(fields[19]),
  };
}

const bytesIn = (text: string, field: RegExp): number => 1024 * Number(field.exec(text)?.[1] ?? 0);

export const residentBytes = (pid: number): number => bytesIn(readProcFile(pid, "status"), /^VmRSS:\s+(\d+)/m);

/** Counts a page that several processes share once among them. Far slower to read than `residentBytes`. */
export const proportionalBytes = (pid: number): number => bytesIn(readProcFile(pid, "smaps_rollup"), /^Pss:\s+(\d+)/m);
