import type { Duplex } from "node:stream";
import type { Redis } from "ioredis";
import type { Broker, RunQueue, WorkQueue } from "../broker.ts";
import type { Content } from "../content.ts";
import type { Manifest, Presence } from "../messages.ts";
import { connect } from "./connect.ts";
import { Link } from "./link.ts";
import { presentWorkers } from "./presence.ts";
import { RedisRunQueue } from "./run-queue.ts";
import { tunnelled } from "./tunnelling.ts";
import { readRedisUrl } from "./url.ts";
import { RedisWorkQueue } from "./work-queue.ts";

/** A broker over BullMQ, with two job queues per run: batches out, receipts back. */
export class RedisBroker implements Broker {
  private readonly links = new Set<Link>();
  private presenceLink: Link | undefined;

  private constructor(
    private readonly client: Redis,
    /** Host and port, safe to print. */
    readonly address: string,
  ) {}

  /** With `openStream`, each connection goes through a tunnel whose other end calls `dialRedis`. */
  static async connect(url: string, openStream?: () => Duplex): Promise<RedisBroker> {
    const target = readRedisUrl(url);
    return new RedisBroker(await connect(openStream ? tunnelled(target, openStream) : target), target.address);
  }

  openRun(manifest: Manifest, readBlob: (hash: string) => Content): RunQueue {
    return new RedisRunQueue(this.link(), manifest, readBlob);
  }

  openWork(): WorkQueue {
    return new RedisWorkQueue(this.link());
  }

  workers(): Promise<Presence[]> {
    this.presenceLink ??= this.link();
    return this.presenceLink.attempt(() => presentWorkers(this.client));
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
