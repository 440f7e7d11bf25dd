import { buffer } from "node:stream/consumers";
import type { Batch } from "@sweeplab/core";
import type { WorkQueue } from "@sweeplab/queue";
import { LRUCache } from "lru-cache";

const CACHE_BYTES = 128 * 1024 * 1024;

/** Bounds the memory of instances that are on their way at once. */
const MAX_INSTANCES_AHEAD = 32;

/** Instances and other content from the queue. Slots that want the same content share one download. */
export class BlobCache {
  private readonly cache = new LRUCache<string, Uint8Array>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (content) => content.length + 1,
  });
  private readonly downloads = new Map<string, Promise<Uint8Array>>();

  constructor(private readonly workQueue: WorkQueue) {}

  async get(queue: string, hash: string): Promise<Uint8Array> {
    return this.cache.get(hash) ?? this.downloads.get(queue + hash) ?? this.download(queue, hash);
  }

  /**
   * Starts on a batch's instances all at once, since its solver process would ask for them one round trip at a time.
   */
  fetchInstances({ cells }: Batch, queue: string): void {
    const lacking = new Set(cells.map(({ instance }) => instance).filter((hash) => !this.cache.has(hash)));
    // A failure shows when the solver process asks.
    for (const hash of [...lacking].slice(0, MAX_INSTANCES_AHEAD)) this.get(queue, hash).catch(() => {});
  }

  private async download(queue: string, hash: string): Promise<Uint8Array> {
    const download = buffer(this.workQueue.blob(queue, hash));
    this.downloads.set(queue + hash, download);
    const content = await download.finally(() => this.downloads.delete(queue + hash));
    this.cache.set(hash, content);
    return content;
  }
}
