import { onTestFinished } from "vitest";
import { RedisServer } from "../../bench/support/redis-server.ts";

/** A real Redis of this test's own. */
export async function startRedis(settings = [], prefix = []) {
  const server = await RedisServer.start(settings, prefix);
  onTestFinished(() => server.stop());
  return server;
}
