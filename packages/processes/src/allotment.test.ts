import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { cpuQuota, memoryLimit } from "./allotment.ts";
import { removeTree } from "./remove-tree.ts";
import { createScratch } from "./scratch.ts";

const V2 = "35 24 0:30 / /cg rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate";
const v1 = (controllers, top = "/") => `36 32 0:33 ${top} /cg/${controllers} rw - cgroup cgroup rw,${controllers}`;
const V1_UNLIMITED = "9223372036854771712";

it.each([
  ["no control groups", [], [], {}, Infinity, Infinity],
  [
    "a Slurm job in version 2",
    ["0::/slurm/job_7/step_0/task_0"],
    [V2],
    {
      "slurm/memory.max": 64e9,
      "slurm/job_7/memory.max": 4e9,
      "slurm/job_7/cpu.max": "250000 100000",
      "slurm/job_7/step_0/task_0/memory.max": "max",
      "slurm/job_7/step_0/task_0/cpu.max": "max 100000",
      "slurm/job_8/memory.max": 1e9,
    },
    2.5,
    4e9,
  ],
  [
    "a Slurm job in version 1",
    ["5:cpuset:/other", "4:memory:/job_7/task_0", "2:cpu,cpuacct:/job_7/task_0", "0::/"],
    [v1("cpuset"), v1("memory"), v1("cpu,cpuacct"), V2],
    {
      "memory/job_7/memory.limit_in_bytes": 3e9,
      "memory/job_7/task_0/memory.limit_in_bytes": V1_UNLIMITED,
      "cpu,cpuacct/job_7/cpu.cfs_quota_us": 150000,
      "cpu,cpuacct/job_7/cpu.cfs_period_us": 50000,
      "cpu,cpuacct/job_7/task_0/cpu.cfs_quota_us": -1,
      "cpu,cpuacct/job_7/task_0/cpu.cfs_period_us": 100000,
    },
    3,
    3e9,
  ],
  ["a container in version 2", ["0::/"], [V2], { "cpu.max": "50000 100000", "memory.high": 5e8 }, 0.5, 5e8],
  [
    "a container in version 1, limited by a group that it cannot see",
    ["4:memory:/pod/a b:c"],
    [v1("memory", "/pod/a\\040b:c")],
    {
      "memory/memory.limit_in_bytes": V1_UNLIMITED,
      "memory/memory.stat": "rss 1\nhierarchical_memory_limit 2000000000",
    },
    Infinity,
    2e9,
  ],
  [
    "a mount of someone else's group",
    ["4:memory:/ours"],
    [v1("memory", "/theirs")],
    { "memory/memory.limit_in_bytes": 1e9 },
    Infinity,
    Infinity,
  ],
])("finds the limits of %s", (_, groups, mounts, limits, cpus, bytes) => {
  const root = createScratch();
  onTestFinished(() => removeTree(root));
  const files = { ...limits, "../proc/self/cgroup": groups.join("\n"), "../proc/self/mountinfo": mounts.join("\n") };
  for (const [name, text] of Object.entries(files)) {
    const path = join(root, "cg", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${text}\n`);
  }
  expect([cpuQuota(root), memoryLimit(root)]).toEqual([cpus, bytes]);
});
