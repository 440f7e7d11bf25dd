import { InputError, type PendingWorker, quote } from "@sweeplab/core";
import { isInSlurmJob } from "@sweeplab/processes";
import type { Borrower, WorkerSource } from "../worker-source.ts";
import { CleanUp } from "./clean-up.ts";
import { SlurmCommands } from "./commands.ts";
import { slurmEnvironment } from "./environment.ts";
import { JobFolder } from "./job-folder.ts";
import { JobPool } from "./job-pool.ts";
import { jobScript } from "./job-script.ts";
import { groupPending } from "./pending.ts";
import { SbatchOptions } from "./sbatch-options.ts";

/** Workers in Slurm's jobs. */
export class SlurmSource implements WorkerSource {
  readonly needsOpenPort = true;
  readonly sparesThisHost = !isInSlurmJob();
  private readonly size: number;
  private readonly options: SbatchOptions;
  private pool: JobPool | undefined;

  constructor(size: number | undefined, sbatch: string | readonly string[] | undefined) {
    if (size === undefined) throw new InputError("--sbatch has options for the jobs of --slurm N; give that too");
    if (!Number.isInteger(size) || size < 1) {
      throw new InputError(`slurm: received ${quote(size)}; give a whole number of jobs, at least 1`);
    }
    this.size = size;
    this.options = new SbatchOptions(sbatch);
  }

  async supply(borrower: Borrower, signal: AbortSignal): Promise<void> {
    const { entries } = borrower.plan;
    const env = slurmEnvironment(this.options.cluster);
    const slurm = new SlurmCommands(env, signal);
    const folder = new JobFolder(borrower.database, borrower.sweep);
    const files = [`--output=${folder.outputPattern}`, `--error=${folder.outputPattern}`];
    const options = [...this.options.argumentsFor(entries, env), `--job-name=${folder.name}`, ...files];
    const cleanUp = new CleanUp(folder, env);
    const submit = (count: number): Promise<string> =>
      slurm.submit([...options, `--array=0-${count - 1}`], jobScript(folder.invitation), cleanUp.expectJobs());
    try {
      await folder.create(borrower.invitation);
      this.pool = new JobPool(borrower, slurm, folder, {
        size: this.size,
        cpus: this.options.cpusFor(entries),
        submit,
      });
      await this.pool.keepFilled(signal);
    } finally {
      this.pool = undefined;
      if (!(await cleanUp.run())) {
        borrower.log(`Slurm does not answer; the jobs named ${folder.name} will be cancelled when it does`);
      }
    }
  }

  pending(): PendingWorker[] {
    return groupPending(this.pool?.unconnected ?? []);
  }
}
