// Calls from workers to a coordinator. Everything here expires, so nothing piles up behind an end that has died.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Mutex } from "async-mutex";
import type { Redis } from "ioredis";
import { type CallHandler, QueueUnavailable, unlessUnavailable } from "../broker.ts";
import { bufferOf } from "./buffer.ts";
import { keys, LEASE_MS } from "./keys.ts";
import type { Link } from "./link.ts";

/** Below the time after which a command counts as lost. */
const ANSWER_SECONDS = 4;
const RETRY_MS = 100;

/** How many workers may move chunks for one run at once, a chunk each. That bounds the memory of Redis and the coordinator. */
const MAX_TURNS = 8;

/** A worker keeps its turn between chunks, since Redis keeps a chunk's worth of buffer for each client that sent one lately. */
const TURN_IDLE_MS = 100;

/** Takes or renews a turn, by Redis's own clock. ARGV: the caller, how many turns there are, and the seconds that one lasts. */
const TAKE_TURN = `
  local now = tonumber(redis.call("TIME")[1])
  redis.call("ZREMRANGEBYSCORE", KEYS[1], "-inf", now)
  if not redis.call("ZSCORE", KEYS[1], ARGV[1]) and redis.call("ZCARD", KEYS[1]) >= tonumber(ARGV[2]) then return 0 end
  redis.call("ZADD", KEYS[1], now + ARGV[3], ARGV[1])
  return redis.call("EXPIRE", KEYS[1], ARGV[3])`;

/** A worker's calls to one run, one at a time, on a connection of their own. */
export class Caller {
  private readonly name = randomUUID();
  private readonly connection: Redis;
  private readonly lock = new Mutex();
  private turnEnding: NodeJS.Timeout | undefined;

  constructor(
    private readonly link: Link,
    private readonly queue: string,
  ) {
    this.connection = link.connectAgain();
  }

  call(message: Uint8Array, isBulky: boolean): Promise<Uint8Array> {
    return this.lock.runExclusive(() =>
      this.link.attempt(() => (isBulky ? this.inTurn(() => this.send(message)) : this.send(message))),
    );
  }

  close(): void {
    clearTimeout(this.turnEnding);
    this.connection.disconnect();
  }

  private async inTurn(send: () => Promise<Uint8Array>): Promise<Uint8Array> {
    const { connection, name } = this;
    const turns = keys.calls(this.queue, "turns");
    clearTimeout(this.turnEnding);
    if (!(await connection.eval(TAKE_TURN, 1, turns, name, MAX_TURNS, LEASE_MS / 1000))) {
      throw new QueueUnavailable("other workers are sending their files");
    }
    return send().finally(() => {
      this.turnEnding = setTimeout(() => connection.zrem(turns, name).catch(() => {}), TURN_IDLE_MS).unref();
    });
  }

  private async send(message: Uint8Array): Promise<Uint8Array> {
    const { connection, queue } = this;
    const id = randomUUID();
    const [waiting, call] = [keys.calls(queue, "waiting"), keys.calls(queue, `call:${id}`)];
    const [, , , answer] = await Promise.all([
      connection.set(call, bufferOf(message), "PX", LEASE_MS),
      connection.rpush(waiting, id),
      connection.pexpire(waiting, LEASE_MS),
      connection.blpopBuffer(keys.calls(queue, `answer:${id}`), ANSWER_SECONDS),
    ]);
    if (answer) return answer[1];
    await Promise.all([connection.unlink(call), connection.lrem(waiting, 1, id)]);
    throw new QueueUnavailable("the run's coordinator does not answer");
  }
}

/** Answers a run's calls, several at once, until `signal` aborts. */
export async function answerCalls(link: Link, queue: string, handle: CallHandler, signal: AbortSignal): Promise<void> {
  const { client } = link;
  const connection = link.connectAgain();
  const answering = new Set<Promise<unknown>>();
  const answer = async (id: string): Promise<void> => {
    const message = await client.getdelBuffer(keys.calls(queue, `call:${id}`));
    if (!message) return;
    const key = keys.calls(queue, `answer:${id}`);
    const answered = bufferOf(await handle(message));
    await Promise.all([client.rpush(key, answered), client.pexpire(key, LEASE_MS)]);
  };
  // Closing the connection ends a wait on it, but only if it is open, so the abort is awaited as well.
  let stopWaiting = (): void => {};
  signal.addEventListener("abort", () => stopWaiting());
  while (!signal.aborted) {
    const popped = await new Promise<[string, string] | null | undefined>((resolve, reject) => {
      stopWaiting = () => resolve(null);
      const popping = link.attempt(() => connection.blpop(keys.calls(queue, "waiting"), ANSWER_SECONDS));
      popping.catch(unlessUnavailable).then(resolve, reject);
    });
    if (popped === undefined) await sleep(RETRY_MS);
    if (!popped) continue;
    // A call whose answer is lost is made again.
    const one: Promise<unknown> = answer(popped[1])
      .catch(() => {})
      .finally(() => answering.delete(one));
    answering.add(one);
  }
  connection.disconnect();
  await Promise.all(answering);
}
