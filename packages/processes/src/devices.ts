// The GPUs of this host, as CUDA_VISIBLE_DEVICES names them: by index, by UUID, or by the UUID of a MIG instance.
import { execFileSync } from "node:child_process";

/** Without its persistence daemon, the driver takes seconds to start. */
const LISTING_MS = 30_000;

export interface Device {
  id: string;
  uuid: string;
}

let installed: Device[] | undefined;

function installedDevices(): Device[] {
  try {
    installed ??= devicesListedIn(
      execFileSync("nvidia-smi", ["-L"], { encoding: "utf8", stdio: "pipe", timeout: LISTING_MS }),
    );
  } catch {
    installed = [];
  }
  return installed;
}

/** Reads what `nvidia-smi -L` prints. A GPU that is split into MIG instances can be used only through them. */
export function devicesListedIn(listing: string): Device[] {
  return listing.split(/^(?=GPU )/m).flatMap((section) => {
    const [, index] = /^GPU (\d+):/.exec(section) ?? [];
    const [whole, ...parts] = Array.from(section.matchAll(/\(UUID: ([^)\s]+)\)/g), ([, uuid]) => uuid!);
    if (index === undefined || whole === undefined) return [];
    return parts.length > 0 ? parts.map((uuid) => ({ id: uuid, uuid })) : { id: index, uuid: whole };
  });
}

export const isGpuId = (text: string): boolean => /^(0|[1-9]\d*|(GPU|MIG)-[\w/-]+)$/.test(text);

/**
 * The ids of the GPUs that a scheduler or the user has set aside for this process, or else of all that the host has.
 */
export function allottedGpus(env = process.env): string[] {
  const listed = env.CUDA_VISIBLE_DEVICES ?? env.SLURM_STEP_GPUS ?? env.SLURM_JOB_GPUS;
  // A Slurm job that asked for none may still see those of other jobs.
  if (listed === undefined) return env.SLURM_JOB_ID === undefined ? installedDevices().map(({ id }) => id) : [];
  const ids = listed.split(",").map((id) => id.trim());
  // CUDA stops reading at the first item that is no device, such as -1.
  const end = ids.findIndex((id) => !isGpuId(id));
  return [...new Set(end < 0 ? ids : ids.slice(0, end))];
}

/** A name for a device on which all processes of a host agree. Slurm may number each job's devices from 0. */
export function lastingNameOf(id: string): string {
  const isMeant = (device: Device): boolean => device.id === id || device.uuid.startsWith(id);
  const scope = /^\d/.test(id) ? (process.env.SLURM_JOB_ID ?? "") : "";
  return installedDevices().find(isMeant)?.uuid ?? `${scope} ${id}`;
}
