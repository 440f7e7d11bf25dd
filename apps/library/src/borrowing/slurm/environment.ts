import { solverEnvironment } from "@sweeplab/processes";

/** These say where Slurm is and whose account pays, which holds for every job of a user. */
const KEPT = /^(SLURM_(CONF|CONF_SERVER|CLUSTERS|JWT)|SBATCH_(ACCOUNT|CLUSTERS|PARTITION|QOS|RESERVATION|WCKEY))$/;

/** These would hide jobs from squeue and scancel, act like a refused option of sbatch, or name this host's GPUs. */
const NEVER_PASSED =
  /^((SQUEUE|SCANCEL)_.*|SBATCH_(WAIT|SIGNAL)|(CUDA|ROCR)_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK)$/;

/** These describe the job that this process is in: its size, its time, its CPU binding and its scratch folder. */
const OF_THIS_JOB = /^((SLURMD?|SBATCH|SRUN|SALLOC|PMIX?)_.*|TMPDIR)$/;

/** The environment of Slurm's commands, which sbatch passes on to the jobs. It holds no password of ours. */
export function slurmEnvironment(cluster: string | undefined, env = solverEnvironment()): NodeJS.ProcessEnv {
  const isInJob = env.SLURM_JOB_ID !== undefined;
  const isPassed = (name: string): boolean =>
    KEPT.test(name) || !(NEVER_PASSED.test(name) || (isInJob && OF_THIS_JOB.test(name)));
  const passed = Object.fromEntries(Object.entries(env).filter(([name]) => isPassed(name)));
  // sbatch, squeue and scancel all read SLURM_CLUSTERS, and so agree on the cluster.
  const named = cluster ?? env.SBATCH_CLUSTERS;
  return named ? { ...passed, SLURM_CLUSTERS: named } : passed;
}
