import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { jobsWithWork } from "./demand.ts";
import { Job } from "./job.ts";
import { groupPending } from "./pending.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const listed = (state, reason = "None") => ({ id: "1_0", state, reason, node: "", name: "" });
const worker = (changes = {}) => ({ serves: ["queue"], refusals: {}, holds: [{}], ...changes });

test.each([
  ["PREEMPTED", worker(), undefined],
  ["CANCELLED", undefined, "cancelled"],
  ["FAILED", undefined, "other"],
  ["OUT_OF_MEMORY", worker(), "other"],
  ["TIMEOUT", worker(), "out of time"],
  ["COMPLETED", worker({ secondsLeft: 0.4 }), "out of time"],
])("a job that ends as %s without a trial finished", (state, present, failure) => {
  const job = new Job("1_0");
  job.seeWorker(present);
  job.seeWorker(undefined);
  expect(job.seeListing(listed(state)).failure).toBe(failure);
});

test.each([
  [listed("PENDING", "PartitionTimeLimit"), undefined, "cannot start"],
  [listed("PENDING", "PartitionConfig"), undefined, "more CPUs or memory than any node has"],
  [listed("PENDING", "QOSMaxCpuPerJobLimit"), undefined, "cannot start"],
  [listed("PENDING", "QOSMaxCpuPerUserLimit"), undefined, undefined],
  [listed("SUSPENDED"), undefined, undefined],
  [listed("RUNNING"), undefined, "does not answer"],
  [listed("RUNNING"), worker({ serves: [], refusals: { queue: "no Python" } }), "no Python"],
  [listed("RUNNING"), worker(), undefined],
])("a job that stays %o is given up only if that leads nowhere", (listing, present, text) => {
  const job = new Job("1_0");
  job.seeWorker(present);
  expect(job.seeListing(listing)).toBeUndefined();
  vi.advanceTimersByTime(3_600_000);
  expect(job.seeListing(listing)?.text).toEqual(text && expect.stringContaining(text));
});

test.each([
  [9, [{ cores: 1 }], [], 2],
  [9, [{ cores: 1 }], [{ cores: 4 }], 1],
  [3, [{ cores: 1 }], [{ cores: 4 }], 0],
  [9, [{ cores: 16 }], [], 9],
  [9, [{ cores: 1, gpus: 0.5 }], [{ cores: 64 }], 5],
])("%i trials of %j beside %j fill %i jobs of 8 CPUs", (trials, entries, others, jobs) => {
  expect(jobsWithWork(trials, entries, 8, others)).toBe(jobs);
});

test("pending jobs are grouped as squeue groups them", () => {
  const jobs = [3, 4, 5, 9, 10, 12].map((index) => ({ id: `7_${index}`, wait: "Priority" }));
  expect(groupPending([{ id: "7_2", wait: "Resources" }, ...jobs])).toEqual([
    { label: "job 7_2", count: 1, reason: "Resources" },
    { label: "job 7_[3-5,9-10,12]", count: 6, reason: "Priority" },
  ]);
});
