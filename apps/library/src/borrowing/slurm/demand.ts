import { type PlanEntry, trialsOnDevices, type WorkerStatus } from "@sweeplab/core";
import { gpusFor } from "./sbatch-options.ts";

/** How many jobs of `cpus` CPUs each have something to do, beside the `others` that work for the run. */
export function jobsWithWork(
  trialsLeft: number,
  entries: readonly PlanEntry[],
  cpus: number,
  others: readonly WorkerStatus[],
): number {
  const devices = gpusFor(entries);
  // It is not known which entries the trials belong to, so the one that fits least counts.
  const trialsOn = (slots: number): number =>
    Math.min(
      ...entries.map(({ cores, gpus = 0 }) =>
        Math.min(Math.max(1, Math.floor(slots / cores)), trialsOnDevices(devices, gpus)),
      ),
    );
  // The other workers may have no GPUs.
  const elsewhere = devices > 0 ? 0 : others.reduce((sum, { cores }) => sum + trialsOn(cores), 0);
  return Math.max(0, Math.ceil((trialsLeft - elsewhere) / trialsOn(cpus)));
}
