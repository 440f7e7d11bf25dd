// The two ends of a tunnel to Redis, for a worker that has no route of its own.
import { connect, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { type ConnectionOptions, connect as connectSecurely } from "node:tls";
import { AbstractConnector } from "ioredis";
import { type RedisTarget, readRedisUrl } from "./url.ts";

const CLOSING_MS = 200;

/** For the end that can reach Redis. TLS ends here, where the authority's certificate is known. */
export function dialRedis(url: string): Socket {
  const { host, port, family, tls } = readRedisUrl(url).options;
  const address = { host, port: port!, family };
  return (tls ? connectSecurely({ ...address, ...(tls as ConnectionOptions) }) : connect(address)).setNoDelay();
}

/** For the worker's end: the same target, with each connection coming from `openStream`. */
export function tunnelled({ address, options }: RedisTarget, openStream: () => Duplex): RedisTarget {
  class Connector extends AbstractConnector {
    constructor() {
      super(CLOSING_MS);
    }

    async connect(): Promise<Socket> {
      // These two are all that ioredis asks of an open socket beyond what any stream has.
      this.stream = Object.assign(openStream(), { setNoDelay() {}, setKeepAlive() {} }) as unknown as Socket;
      return this.stream;
    }
  }
  return { address, options: { ...options, tls: undefined, Connector } };
}
