// What Slurm says of the job that this process runs in; see OUTPUT ENVIRONMENT VARIABLES in sbatch(1). Not every
// cluster enforces an allocation through affinity or control groups.

const MEBIBYTE = 1024 * 1024;

/** The shell that salloc starts has a job's variables too, but lies on the login node. */
export const isInSlurmJob = (env = process.env): boolean => Boolean(env.SLURM_JOB_ID && env.SLURMD_NODENAME);

/** On this node. Undefined outside a job. */
export const cpusOfSlurmJob = (env = process.env): number | undefined =>
  (isInSlurmJob(env) && Number(env.SLURM_CPUS_ON_NODE)) || undefined;

/** On this node. Undefined outside a job, and for one that may use all of the node's memory. */
export function bytesOfSlurmJob(env = process.env): number | undefined {
  const mebibytes =
    Number(env.SLURM_MEM_PER_NODE) ||
    Number(env.SLURM_MEM_PER_GPU) * Number(env.SLURM_GPUS_ON_NODE) ||
    Number(env.SLURM_MEM_PER_CPU) * Number(env.SLURM_CPUS_ON_NODE);
  return (isInSlurmJob(env) && mebibytes * MEBIBYTE) || undefined;
}
