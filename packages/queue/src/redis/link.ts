import { setImmediate } from "node:timers/promises";
import { type BackendFactory, createRedisBackend, Queue, type RedisQueueBackend, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { QueueUnavailable, unlessUnavailable } from "../broker.ts";
import { Caller } from "./calls.ts";
import { explainRedisError } from "./errors.ts";
import { type JobKind, keys, LEASE_MS } from "./keys.ts";

/** How many wake-ups may be pending. Each makes one idle client look for jobs. A queue has only one reader of receipts. */
const MAX_WAKE_UPS = { batches: 256, receipts: 1 };

/** Jobs are fetched by hand, so a BullMQ worker needs no blocking connection of its own. */
const sharedBackend: BackendFactory<RedisQueueBackend> = (name, options) => createRedisBackend(name, options);

/** One end's use of Redis: the shared connection, one of its own to block on, and its BullMQ objects. */
export class Link {
  private readonly blocker: Redis;
  private readonly handles = new Map<string, Promise<Queue | Worker>>();
  private readonly callers = new Map<string, Caller>();
  private wakeUps = 0;

  constructor(
    readonly client: Redis,
    private readonly address: string,
    private readonly onClose: () => void,
  ) {
    this.blocker = this.connectAgain();
  }

  /** A further connection, to block on. */
  connectAgain(): Redis {
    return this.client.duplicate({ lazyConnect: false, enableOfflineQueue: true }).on("error", () => {});
  }

  /** Throws `QueueUnavailable` when Redis is restarting, frozen or full, so that the caller tries again later. */
  async attempt<T>(call: () => Promise<T>): Promise<T> {
    if (this.client.status !== "ready") throw new QueueUnavailable(`Redis at ${this.address} cannot be reached`);
    try {
      return await call();
    } catch (error) {
      throw explainRedisError(error, this.address);
    }
  }

  queue(queue: string, jobs: JobKind): Promise<Queue> {
    const options = { ...this.options(queue), skipMetasUpdate: true, defaultJobOptions: { removeOnComplete: true } };
    return this.handle(`${queue} ${jobs}`, () => new Queue(jobs, options));
  }

  /** The coordinator notices a dead worker by its presence, so BullMQ's own check for stalled jobs stays off. */
  taker(queue: string, jobs: JobKind): Promise<Worker> {
    const options = { ...this.options(queue), autorun: false, lockDuration: LEASE_MS, skipStalledCheck: true };
    return this.handle(`${queue} ${jobs} taker`, () => new Worker(jobs, null, options, sharedBackend));
  }

  caller(queue: string): Caller {
    if (!this.callers.has(queue)) this.callers.set(queue, new Caller(this, queue));
    return this.callers.get(queue)!;
  }

  /** Adds jobs, and for each wakes one client that waits for them. */
  async addJobs(queue: string, kind: JobKind, name: string, byId: [id: string, data: unknown][]): Promise<void> {
    const jobs = await this.queue(queue, kind);
    const adding = jobs.addBulk(byId.map(([jobId, data]) => ({ name, data, opts: { jobId } })));
    // By the next turn BullMQ has sent the jobs, so the wake-up follows them without waiting for their answer.
    const waking = setImmediate().then(() => this.wake(queue, kind, byId.length));
    await Promise.all([adding, waking]);
  }

  async waitForJobs(queues: readonly string[], kinds: readonly JobKind[], waitMs: number): Promise<void> {
    await this.blocker.bzpopmin(
      queues.flatMap((queue) => kinds.map((kind) => keys.wake(queue, kind))),
      waitMs / 1000,
    );
  }

  /** Lets go of the BullMQ objects and callers of every queue but those to keep. */
  forgetQueues(keep: ReadonlySet<string>): void {
    for (const [queue, caller] of this.callers) if (!keep.has(queue) && this.callers.delete(queue)) caller.close();
    for (const [name, handle] of this.handles) {
      if (keep.has(name.split(" ")[0]!)) continue;
      this.handles.delete(name);
      handle.then((opened) => opened.close()).catch(() => {});
    }
  }

  close(): void {
    this.forgetQueues(new Set());
    this.blocker.disconnect();
    this.onClose();
  }

  /** A wake-up that fails is no fault of the jobs: clients also look by themselves, several times a second. */
  private async wake(queue: string, kind: JobKind, clients: number): Promise<void> {
    if (clients === 0) return;
    const most = kind === "receipts" ? MAX_WAKE_UPS.receipts : MAX_WAKE_UPS.batches;
    const members = Array.from({ length: clients }, () => [0, this.wakeUps++ % most]);
    await this.attempt(() => this.client.zadd(keys.wake(queue, kind), ...members.flat())).catch(unlessUnavailable);
  }

  private options(queue: string): { connection: Redis; prefix: string; skipVersionCheck: true } {
    return { connection: this.client, prefix: keys.prefix(queue), skipVersionCheck: true };
  }

  /** A BullMQ object whose first call fails stays broken for good, so such a one is not kept. */
  private handle<Handle extends Queue | Worker>(name: string, create: () => Handle): Promise<Handle> {
    if (!this.handles.has(name)) {
      const handle = create();
      (handle as Queue).on("error", () => {});
      const ready = handle.waitUntilReady().then(() => handle);
      ready.catch(() => {
        this.handles.delete(name);
        handle.close().catch(() => {});
      });
      this.handles.set(name, ready);
    }
    return this.handles.get(name) as Promise<Handle>;
  }
}
