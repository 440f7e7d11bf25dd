import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { type Batch, batchSchema, Hasher, hashSchema, type LiveMessage, type Receipt } from "@sweeplab/core";
import type { Job } from "bullmq";
import type { Listing, WorkQueue } from "../broker.ts";
import { LOST_CONTENT } from "../content.ts";
import { manifestSchema, type Presence } from "../messages.ts";
import { clearJobs } from "./clear-queue.ts";
import { decodeValid, unlessUnreadable } from "./decode.ts";
import { BLOB_PIECE_BYTES, batchKindOf, keys, LEASE_MS } from "./keys.ts";
import type { Link } from "./link.ts";

/** Most batches end sooner than this, and so never need their lock renewed. */
const LOCK_RENEWAL_MS = LEASE_MS / 4;

export class RedisWorkQueue implements WorkQueue {
  private readonly token = randomUUID();
  private readonly claims = new Map<string, { queue: string; job: Job; lockedAt: number }>();

  constructor(private readonly link: Link) {}

  beat(presence: Presence): Promise<Listing> {
    return this.link.attempt(async () => {
      const { client } = this.link;
      const [listed] = await Promise.all([
        client.zrange(keys.queues, "0", "-1"),
        client.set(keys.presence(presence.name), JSON.stringify(presence), "PX", LEASE_MS),
        client.sadd(keys.workers, presence.name),
        client.pexpire(keys.workers, LEASE_MS),
        ...this.renewLocks(),
      ]);
      const open = listed.filter((queue) => hashSchema.safeParse(queue).success);
      const texts = open.length === 0 ? [] : await client.mget(open.map(keys.manifest));
      this.link.forgetQueues(new Set([...open, ...[...this.claims.values()].map(({ queue }) => queue)]));
      return { manifests: decodeValid(manifestSchema, texts), open: new Set(open) };
    });
  }

  private *renewLocks(): Generator<Promise<unknown>> {
    for (const claim of this.claims.values()) {
      if (performance.now() - claim.lockedAt < LOCK_RENEWAL_MS) continue;
      yield claim.job.extendLock(this.token, LEASE_MS).then(() => (claim.lockedAt = performance.now()));
    }
  }

  take(queue: string, gpus = 0): Promise<Batch | undefined> {
    return this.link.attempt(async () => {
      const taker = await this.link.taker(queue, batchKindOf(gpus));
      for (;;) {
        const job = await taker.getNextJob(this.token, { block: false }).catch(unlessUnreadable);
        if (!job) return undefined;
        const batch = batchSchema.safeParse(job.data).data;
        if (batch && batch.id === job.id) {
          this.claims.set(batch.id, { queue, job, lockedAt: performance.now() });
          return batch;
        }
        await job.moveToFailed(new Error("not a batch"), this.token, false);
      }
    });
  }

  async waitForWork(queues: readonly string[], waitMs: number, gpus: readonly number[] = [0]): Promise<void> {
    if (queues.length === 0) return setTimeout(waitMs);
    await this.link.attempt(() => this.link.waitForJobs(queues, gpus.map(batchKindOf), waitMs));
  }

  async *blob(queue: string, hash: string): AsyncIterable<Uint8Array> {
    const { link } = this;
    const key = keys.blob(queue, hash);
    const hasher = new Hasher();
    let bytes = 0;
    for (let isWhole = false; !isWhole; ) {
      const piece = await link.attempt(() => link.client.getrangeBuffer(key, bytes, bytes + BLOB_PIECE_BYTES - 1));
      hasher.update(piece);
      bytes += piece.length;
      isWhole = piece.length < BLOB_PIECE_BYTES;
      yield piece;
    }
    if (hasher.digest() === hash) return;
    // Damaged content is removed, so that the coordinator publishes it again.
    if (bytes > 0) await link.attempt(() => link.client.unlink(key));
    throw new Error(LOST_CONTENT);
  }

  call(queue: string, message: Uint8Array, isBulky: boolean): Promise<Uint8Array> {
    return this.link.attempt(() => this.link.caller(queue).call(message, isBulky));
  }

  post(queue: string, message: LiveMessage): Promise<boolean> {
    return this.link.attempt(async () => {
      const { client } = this.link;
      const key = keys.live(queue);
      const [added] = await Promise.all([
        client.hsetnx(key, message.worker, JSON.stringify(message)),
        client.pexpire(key, LEASE_MS),
      ]);
      return added === 1;
    });
  }

  deliver(queue: string, receipt: Receipt): Promise<boolean> {
    return this.link.attempt(async () => {
      const isOpen = async (): Promise<boolean> => (await this.link.client.zscore(keys.queues, queue)) !== null;
      if (!(await isOpen())) return false;
      await this.link.addJobs(queue, "receipts", "receipt", [[receipt.batch, receipt]]);
      // The run may have ended in between, and then nobody else would clear these keys away.
      if (!(await isOpen())) return clearJobs(this.link, queue, "receipts").then(() => false);
      const claim = this.claims.get(receipt.batch);
      this.claims.delete(receipt.batch);
      // Completing fails when the lock has lapsed or Redis has lost the job; removing then does no harm.
      await claim?.job.moveToCompleted(null, this.token, false).catch(() => claim.job.remove().catch(() => {}));
      return true;
    });
  }

  abandon(batch: string): void {
    this.claims.delete(batch);
  }

  async leave(name: string): Promise<void> {
    const { client } = this.link;
    await this.link
      .attempt(() => Promise.all([client.unlink(keys.presence(name)), client.srem(keys.workers, name)]))
      .finally(() => this.link.close());
  }
}
