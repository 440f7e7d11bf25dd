import type { Queue } from "bullmq";
import { QueueFull } from "../broker.ts";
import { batchKindOf, type JobKind, keys } from "./keys.ts";
import type { Link } from "./link.ts";

/** The queue of a coordinator that died and was never restarted is deleted after this. */
const ORPHAN_MS = 7 * 24 * 3600 * 1000;

/** Closes a queue and deletes its keys. On a full Redis a few small ones may stay, for `clearLeftovers`. */
export async function clearQueue(link: Link, queue: string): Promise<void> {
  const { client } = link;
  await client.zrem(keys.queues, queue);
  await client.unlink(keys.manifest(queue), keys.live(queue));
  await clearBlobs(link, queue);
  await clearMatching(link, keys.calls(queue, "*"));
  const gpus = await client.smembers(keys.gpus(queue));
  const kinds = new Set<JobKind>(["batches", ...gpus.map(Number).map(batchKindOf), "receipts"]);
  // First all that a full Redis accepts, which is likely to make room for the rest.
  for (const kind of kinds) await (await link.queue(queue, kind)).drain();
  const cleared = await Promise.all(Array.from(kinds, (kind) => clearJobs(link, queue, kind)));
  if (!cleared.every(Boolean)) return;
  await client.unlink(keys.gpus(queue));
  await client.srem(keys.uncleared, queue);
}

/** Clears the queues, other than `own`, of coordinators that died long ago or that could not finish clearing. */
export async function clearLeftovers(link: Link, own: string): Promise<void> {
  const { client } = link;
  // A run enters its queue as open before it enters it as uncleared, so this order never mistakes a new one.
  const [uncleared, open, orphans] = await Promise.all([
    client.smembers(keys.uncleared),
    client.zrange(keys.queues, "0", "-1"),
    client.zrangebyscore(keys.queues, 0, Date.now() - ORPHAN_MS),
  ]);
  const leftovers = [...orphans, ...uncleared.filter((queue) => !open.includes(queue))];
  for (const queue of leftovers) if (queue !== own) await clearQueue(link, queue);
}

export const clearBlobs = (link: Link, queue: string): Promise<void> => clearMatching(link, keys.blob(queue, "*"));

async function clearMatching({ client }: Link, match: string): Promise<void> {
  for await (const found of client.scanStream({ match, count: 1000 })) {
    if (found.length > 0) await client.unlink(found as string[]);
  }
}

/** False if Redis is too full: BullMQ pauses a queue before it deletes it, which is a write. */
export async function clearJobs(link: Link, queue: string, kind: JobKind): Promise<boolean> {
  await link.client.unlink(keys.wake(queue, kind));
  const jobs = await link.queue(queue, kind);
  try {
    await link.attempt(() => obliterate(jobs));
    return true;
  } catch (error) {
    if (!(error instanceof QueueFull)) throw error;
    return false;
  }
}

async function obliterate(jobs: Queue): Promise<void> {
  await jobs.obliterate({ force: true }).catch((error: Error) => {
    // The pause is gone only if someone else has just deleted the queue.
    if (!error.message.includes("non-paused")) throw error;
  });
}
