import type { Redis } from "ioredis";
import type { Broker, RunQueue, WorkQueue } from "../broker.ts";
import type { Manifest, Presence } from "../messages.ts";
import { addressOf, connect } from "./connect.ts";
import { Link } from "./link.ts";
import { presentWorkers } from "./presence.ts";
import { RedisRunQueue } from "./run-queue.ts";
import { RedisWorkQueue } from "./work-queue.ts";

/** A broker over BullMQ, with two job queues per run: batches out, receipts back. */
export class RedisBroker implements Broker {
  private readonly links = new Set<Link>();
  private lookout: Link | undefined;

  private constructor(
    private readonly client: Redis,
    /** Host and port, safe to print. */
    readonly address: string,
  ) {}

  static async connect(url: string): Promise<RedisBroker> {
    return new RedisBroker(await connect(url), addressOf(url));
  }

  openRun(manifest: Manifest, readBlob: (hash: string) => Uint8Array): RunQueue {
    return new RedisRunQueue(this.link(), manifest, readBlob);
  }

  openWork(): WorkQueue {
    return new RedisWorkQueue(this.link());
  }

  workers(): Promise<Presence[]> {
    this.lookout ??= this.link();
    return this.lookout.attempt(() => presentWorkers(this.client));
  }

  async close(): Promise<void> {
    for (const link of this.links) link.close();
    this.client.disconnect();
  }

  private link(): Link {
    const link: Link = new Link(this.client, this.address, () => this.links.delete(link));
    this.links.add(link);
    return link;
  }
}
