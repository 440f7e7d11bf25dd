// What Linux tells about processes; see proc(5). Any of them may vanish between two reads.
import { constants, existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";

export const HAS_PROC = existsSync("/proc/self/stat");

/** PF_KTHREAD and PF_FORKNOEXEC in the kernel's sched.h. */
const KERNEL_THREAD_FLAG = 0x200000;
const ONLY_FORKED_FLAG = 0x40;

export interface ProcessStat {
  isZombie: boolean;
  isKernelThread: boolean;
  /** It has hardly run yet, and is either about to go on or was stopped before it could change program. */
  isStarting: boolean;
  parent: number;
  session: number;
  /** Clock ticks since the host started. */
  startedAt: number;
  /** Its own user and system time, and that of the children that it has waited for. */
  cpuTicks: number;
  childTicks: number;
}

export function listProcesses(): number[] {
  return HAS_PROC ? readdirSync("/proc").map(Number).filter(Number.isInteger) : [];
}

export const isAlive = (pid: number): boolean => existsSync(`/proc/${pid}`);

/** The id given out last, to any process or thread; 0 where that is not told. */
export function latestProcessId(): number {
  return Number(readProcFile("loadavg").split(" ")[4] ?? 0);
}

export const readProcFile = (path: string): string => readText(`/proc/${path}`);

/** Empty for a file that is missing or cannot be read. */
export function readText(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

export function statOf(pid: number): ProcessStat | undefined {
  const text = readProcFile(`${pid}/stat`);
  if (text === "") return undefined;
  // The program's name comes before these fields, and may itself hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  const flags = Number(fields[6]);
  const cpuTicks = Number(fields[11]) + Number(fields[12]);
  return {
    // A process whose first thread has ended shows as one too, while its other threads go on.
    isZombie: fields[0] === "Z" && Number(fields[17]) <= 1,
    isKernelThread: (flags & KERNEL_THREAD_FLAG) !== 0,
    isStarting: cpuTicks === 0 && (fields[0] === "T" ? (flags & ONLY_FORKED_FLAG) !== 0 : fields[0] !== "S"),
    parent: Number(fields[1]),
    session: Number(fields[3]),
    startedAt: Number(fields[19]),
    cpuTicks,
    childTicks: Number(fields[13]) + Number(fields[14]),
  };
}

/** Identifies the pipe that a process's descriptor is an end of, if it is. */
export function pipeOf(pid: number, descriptor: number | string): string | undefined {
  const path = `/proc/${pid}/fd/${descriptor}`;
  try {
    return statSync(path).isFIFO() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a process has a pipe that was made by `mkfifo` open for reading. */
export function readsNamedPipe(pid: number): boolean {
  const folder = `/proc/${pid}/fd`;
  // A link's permissions there say how its file was opened.
  const isReadOnly = (name: string): boolean => (lstatSync(`${folder}/${name}`).mode & constants.S_IWUSR) === 0;
  try {
    return readdirSync(folder).some((name) => pipeOf(pid, name)?.startsWith("/") && isReadOnly(name));
  } catch {
    return false;
  }
}

const bytesIn = (text: string, field: RegExp): number => 1024 * Number(field.exec(text)?.[1] ?? 0);

export const residentBytes = (pid: number): number => bytesIn(readProcFile(`${pid}/status`), /^VmRSS:\s+(\d+)/m);

/** Counts a page that several processes share once among them. Far slower to read than `residentBytes`. */
export const proportionalBytes = (pid: number): number =>
  bytesIn(readProcFile(`${pid}/smaps_rollup`), /^Pss:\s+(\d+)/m);
