import { messageOf } from "@sweeplab/core";
import { type BackendFactory, createRedisBackend, Queue, type RedisQueueBackend, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { QueueFull, QueueUnavailable } from "../broker.ts";
import { type JobKind, keys, LEASE_MS } from "./keys.ts";

/** Jobs are fetched by hand, so a BullMQ worker needs no blocking connection of its own. */
const sharedBackend: BackendFactory<RedisQueueBackend> = (name, options) => createRedisBackend(name, options);

/** One end's use of Redis: the shared connection, one of its own to block on, and its BullMQ objects. */
export class Link {
  private readonly blocker: Redis;
  private readonly handles = new Map<string, Promise<Queue | Worker>>();

  constructor(
    readonly client: Redis,
    private readonly address: string,
    private readonly onClose: () => void,
  ) {
    this.blocker = client.duplicate({ lazyConnect: false, enableOfflineQueue: true }).on("error", () => {});
  }

  /** Whatever goes wrong in Redis, restarting, frozen or full, is something to wait out. */
  async attempt<T>(call: () => Promise<T>): Promise<T> {
    if (this.client.status !== "ready") throw new QueueUnavailable(`Redis at ${this.address} cannot be reached`);
    try {
      return await call();
    } catch (error) {
      if (/\bOOM\b/.test(messageOf(error))) throw new QueueFull(`Redis at ${this.address} is out of memory`);
      throw new QueueUnavailable(`Redis at ${this.address} failed: ${messageOf(error)}`);
    }
  }

  queue(queue: string, jobs: JobKind): Promise<Queue> {
    const options = { ...this.options(queue), skipMetasUpdate: true, defaultJobOptions: { removeOnComplete: true } };
    return this.handle(`${queue} ${jobs}`, () => new Queue(jobs, options));
  }

  /** The coordinator notices a dead worker by its presence, so BullMQ's own check for stalled jobs stays off. */
  taker(queue: string): Promise<Worker> {
    const options = { ...this.options(queue), autorun: false, lockDuration: LEASE_MS, skipStalledCheck: true };
    return this.handle(`${queue} taker`, () => new Worker("batches", null, options, sharedBackend));
  }

  async waitForJobs(queues: readonly string[], jobs: JobKind, waitMs: number): Promise<void> {
    await this.blocker.bzpopmin(
      queues.map((queue) => keys.marker(queue, jobs)),
      waitMs / 1000,
    );
  }

  /** Uses only commands that a full Redis still accepts. */
  async deleteQueue(queue: string): Promise<void> {
    await this.client.zrem(keys.queues, queue);
    await this.deleteQueueKeys(queue, "");
  }

  async deleteQueueKeys(queue: string, start: JobKind | "blob" | ""): Promise<void> {
    for await (const found of this.client.scanStream({ match: `${keys.prefix(queue)}:${start}*`, count: 1000 })) {
      if (found.length > 0) await this.client.unlink(found as string[]);
    }
  }

  /** Lets go of the BullMQ objects of every queue but those to keep. */
  forgetQueues(keep: ReadonlySet<string>): void {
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
