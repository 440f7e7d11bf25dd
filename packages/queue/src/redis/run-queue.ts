import {
  type Batch,
  batchSchema,
  blobsOf,
  type LiveMessage,
  liveMessageSchema,
  noteDiscarded,
  type Receipt,
  receiptSchema,
} from "@sweeplab/core";
import type { Queue } from "bullmq";
import { type CallHandler, type Malformed, QueueUnavailable, type RunQueue, type Survey } from "../broker.ts";
import type { Content } from "../content.ts";
import type { Manifest } from "../messages.ts";
import { bufferOf } from "./buffer.ts";
import { answerCalls } from "./calls.ts";
import { clearBlobs, clearLeftovers, clearQueue } from "./clear-queue.ts";
import { complaintOf, decodeValid, unlessUnreadable } from "./decode.ts";
import { BLOB_PIECE_BYTES, batchKindOf, type JobKind, keys, LEASE_MS } from "./keys.ts";
import type { Link } from "./link.ts";
import { presentWorkers } from "./presence.ts";

/** Redis may restart empty at any time, so content that was published longer ago than this is checked for again. */
const BLOB_RECHECK_MS = 1000;

const RECEIPTS_AT_ONCE = 64;

/** Enough to hide the round trips of many small files. Each upload holds one piece in memory. */
const UPLOADS_AT_ONCE = 16;

export class RedisRunQueue implements RunQueue {
  private readonly name: string;
  private readonly blobsSeenAt = new Map<string, number>();
  /** Batches to remove. BullMQ refuses until the lock of the worker that took one has run out. */
  private readonly lost = new Set<string>();

  constructor(
    private readonly link: Link,
    private readonly manifest: Manifest,
    private readonly readBlob: (hash: string) => Content,
  ) {
    this.name = manifest.queue;
  }

  takeOver(): Promise<Batch[]> {
    return this.link.attempt(async () => {
      await clearLeftovers(this.link, this.name);
      const held: unknown[] = [];
      for (const batches of await this.batchQueues()) {
        await batches.drain();
        held.push(...(await this.read(batches, await batches.getRanges(["active"], 0, -1))));
      }
      return held.flatMap((data) => batchSchema.safeParse(data).data ?? []);
    });
  }

  survey(): Promise<Survey> {
    return this.link.attempt(async () => {
      const { client } = this.link;
      const [batches, receipts] = await Promise.all([this.batchQueues(), this.jobs("receipts")]);
      await this.removeLost(batches);
      const { gpus } = this.manifest;
      const idsOf = async (state: "waiting" | "active"): Promise<string[]> =>
        (await Promise.all(batches.map((one) => one.getRanges([state], 0, -1)))).flat();
      const [workers, waiting, active, received, arePaused, posted] = await Promise.all([
        presentWorkers(client),
        idsOf("waiting"),
        idsOf("active"),
        receipts.getRanges(["waiting"], 0, -1),
        Promise.all(batches.map((one) => one.isPaused())),
        client.hgetall(keys.live(this.name)),
        client.set(keys.manifest(this.name), JSON.stringify(this.manifest), "PX", LEASE_MS),
        client.zadd(keys.queues, Date.now(), this.name),
        client.sadd(keys.uncleared, this.name),
        gpus && client.sadd(keys.gpus(this.name), gpus),
        // Nothing reads BullMQ's event streams, which would otherwise keep 10,000 entries each.
        ...[...batches, receipts].map((one) => one.trimEvents(0)),
      ]);
      // An earlier run that died halfway through deleting the queue has left it paused.
      for (const [index, one] of batches.entries()) if (arePaused[index]) await one.resume();
      const taken = active.filter((batch) => !this.lost.has(batch));
      return {
        workers,
        waiting: new Set(waiting),
        taken: new Set(taken),
        delivered: new Set(received),
        live: await this.take(posted),
      };
    });
  }

  add(batches: readonly Batch[]): Promise<void> {
    return this.link.attempt(async () => {
      await this.publish([...new Set(batches.flatMap(blobsOf))]);
      for (const kind of new Set(batches.map(({ gpus }) => batchKindOf(gpus)))) {
        const ofKind = batches.filter(({ gpus }) => batchKindOf(gpus) === kind);
        await this.link.addJobs(
          this.name,
          kind,
          "batch",
          ofKind.map((batch) => [batch.id, batch]),
        );
      }
    });
  }

  /** Reads and then removes jobs, rather than taking them: a full Redis refuses a take, and could never drain. */
  async receive(handle: (receipts: (Receipt | Malformed)[]) => void, waitMs: number): Promise<void> {
    const { receipts, ids, messages } = await this.link.attempt(async () => {
      const receipts = await this.jobs("receipts");
      const oldest = (): Promise<string[]> => receipts.getRanges(["waiting"], 0, RECEIPTS_AT_ONCE - 1, true);
      let ids = await oldest();
      if (ids.length === 0 && waitMs >= 1)
        ids = await this.link.waitForJobs([this.name], ["receipts"], waitMs).then(oldest);
      return { receipts, ids, messages: await this.read(receipts, ids) };
    });
    if (ids.length === 0) return;
    handle(
      messages.map((message, index) => {
        const parsed = receiptSchema.safeParse(message);
        return parsed.data ?? { batch: ids[index]!, complaint: complaintOf(parsed.error) };
      }),
    );
    await this.link.attempt(() => Promise.all(ids.map((id) => receipts.remove(id))));
  }

  answer(handle: CallHandler, signal: AbortSignal): Promise<void> {
    return answerCalls(this.link, this.name, handle, signal);
  }

  remove(batch: string): Promise<void> {
    this.lost.add(batch);
    return this.link.attempt(async () => this.removeLost(await this.batchQueues()));
  }

  shedContent(): Promise<void> {
    this.blobsSeenAt.clear();
    return this.link.attempt(() => clearBlobs(this.link, this.name));
  }

  suspend(): Promise<void> {
    return this.end(async () => {
      await this.link.client.unlink(keys.manifest(this.name));
      for (const batches of await this.batchQueues()) await batches.drain();
    });
  }

  destroy(): Promise<void> {
    return this.end(() => clearQueue(this.link, this.name));
  }

  private end(cleanUp: () => Promise<void>): Promise<void> {
    return this.link.attempt(cleanUp).finally(() => this.link.close());
  }

  /** No worker can replace its message before this removes it, so none is lost. */
  private async take(posted: Record<string, string>): Promise<LiveMessage[]> {
    const workers = Object.keys(posted);
    if (workers.length > 0) await this.link.client.hdel(keys.live(this.name), ...workers);
    return decodeValid(liveMessageSchema, Object.values(posted));
  }

  private async removeLost(queues: Queue[]): Promise<void> {
    for (const batch of this.lost) {
      // Only a locked job gives 0; one that is not there counts as removed.
      if ((await Promise.all(queues.map((queue) => queue.remove(batch)))).every(Boolean)) this.lost.delete(batch);
    }
  }

  private batchQueues(): Promise<Queue[]> {
    return Promise.all((this.manifest.gpus ?? [0]).map((gpus) => this.jobs(batchKindOf(gpus))));
  }

  private jobs(kind: JobKind): Promise<Queue> {
    return this.link.queue(this.name, kind);
  }

  /** A job that is not even JSON reads as undefined, instead of blocking those behind it. */
  private read(queue: Queue, ids: string[]): Promise<unknown[]> {
    return Promise.all(ids.map((id) => queue.getJob(id).then((job) => job?.data, unlessUnreadable)));
  }

  private async publish(hashes: string[]): Promise<void> {
    const { client } = this.link;
    const doubtful = hashes.filter(
      (hash) => performance.now() - (this.blobsSeenAt.get(hash) ?? -Infinity) > BLOB_RECHECK_MS,
    );
    const present = await Promise.all(doubtful.map((hash) => client.exists(keys.blob(this.name, hash))));
    const missing = doubtful.filter((_, index) => !present[index]);
    const uploadInTurn = async (): Promise<void> => {
      while (missing.length > 0) await this.upload(missing.pop()!);
    };
    await Promise.all(Array.from({ length: Math.min(UPLOADS_AT_ONCE, missing.length) }, uploadInTurn));
    for (const hash of doubtful) this.blobsSeenAt.set(hash, performance.now());
  }

  /** Under another name until it is whole, so that content which exists is complete. */
  private async upload(hash: string): Promise<void> {
    const { client } = this.link;
    const key = keys.blob(this.name, hash);
    let sent = 0;
    for (const content of this.readBlob(hash)) {
      const buffer = bufferOf(content);
      for (let start = 0; start === 0 || start < buffer.length; start += BLOB_PIECE_BYTES) {
        const piece = buffer.subarray(start, start + BLOB_PIECE_BYTES);
        if (sent === 0) await client.set(`${key}:part`, piece);
        else if ((await client.append(`${key}:part`, piece)) !== sent + piece.length) {
          throw new QueueUnavailable("Redis lost its data during an upload");
        }
        sent += piece.length;
      }
      noteDiscarded(buffer.length);
    }
    await client.rename(`${key}:part`, key);
  }
}
