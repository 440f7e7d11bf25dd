// What runs in each Slurm job.
import { readdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { messageOf, ServiceError } from "@sweeplab/core";
import { cpusOfSlurmJob } from "@sweeplab/processes";
import { duration } from "@sweeplab/reporter/progress";
import { acceptInvitation } from "../../running/work.ts";
import { reachableUrl } from "./addresses.ts";
import { SlurmCommands } from "./commands.ts";
import { slurmEnvironment } from "./environment.ts";
import type { JobInvitation } from "./job-folder.ts";

/** An NFS client may go by what it has cached of a folder for 60 s; see acdirmax in nfs(5). */
const VISIBILITY_MS = 65_000;

/** For handing back its trials before Slurm ends the job. */
const LEAVING_SECONDS = 5;

interface JobOptions {
  signal: AbortSignal;
  log(line: string): void;
}

export const labelOf = (id: string): string => `job ${id}`;

/** Serves the run that wrote the invitation at `path`, with all of this job's allocation. */
export async function runSlurmJob(path: string, { signal, log }: JobOptions): Promise<void> {
  const id = `${process.env.SLURM_ARRAY_JOB_ID}_${process.env.SLURM_ARRAY_TASK_ID}`;
  const invitation = await waitForInvitation(path, signal);
  if (!invitation) return;
  const redis = await reachableUrl(invitation.urls, invitation.host);
  const left = await secondsLeft(id, { signal, log });
  if (left !== undefined) log(`this job has ${duration(left)} left`);
  const maxTime = left === undefined ? undefined : Math.max(0, left - LEAVING_SECONDS);
  const options = { cores: cpusOfSlurmJob(), maxTime, label: labelOf(id), signal, log };
  await acceptInvitation({ redis, owner: invitation.owner }, options);
}

/** Undefined when the job is ended meanwhile. */
async function waitForInvitation(path: string, signal: AbortSignal): Promise<JobInvitation | undefined> {
  for (const deadline = performance.now() + VISIBILITY_MS; !signal.aborted; ) {
    try {
      // Opening a folder makes an NFS client ask its server whether that has changed.
      await readdir(dirname(path));
      return JSON.parse(await readFile(path, "utf8"));
    } catch (error) {
      // The parser's own message would quote the password.
      const cause = error instanceof SyntaxError ? "it is incomplete" : messageOf(error);
      if (performance.now() > deadline)
        throw new ServiceError(`cannot read ${path}, whose run may have ended: ${cause}`);
    }
    await setTimeout(1000, undefined, { signal }).catch(() => {});
  }
  return undefined;
}

async function secondsLeft(id: string, { signal, log }: JobOptions): Promise<number | undefined> {
  // Slurm sets this from version 23.02 on, which spares its controller a question from each job.
  const endTime = Number(process.env.SLURM_JOB_END_TIME);
  if (endTime > 0) return Math.max(0, endTime - Date.now() / 1000);
  return new SlurmCommands(slurmEnvironment(undefined), signal).secondsLeft(id).catch((error: unknown) => {
    log(`going on without knowing this job's time limit: ${messageOf(error)}`);
    return undefined;
  });
}
