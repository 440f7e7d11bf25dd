import { groupBy, numberRanges, type PendingWorker } from "@sweeplab/core";
import { labelOf } from "./in-job.ts";

/** One item for each array and reason, labelled as squeue would: "job 12_[3-5,9]". */
export function groupPending(jobs: readonly { id: string; wait: string }[]): PendingWorker[] {
  const groups = groupBy(jobs, ({ id, wait }) => `${id.split("_")[0]} ${wait}`);
  return Array.from(groups.values(), (group) => {
    const { id, wait } = group[0]!;
    const indexes = numberRanges(group.map((job) => Number(job.id.split("_")[1])));
    const label = labelOf(group.length === 1 ? id : `${id.split("_")[0]}_[${indexes}]`);
    return { label, count: group.length, reason: wait };
  });
}
