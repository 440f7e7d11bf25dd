import { runSlurmJob } from "@sweeplab/library/slurm-job";
import { exitAfter, interruption } from "../exit.ts";
import { continueWithoutOutput } from "../terminal/closed-output.ts";
import { tell } from "../terminal/tell.ts";

export default async function slurmJob(invitation: string): Promise<void> {
  continueWithoutOutput();
  const signal = interruption();
  await runSlurmJob(invitation, { signal, log: tell });
  process.exitCode = exitAfter(signal);
}
