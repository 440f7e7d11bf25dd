import { solverEnvironment } from "@sweeplab/processes";

/** These say where Slurm is and whose account pays, which holds for every job of a user. */
const KEPT = /^(SLURM_(CONF|CONF_SERVER|CLUSTERS|JWT)|SBATCH_(ACCOUNT|CLUSTERS|PARTITION|QOS|RESERVATION|WCKEY))$/;

const NEVER_PASSED = [
  // These would hide jobs from squeue and scancel, or act like a refused option of sbatch.
  /^(SQUEUE_.*|SCANCEL_.*|SBATCH_(WAIT|SIGNAL))$/,
  // A worker would take these for its own allocation, unless Slurm happens to overwrite them.
  /^(SLURM_(JOB|MEM_PER|CPU_BIND).*|(CUDA|ROCR)_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK)$/,
];

/** These describe the job that this process is in: its size, its time, its CPU binding and its scratch folder. */
const OF_THIS_JOB = /^((SLURMD?|SBATCH|SRUN|SALLOC|PMIX?)_.*|TMPDIR)$/;

/** The environment of Slurm's commands, which sbatch passes on to the jobs. It holds no password of ours. */
export function slurmEnvironment(cluster: string | undefined): NodeJS.ProcessEnv {
  const env = solverEnvironment();
  const isInJob = env.SLURM_JOB_ID !== undefined;
  const isPassed = (name: string): boolean =>
    KEPT.test(name) || !(NEVER_PASSED.some((pattern) => pattern.test(name)) || (isInJob && OF_THIS_JOB.test(name)));
  const passed = Object.fromEntries(Object.entries(env).filter(([name]) => isPassed(name)));
  // sbatch, squeue and scancel all read SLURM_CLUSTERS, and so agree on the cluster.
  const named = cluster ?? env.SBATCH_CLUSTERS;
  return named ? { ...passed, SLURM_CLUSTERS: named } : passed;
}
