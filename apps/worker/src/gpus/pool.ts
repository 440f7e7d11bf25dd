import { EventEmitter, once } from "node:events";
import { type Batch, GPU_TOLERANCE, hashData } from "@sweeplab/core";
import type { Child } from "../solver-process/child.ts";
import { DeviceLocks } from "./device-locks.ts";

/** A process that gets no further batch in this time ends, so that other programs can have its devices. */
const IDLE_MS = 3000;

/** Nothing announces that another process has unlocked a device. */
const RETRY_MS = 100;

/** Devices, with the one solver process that may use them. It outlasts a batch, so that the next finds it loaded. */
export interface GpuLease {
  readonly ids: readonly string[];
  /** What each of its trials asks for. */
  readonly gpus: number;
  readonly run: string;
  /** Names the solver and its run. Another solver gets a new process, since the old one may keep device memory. */
  readonly solverKey: string;
  child?: Child | undefined;
  /** Set while no batch is using it. */
  idleTimer?: NodeJS.Timeout | undefined;
}

type Request = Pick<Batch, "run" | "solver"> & { gpus: number };

/** Shares out GPUs among all that this process runs: the slots of its worker, its probes and its reruns. */
export class GpuPool {
  /** The devices that another process had when they were last wanted. */
  readonly lockedElsewhere = new Set<string>();
  private readonly leases = new Set<GpuLease>();
  private readonly waiting: Request[] = [];
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly locks: DeviceLocks;

  constructor(readonly ids: readonly string[]) {
    this.locks = new DeviceLocks(ids);
  }

  /**
   * Whether a trial could start now, or once those that take fewer GPUs have ended. Otherwise small trials would starve
   * it.
   */
  canAdmit(gpus: number): boolean {
    if (this.waiting.length > 0 || gpus > this.ids.length) return false;
    const outranksOne = this.busy.some((lease) => lease.gpus < gpus);
    const devices = this.lockSome(outranksOne ? this.ids : this.withRoomFor(gpus), gpus);
    this.unlockUnused();
    return devices !== undefined;
  }

  /** Waits its turn. Undefined if `signal` aborts first. */
  async acquire(request: Request, signal: AbortSignal): Promise<GpuLease | undefined> {
    this.waiting.push(request);
    const retrying = setInterval(() => this.events.emit("change"), RETRY_MS);
    try {
      while (!signal.aborted) {
        const lease = this.waiting[0] === request ? this.tryLease(request) : undefined;
        if (lease) return lease;
        await once(this.events, "change", { signal }).catch(() => {});
      }
      return undefined;
    } finally {
      clearInterval(retrying);
      this.waiting.splice(this.waiting.indexOf(request), 1);
      this.events.emit("change");
    }
  }

  release(lease: GpuLease): void {
    lease.idleTimer = setTimeout(() => this.endIdle((one) => one === lease), lease.child ? IDLE_MS : 0).unref();
    this.events.emit("change");
  }

  /** Ends the idle leases that `isMeant` picks, and their processes. */
  endIdle(isMeant: (lease: GpuLease) => boolean): void {
    for (const lease of this.idle.filter(isMeant)) this.end(lease);
    this.unlockUnused();
  }

  private get busy(): GpuLease[] {
    return [...this.leases].filter(({ idleTimer }) => !idleTimer);
  }

  private get idle(): GpuLease[] {
    return [...this.leases].filter(({ idleTimer }) => idleTimer);
  }

  private tryLease({ gpus, run, solver }: Request): GpuLease | undefined {
    const solverKey = hashData([run, gpus, solver.name, solver.version, solver.code?.watch]);
    // An idle lease still has its room on the devices, so it can be used again without a check.
    const loaded = this.idle.find((lease) => lease.solverKey === solverKey);
    if (loaded) {
      clearTimeout(loaded.idleTimer);
      loaded.idleTimer = undefined;
      return loaded;
    }
    const ids = this.lockSome(this.withRoomFor(gpus), gpus);
    for (const id of ids ?? []) {
      for (const lease of this.idle) if (lease.ids.includes(id) && !fits(gpus, id, this.leases)) this.end(lease);
    }
    const lease = ids && { ids, gpus, run, solverKey };
    if (lease) this.leases.add(lease);
    this.unlockUnused();
    return lease;
  }

  /** The least used come first, which spreads shares out and spares idle processes. */
  private withRoomFor(gpus: number): string[] {
    const { busy, leases } = this;
    return this.ids.filter((id) => fits(gpus, id, busy)).sort((a, b) => loadOf(a, leases) - loadOf(b, leases));
  }

  /** Locks the first of `candidates` that no other process has. Undefined if those are too few. */
  private lockSome(candidates: readonly string[], gpus: number): string[] | undefined {
    const locked: string[] = [];
    for (const id of candidates) {
      if (!this.locks.tryLock(id)) {
        this.lockedElsewhere.add(id);
        continue;
      }
      this.lockedElsewhere.delete(id);
      if (locked.push(id) >= gpus) return this.ids.filter((one) => locked.includes(one));
    }
    return undefined;
  }

  private end(lease: GpuLease): void {
    clearTimeout(lease.idleTimer);
    lease.child?.close();
    this.leases.delete(lease);
  }

  private unlockUnused(): void {
    this.locks.keepOnly([...this.leases].flatMap(({ ids }) => ids));
  }
}

const loadOf = (id: string, leases: Iterable<GpuLease>): number =>
  [...leases].reduce((sum, { ids, gpus }) => sum + (ids.includes(id) ? Math.min(gpus, 1) : 0), 0);

const fits = (gpus: number, id: string, leases: Iterable<GpuLease>): boolean =>
  loadOf(id, leases) + Math.min(gpus, 1) <= 1 + GPU_TOLERANCE;
