import { expect, test } from "vitest";
import { bytesOfSlurmJob, cpusOfSlurmJob } from "./slurm-job.ts";

const JOB = { SLURM_JOB_ID: "7", SLURMD_NODENAME: "node", SLURM_CPUS_ON_NODE: "4" };

test.each([
  [{ ...JOB, SLURM_MEM_PER_NODE: "3000" }, 4, 3000],
  [{ ...JOB, SLURM_MEM_PER_CPU: "500" }, 4, 2000],
  [{ ...JOB, SLURM_MEM_PER_GPU: "800", SLURM_GPUS_ON_NODE: "2" }, 4, 1600],
  // --mem=0 asks for all of it.
  [{ ...JOB, SLURM_MEM_PER_NODE: "0" }, 4, undefined],
  // The shell of salloc.
  [{ SLURM_JOB_ID: "7", SLURM_CPUS_ON_NODE: "4", SLURM_MEM_PER_NODE: "3000" }, undefined, undefined],
])("the allocation in %o", (env, cpus, mebibytes) => {
  expect([cpusOfSlurmJob(env), bytesOfSlurmJob(env)]).toEqual([cpus, mebibytes && mebibytes * 1024 * 1024]);
});
