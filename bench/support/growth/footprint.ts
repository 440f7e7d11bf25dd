import { GCProfiler, getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import type { Figure } from "../../figure.ts";
import { cpuSeconds } from "../stopwatch.ts";
import { type Growth, worstOf } from "./growth.ts";

const FLOOR = { seconds: 0.004, megabytes: 2 };

setFlagsFromString("--expose-gc");
type Collection = "minor" | "major";
const collectGarbage: (options?: { type: "minor" }) => void = runInNewContext("gc");

export type Job = () => unknown;

/** What jobs in this process cost, in CPU time and in memory, as their input grows tenfold. */
export class Footprints {
  private readonly seconds: Growth[] = [];
  private readonly megabytes: Growth[] = [];

  /** A major collection before each job gives steadier figures, but is too slow for thousands of them. */
  constructor(
    private readonly topic: string,
    private readonly collection: Collection = "major",
  ) {}

  async add(name: string, usualJob: Job, largeJob: Job): Promise<void> {
    const usual = await footprintOf(usualJob, this.collection);
    const large = await footprintOf(largeJob, this.collection);
    this.seconds.push({ name, usual: usual.seconds, large: large.seconds });
    this.megabytes.push({ name, usual: usual.megabytes, large: large.megabytes });
  }

  figures(): Figure[] {
    return [
      ...worstOf(`${this.topic}, time`, this.seconds, "s", FLOOR.seconds),
      ...worstOf(`${this.topic}, memory`, this.megabytes, "MB", FLOOR.megabytes),
    ];
  }
}

/** Memory is read at each garbage collection: the buffers before it, and the objects that outlive it. */
async function footprintOf(job: Job, collection: Collection): Promise<typeof FLOOR> {
  if (collection === "major") collectGarbage();
  collectGarbage({ type: "minor" });
  const start = getHeapStatistics();
  const profiler = new GCProfiler();
  profiler.start();
  const seconds = await cpuSeconds(job);
  collectGarbage({ type: "minor" });
  let lowest = start.used_heap_size + start.external_memory;
  let rise = 0;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    const bytes = afterGC.heapStatistics.usedHeapSize + beforeGC.heapStatistics.externalMemory;
    // What earlier jobs left behind may be freed during this one.
    lowest = Math.min(lowest, bytes);
    rise = Math.max(rise, bytes - lowest);
  }
  return { seconds, megabytes: rise / 1e6 };
}
