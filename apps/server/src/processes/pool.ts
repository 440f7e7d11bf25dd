import { fileURLToPath } from "node:url";
import { InputError, ServiceError } from "@sweeplab/core";
import type { PoolLimits } from "../limits.ts";
import type { TempFolders } from "../state/temp-folders.ts";
import { decodeError, type Methods } from "./messages.ts";
import { PooledProcess } from "./pooled-process.ts";
import { Slots } from "./slots.ts";

/** More than this many waiting jobs of one kind are refused. */
const MAX_WAITING = 100;

/** An abandoned job has this long to end by itself, which is cheaper than starting a new process for the next. */
const ABANDONED_MS = 300;

/** Processes that nobody has called for this long end, and give their memory back. */
const IDLE_MS = 10 * 60 * 1000;

const ADVICE = "ask for less, or run it on the database itself, where no limit applies";

/** Child processes that run the functions of one script. A call that overruns or is abandoned ends its process. */
export class ProcessPool<Api extends Methods> {
  private readonly slots: Slots;
  /** Each process, with the promise that it has ended and its files are removed. */
  private readonly processes = new Map<PooledProcess, Promise<void>>();
  private readonly idleTimers = new Map<PooledProcess, NodeJS.Timeout>();
  private isClosed = false;

  /**
   * `script` is an entry of the build that calls `answerCalls`. Its processes start when they are first needed.
   * With `tempFolders`, each has a TMPDIR that is removed after it, since a killed process cannot clean up.
   */
  constructor(
    private readonly script: string,
    private readonly limits: PoolLimits,
    private readonly tempFolders?: TempFolders,
  ) {
    this.slots = new Slots(limits.processes);
  }

  /** Settles only once the job has stopped, so that its files can then be removed. */
  async call<Name extends keyof Api & string>(
    name: Name,
    args: Parameters<Api[Name]>,
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    if (this.slots.waiting >= MAX_WAITING) throw new ServiceError("the service is busy; try again shortly");
    if (!(await this.slots.acquire(signal))) throw new ServiceError(`${this.limits.job} was abandoned`);
    try {
      return (await this.run(name, args, signal)) as Awaited<ReturnType<Api[Name]>>;
    } finally {
      this.slots.release();
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const child of this.processes.keys()) child.kill();
    await Promise.all(this.processes.values());
  }

  private async run(name: string, args: unknown[], signal: AbortSignal | undefined): Promise<unknown> {
    const { job, seconds, memoryBytes } = this.limits;
    if (this.isClosed) throw new ServiceError("the service is stopping");
    const child = this.takeIdle() ?? this.start();
    const timers: NodeJS.Timeout[] = [];
    let killedFor: Error | undefined;
    const killAfter = (ms: number, reason: Error): void => {
      const kill = (): void => {
        killedFor ??= reason;
        child.kill();
      };
      timers.push(setTimeout(kill, ms));
    };
    const onAbort = (): void => killAfter(ABANDONED_MS, new ServiceError(`${job} was abandoned`));
    signal?.addEventListener("abort", onAbort);
    if (Number.isFinite(seconds)) {
      killAfter(1000 * seconds, new InputError(`${job} was cut off at the limit of ${seconds} s; ${ADVICE}`));
    }

    const reply = await child.call({ name, args });
    signal?.removeEventListener("abort", onAbort);
    for (const timer of timers) clearTimeout(timer);
    if (killedFor) throw killedFor;
    if (!reply) {
      const limit = `, most likely at the limit of ${memoryBytes / 1e9} GB; ${ADVICE}`;
      throw new ServiceError(`${job} ended with its process${Number.isFinite(memoryBytes) ? limit : ""}`);
    }
    this.keepIdle(child);
    if (reply.error) throw decodeError(reply.error);
    return reply.value;
  }

  private start(): PooledProcess {
    const folder = this.tempFolders?.create();
    const script = fileURLToPath(new URL(this.script, import.meta.url));
    const child = new PooledProcess(script, this.limits.memoryBytes, folder);
    const cleanUp = async (): Promise<void> => {
      this.stopIdling(child);
      if (folder !== undefined) await this.tempFolders?.remove(folder);
      this.processes.delete(child);
    };
    this.processes.set(child, child.ended.then(cleanUp));
    return child;
  }

  /** The one that was used last, so that spare processes stay idle and reach IDLE_MS. */
  private takeIdle(): PooledProcess | undefined {
    const child = [...this.idleTimers.keys()].findLast(({ isAlive }) => isAlive);
    if (child) this.stopIdling(child);
    return child;
  }

  private keepIdle(child: PooledProcess): void {
    const end = (): void => {
      this.stopIdling(child);
      child.kill();
    };
    this.idleTimers.set(child, setTimeout(end, IDLE_MS).unref());
  }

  private stopIdling(child: PooledProcess): void {
    clearTimeout(this.idleTimers.get(child));
    this.idleTimers.delete(child);
  }
}
