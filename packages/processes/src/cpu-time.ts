import { statOf } from "./proc.ts";
import type { ProcessTree } from "./process-tree.ts";

/** Linux counts in hundredths of a second on every architecture that Node runs on; see USER_HZ in time(7). */
const MS_PER_TICK = 10;

/** The user and system time of this process, over all its threads. */
export function ownCpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The user and system time of all that this process has started, whether it has ended or not. `tree` is its own. */
export function descendantsCpuMs(tree: ProcessTree): number {
  // In this order, one that ends meanwhile is missed for a moment, and never counted twice.
  let ticks = statOf(process.pid)?.childTicks ?? 0;
  for (const pid of tree.descendants().sort((a, b) => a - b)) {
    const stat = statOf(pid);
    if (stat) ticks += stat.cpuTicks + stat.childTicks;
  }
  return MS_PER_TICK * ticks;
}
