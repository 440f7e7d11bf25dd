// A login node has several addresses, of which compute nodes may reach only some. So each job tries them all.
import { lookup } from "node:dns/promises";
import { hostname, networkInterfaces } from "node:os";
import { messageOf, ServiceError } from "@sweeplab/core";
import { openBroker } from "../../running/broker.ts";

const LOOPBACK = /^(127\.|::1$|::$|0\.0\.0\.0$)/;
/** Such an IPv6 address means nothing without the name of an interface. */
const LINK_LOCAL = /^fe80:/i;
const TRIES = 2;

const ownAddresses = (): string[] =>
  Object.values(networkInterfaces()).flatMap((addresses = []) => addresses.map(({ address }) => address));

const hostOf = (url: string): string => new URL(url).hostname.replace(/^\[|\]$/g, "");

/** The URLs by which other hosts might reach the Redis that this host reaches by `redis`. */
export async function urlsForOtherHosts(redis: string): Promise<string[]> {
  const found = await lookup(hostOf(redis)).catch(() => undefined);
  if (!found || !LOOPBACK.test(found.address)) return [redis];
  const others = ownAddresses().filter((address) => !LOOPBACK.test(address) && !LINK_LOCAL.test(address));
  const urls = others.map((address) => {
    const url = new URL(redis);
    url.hostname = address.includes(":") ? `[${address}]` : address;
    return url.href;
  });
  return [redis, ...new Set(urls)];
}

/** The first of `urls` to answer. `origin` is the name of the host that listed them. */
export async function reachableUrl(urls: string[], origin: string): Promise<string> {
  // Every host has loopback, and many the same address for containers. Whoever listens there must not get the password.
  const isOwn = (host: string): boolean => host === "localhost" || LOOPBACK.test(host) || ownAddresses().includes(host);
  const elsewhere = urls.filter((url) => !isOwn(hostOf(url)));
  const candidates = origin === hostname() || elsewhere.length === 0 ? urls : elsewhere;
  let causes: string[] = [];
  for (let tries = 0; tries < TRIES; tries++) {
    try {
      return await Promise.any(candidates.map((url) => openBroker(url).then((one) => one.close().then(() => url))));
    } catch (error) {
      // Each message ends with advice for a URL that a user has typed.
      causes = (error as AggregateError).errors.map((one) => messageOf(one).replace(/^cannot use Redis |;.*/gs, ""));
    }
  }
  throw new ServiceError(
    `this node cannot reach the run's Redis (${causes.join("; ")}). ` +
      "Start the run inside a job, or give --redis a Redis that listens where the nodes reach it. " +
      "Where they reach none, use --shard, which needs no network",
  );
}
