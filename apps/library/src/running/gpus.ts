import { InputError, type PlanEntry } from "@sweeplab/core";
import { type GpuIds, HostGpus } from "@sweeplab/worker";
import { isAlone, type OtherHostOptions } from "../borrowing/sources.ts";

/** Where no other worker can join, refuses entries that would wait for GPUs for ever. */
export function checkGpus(entries: readonly PlanEntry[], options: OtherHostOptions & { gpus?: GpuIds }): void {
  const host = new HostGpus(options.gpus);
  for (const { name, gpus } of isAlone(options) ? entries : []) {
    const shortage = host.shortageFor(gpus);
    if (!shortage) continue;
    const advice = "name the devices with --gpus 0,1, or let workers that have them join with --redis";
    throw new InputError(`${name} ${shortage}; ${advice}`);
  }
}
