import { messageOf, ServiceError } from "@sweeplab/core";
import { Redis, type RedisOptions } from "ioredis";
import { keys } from "./keys.ts";
import type { RedisTarget } from "./url.ts";

const CONNECT_MS = 3000;
const COMMAND_MS = 5000;
const RECONNECT_MS = 500;

/** Calls fail quickly instead of piling up while Redis is away; coordinator and worker repeat them in their own time. */
const OPTIONS = {
  lazyConnect: true,
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: null,
  connectTimeout: CONNECT_MS,
  commandTimeout: COMMAND_MS,
  // A partition leaves a connection open but silent.
  socketTimeout: COMMAND_MS,
  disconnectTimeout: 200,
  retryStrategy: () => RECONNECT_MS,
  // After a failover the connection leads to a replica, while the host's name leads to the new primary.
  reconnectOnError: ({ message }) => /\bREADONLY\b/.test(message),
} satisfies RedisOptions;

/** A connection that works now and reconnects by itself later, or an error with the cause within a few seconds. */
export async function connect({ address, options }: RedisTarget): Promise<Redis> {
  const client = new Redis({ ...options, ...OPTIONS });
  let timer: NodeJS.Timeout | undefined;
  try {
    // The cause arrives as an event: the promise only ever says that the connection closed.
    const failure = new Promise<never>((_, reject) => {
      client.on("error", reject);
      timer = setTimeout(() => reject(new Error(`no answer within ${CONNECT_MS / 1000} s`)), CONNECT_MS);
    });
    await Promise.race([failure, client.connect().then(() => checkServer(client, address))]);
    return client;
  } catch (error) {
    client.disconnect();
    if (error instanceof ServiceError) throw error;
    const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new ServiceError(`cannot use Redis at ${address}: ${cause.replace(/\.$/, "")}; ${adviceFor(cause)}`);
  } finally {
    clearTimeout(timer);
  }
}

function adviceFor(cause: string): string {
  if (/WRONGPASS|NOAUTH|AUTH/.test(cause)) return "check the user and password in the URL: redis://USER:PASSWORD@HOST";
  if (/NOPERM/.test(cause)) return "its ACL user needs: ~sweeplab:* +@all -@dangerous +info";
  if (/certificate|altnames/i.test(cause)) return "name your authority's certificate in NODE_EXTRA_CA_CERTS";
  return "check that it is running, the host and port, and whether it needs rediss:// for TLS";
}

async function checkServer(client: Redis, address: string): Promise<void> {
  const info = await client.info();
  const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, "m").exec(info)?.[1];
  const policy = field("maxmemory_policy");
  const refuse = (reason: string): never => {
    throw new ServiceError(`cannot use Redis at ${address}: ${reason}`);
  };
  if (Number(field("maxmemory")) > 0 && policy !== "noeviction") {
    refuse(`it has a memory limit and the policy ${policy}, which would drop work; set maxmemory-policy noeviction`);
  }
  if (Number.parseFloat(field("redis_version") ?? "") < 6.2)
    refuse(`it is version ${field("redis_version")}; use 6.2 or later`);
  if (field("cluster_enabled") === "1") refuse("it is a cluster; use a single server");
  if (field("role") === "slave") refuse("it is a read-only replica; use its primary");
  await client.exists(keys.queues);
}
