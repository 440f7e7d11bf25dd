import { describeGpus, InputError, quote } from "@sweeplab/core";
import { allottedGpus, isGpuId } from "@sweeplab/processes";
import { GpuPool } from "./pool.ts";

/** Ids as in CUDA_VISIBLE_DEVICES, in a list or with commas between them. */
export type GpuIds = string | readonly (string | number)[];

/** By ids, so that a service's worker and its probes take turns in one pool. */
const pools = new Map<string, GpuPool>();

/** The GPUs that a command was told to use, or else those allotted. The host is asked only once a trial needs one. */
export class HostGpus {
  /** Undefined when none were named. */
  readonly named: string[] | undefined;
  private found: GpuPool | undefined;

  constructor(named?: GpuIds) {
    this.named = named === undefined ? undefined : checkedIds(named);
  }

  get pool(): GpuPool {
    if (this.found) return this.found;
    const ids = this.named ?? allottedGpus();
    this.found = pools.get(ids.join()) ?? new GpuPool(ids);
    pools.set(ids.join(), this.found);
    return this.found;
  }

  /** Why trials that each take `gpus` can never run here, if so. */
  shortageFor(gpus = 0): string | undefined {
    if (gpus === 0 || gpus <= this.pool.ids.length) return undefined;
    const { ids } = this.pool;
    const present = ids.length === 0 ? "none" : `only ${ids.length} (${ids.join(", ")})`;
    return `needs ${describeGpus(gpus)}, and this host has ${present} to use`;
  }
}

function checkedIds(named: GpuIds): string[] {
  const text = String(named).trim();
  const ids = text === "" || text === "none" ? [] : text.split(",").map((id) => id.trim());
  if (ids.every(isGpuId) && new Set(ids).size === ids.length) return ids;
  const advice = "list each device once, by number or UUID, as in 0,1 or GPU-8932f937; or give none";
  throw new InputError(`--gpus: received ${quote(named)}; ${advice}`);
}
