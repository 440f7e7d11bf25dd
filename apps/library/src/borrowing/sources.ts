import { InputError } from "@sweeplab/core";
import type { WorkerSource } from "./worker-source.ts";

/** The options that bring in workers from other hosts. */
export interface OtherHostOptions {
  /** A Redis URL, through which workers on other hosts join in. */
  redis?: string;
  /** Hosts to start workers on, as `ssh` names them: `["a", "me@b"]` or "a,me@b". "4/a" takes four of a's cores. */
  ssh?: string | readonly string[];
  /** Keeps up to this many workers in Slurm's jobs. */
  slurm?: number;
  /** sbatch's options for those jobs: text that is split as a shell would, or a list of words. */
  sbatch?: string | readonly string[];
}

/** Whether no trial can run anywhere but on this host. */
export const isAlone = ({ redis, ssh, slurm }: OtherHostOptions): boolean => (redis ?? ssh ?? slurm) === undefined;

/** Each source loads only when it is asked for. */
export async function workerSourcesOf({ ssh, slurm, sbatch }: OtherHostOptions): Promise<WorkerSource[]> {
  const sources: WorkerSource[] = [];
  if (ssh !== undefined) sources.push(new (await import("./ssh/ssh-workers.ts")).SshWorkers(ssh));
  if ((slurm ?? sbatch) !== undefined) sources.push(new (await import("./slurm/source.ts")).SlurmSource(slurm, sbatch));
  return sources;
}

export function checkSomeoneWorks(cores: number, options: OtherHostOptions): void {
  if (cores > 0 || !isAlone(options)) return;
  throw new InputError(
    "--cores 0 leaves the work to workers, who need --redis URL, --ssh or --slurm; give one, or at least 1 core",
  );
}
