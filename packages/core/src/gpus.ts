import * as z from "zod";

/** What one trial takes: whole devices, or a share of one. With 0 it sees none. */
export const gpusSchema = z
  .number()
  .min(0)
  .max(1024)
  .refine((gpus) => gpus < 1 || Number.isInteger(gpus), "give a whole number of GPUs, or a share of one such as 0.5");

/** Shares are rounded, so that those which should fill a device may add up to a little more than 1. */
export const GPU_TOLERANCE = 1e-9;

/** How many trials that each take `gpus` fit on a host's devices at once. */
export function trialsOnDevices(devices: number, gpus: number): number {
  if (gpus === 0) return Infinity;
  return gpus < 1 ? devices * Math.floor(1 / gpus + GPU_TOLERANCE) : Math.floor(devices / gpus);
}

export const describeGpus = (gpus: number): string => (gpus <= 1 ? "a GPU" : `${gpus} GPUs`);
