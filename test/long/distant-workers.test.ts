import { expect, onTestFinished, test } from "vitest";
import { distantPort } from "../../bench/support/distant-port.ts";
import { countsOf, sleepingFleet } from "../support/fleet.ts";
import { until } from "../support/product.ts";

test("a distant worker takes its next batch early, and one that leaves has run no trial twice", async () => {
  const { redis, user, starts, coordinator, worker } = await sleepingFleet({ ms: 20 }, { seeds: 300 });
  const far = await distantPort(redis.port, 25);
  onTestFinished(far.close);
  const distant = user.start(["worker", "--redis", `redis://127.0.0.1:${far.port}`, "--allow-code", "--cores", 1]);
  const run = coordinator();

  // Batches are listed as they were taken, and only a running one has seconds.
  await until(async () => {
    const [name] = await redis.call("smembers", "sweeplab:workers");
    const { holds } = JSON.parse(await redis.call("get", `sweeplab:worker:${name}`));
    return holds.at(-2).seconds !== undefined && holds.at(-1).seconds === undefined;
  });
  distant.kill("SIGTERM");
  await worker(4);
  expect(await countsOf(run)).toMatchObject({ planned: 300, ran: 300, failed: 0 });
  expect(starts()).toHaveLength(300);
});
