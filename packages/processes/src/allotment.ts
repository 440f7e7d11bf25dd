// Limits that Slurm, systemd and containers set through control groups; see cgroups(7). A group's limit binds every
// group below it, and Node reads only the process's own group (and, before version 22, no CPU quota).
import { availableParallelism, totalmem } from "node:os";
import { join, relative } from "node:path";
import { readText } from "./proc.ts";
import { bytesOfSlurmJob, cpusOfSlurmJob } from "./slurm-job.ts";

/** The CPUs that this process can keep busy. A quota is rounded down, since throttled trials would time out. */
export const allottedCores = (): number =>
  Math.max(1, Math.floor(Math.min(availableParallelism(), cpuQuota(), cpusOfSlurmJob() ?? Infinity)));

export const allottedBytes = (): number => Math.min(totalmem(), memoryLimit(), bytesOfSlurmJob() ?? Infinity);

/** In CPUs; Infinity without one. `root` stands for "/". */
export function cpuQuota(root = "/"): number {
  return lowestLimit(root, "cpu", (read) => {
    const [quota, period] = read("cpu.max").split(" ");
    return [Number(quota) / Number(period), Number(read("cpu.cfs_quota_us")) / Number(read("cpu.cfs_period_us"))];
  });
}

/** In bytes; Infinity without one. `root` stands for "/". */
export function memoryLimit(root = "/"): number {
  return lowestLimit(root, "memory", (read) => [
    ...["memory.max", "memory.high", "memory.limit_in_bytes"].map((file) => Number(read(file))),
    // Version 1 also tells the limit of the groups above those that a container can see.
    Number(/^hierarchical_memory_limit (\d+)/m.exec(read("memory.stat"))?.[1]),
  ]);
}

function lowestLimit(root: string, controller: string, limitsOf: (read: (file: string) => string) => number[]): number {
  const limits = groupFolders(root, controller).flatMap((folder) => limitsOf((file) => readText(join(folder, file))));
  // "max", -1 and a missing file all mean that there is no limit.
  return Math.min(...limits.filter((limit) => limit > 0));
}

/** The folders of this process's group and of those above it, in version 2 and in `controller`'s version 1 tree. */
function groupFolders(root: string, controller: string): string[] {
  const groups = [...readText(join(root, "proc/self/cgroup")).matchAll(/^\d+:([^:\n]*):(.*)$/gm)];
  const mounts = readText(join(root, "proc/self/mountinfo")).matchAll(
    /^(?:\S+ ){3}(\S+) (\S+) .* - (cgroup2?) \S* (\S+)$/gm,
  );
  return [...mounts].flatMap(([, top = "", mountPoint = "", type, options = ""]) => {
    if (type === "cgroup" && !options.split(",").includes(controller)) return [];
    // Version 2's line names no controller.
    const group = groups.find(([, names = ""]) => names.split(",").includes(type === "cgroup" ? controller : ""))?.[2];
    if (group === undefined) return [];
    const steps = relative(unescaped(top), group).split("/");
    // This mount shows another part of the tree.
    if (steps[0] === "..") return [];
    const mounted = join(root, unescaped(mountPoint));
    return [mounted, ...steps.map((_, index) => join(mounted, ...steps.slice(0, index + 1)))];
  });
}

/** mountinfo writes spaces and backslashes in octal. */
const unescaped = (path: string): string =>
  path.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)));
