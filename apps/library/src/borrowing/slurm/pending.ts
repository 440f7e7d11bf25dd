import type { PendingWorker } from "@sweeplab/core";
import { labelOf } from "./in-job.ts";

/** One item for each array and reason, labelled as squeue would: "job 12_[3-5,9]". */
export function groupPending(jobs: readonly { id: string; wait: string }[]): PendingWorker[] {
  const groups = new Map<string, { array: string; reason: string; indexes: number[] }>();
  for (const { id, wait } of jobs) {
    const [array = "", index] = id.split("_");
    const group = groups.get(`${array} ${wait}`) ?? { array, reason: wait, indexes: [] };
    groups.set(`${array} ${wait}`, group);
    group.indexes.push(Number(index));
  }
  return [...groups.values()].map(({ array, reason, indexes }) => ({
    label: labelOf(`${array}_${indexes.length === 1 ? indexes[0] : `[${rangesOf(indexes)}]`}`),
    count: indexes.length,
    reason,
  }));
}

function rangesOf(numbers: number[]): string {
  const sorted = numbers.toSorted((a, b) => a - b);
  const starts = sorted.filter((number, at) => sorted[at - 1] !== number - 1);
  const ends = sorted.filter((number, at) => sorted[at + 1] !== number + 1);
  return starts.map((start, at) => (start === ends[at] ? start : `${start}-${ends[at]}`)).join();
}
