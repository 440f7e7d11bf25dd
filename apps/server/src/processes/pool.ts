import { fileURLToPath } from "node:url";
import { InputError, ServiceError } from "@sweeplab/core";
import workerpool from "workerpool";
import type { PoolLimits } from "../limits.ts";
import { Refusal, type RefusalReason } from "../refusal.ts";

/** More than this many waiting jobs of one kind are refused. */
const MAX_WAITING = 100;

/** A process that is deep in SQLite never answers the request to leave, and is killed after this. */
const KILL_AFTER_MS = 50;

/** Processes that nobody has called for this long end, and give their memory back. */
const IDLE_MS = 10 * 60 * 1000;

export type Methods = Record<string, (...args: never[]) => unknown>;

/** Child processes that run the functions of one script. A call that overruns or is abandoned ends its process. */
export class ProcessPool<Api extends Methods> {
  private pool: workerpool.Pool | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  /** `script` is an entry of the build that calls `answerCalls`. Its processes start when they are first needed. */
  constructor(
    private readonly script: string,
    private readonly limits: PoolLimits,
  ) {}

  async call<Name extends keyof Api & string>(
    name: Name,
    args: Parameters<Api[Name]>,
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    signal?.throwIfAborted();
    this.pool ??= this.open();
    if (this.pool.stats().pendingTasks >= MAX_WAITING) throw new ServiceError("the service is busy; try again shortly");
    const call = this.pool.exec(name, args);
    if (Number.isFinite(this.limits.seconds)) call.timeout(1000 * this.limits.seconds);
    const cancel = (): unknown => call.cancel();
    signal?.addEventListener("abort", cancel);
    try {
      return await call;
    } catch (error) {
      throw this.explain(error as Error);
    } finally {
      signal?.removeEventListener("abort", cancel);
      clearTimeout(this.idleTimer);
      this.idleTimer = setTimeout(() => this.pool?.stats().busyWorkers || this.close(), IDLE_MS).unref();
    }
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.terminate(true);
  }

  private open(): workerpool.Pool {
    const { SWEEPLAB_TOKEN: _token, ...env } = process.env;
    return workerpool.pool(fileURLToPath(new URL(this.script, import.meta.url)), {
      workerType: "process",
      maxWorkers: this.limits.processes,
      maxQueueSize: MAX_WAITING,
      workerTerminateTimeout: KILL_AFTER_MS,
      forkArgs: [String(process.pid), String(this.limits.memoryBytes)],
      // A group of its own spares it a Ctrl-C meant for the service, and is what its watchdog ends.
      forkOpts: { detached: true, env },
    });
  }

  /** Errors lose their classes between processes. */
  private explain(error: Error & { reason?: RefusalReason }): Error {
    const { job, seconds, memoryBytes } = this.limits;
    const advice = "ask for less, or run it on the database itself, where no limit applies";
    if (error.name === "TimeoutError")
      return new InputError(`${job} was cut off at the limit of ${seconds} s; ${advice}`);
    if (error.name === "CancellationError") return new ServiceError(`${job} was abandoned`);
    if (error instanceof workerpool.TerminateError || error.message === "Worker terminated") {
      const limit = Number.isFinite(memoryBytes)
        ? `, most likely at the limit of ${memoryBytes / 1e9} GB; ${advice}`
        : "";
      return new ServiceError(`${job} ended with its process${limit}`);
    }
    if (error.reason) return new Refusal(error.reason, error.message);
    if (error.name === "InputError") return new InputError(error.message);
    return error.name === "ServiceError" ? new ServiceError(error.message) : error;
  }
}
