import { hashData } from "@sweeplab/core";
import { PROTOCOL } from "@sweeplab/queue";
import { expect, test } from "vitest";
import { z } from "zod";
import { project, said, until } from "./support/product.ts";
import { startRedis } from "./support/redis.ts";
import { gridSweep } from "./support/sweeps.ts";

// The keys and messages here are those of sweeplab 0.1.0, which speaks protocol 1. They never change.

const hash = z.string().length(hashData("").length);
const releasedManifest = z.object({
  protocol: z.int(),
  queue: hash,
  run: hash,
  sweep: z.string(),
  version: z.string(),
  fingerprint: z.string(),
  needs: z.array(z.string()),
  userCode: z.boolean(),
  cores: z.int(),
});

const releasedPresence = z.object({
  name: z.string(),
  host: z.string(),
  version: z.string(),
  cores: z.int().positive(),
  beat: z.int(),
  serves: z.array(z.string()),
  refusals: z.record(z.string(), z.string()),
  holds: z.array(z.object({ batch: z.string() })),
});

test("a worker of protocol 1 can read why a run is not for it, and the run passes its refusal on", async () => {
  const [user, redis] = [project({ "s.yaml": gridSweep("s") }), await startRedis()];
  const run = user.start(["run", "s.yaml", "--redis", redis.url, "--cores", 0]);
  const told = said(run, "old does not serve this sweep: it speaks protocol 1");
  const queue = await until(async () => (await redis.call("zrange", "sweeplab:queues", 0, -1))[0]);
  const manifest = releasedManifest.parse(JSON.parse(await redis.call("get", `sweeplab:queue:${queue}:manifest`)));
  expect(manifest.protocol).toBeGreaterThan(1);

  const refusals = { [queue]: `it speaks protocol 1, not ${manifest.protocol}` };
  const presence = { name: "old", host: "h", version: "0.1.0", cores: 1, beat: 0, serves: [], refusals, holds: [] };
  await redis.call("set", "sweeplab:worker:old", JSON.stringify(presence));
  await redis.call("sadd", "sweeplab:workers", "old");
  await told;
});

test("a worker stays away from a run of protocol 1, and tells both its user and the run", async () => {
  const [user, redis] = [project(), await startRedis()];
  const queue = hashData("queue");
  const identity = { protocol: 1, queue, run: hashData("run"), sweep: "old", version: "0.1.0" };
  const manifest = { ...identity, fingerprint: hashData("math"), needs: [], userCode: false, cores: 1 };
  await redis.call("set", `sweeplab:queue:${queue}:manifest`, JSON.stringify(manifest));
  await redis.call("zadd", "sweeplab:queues", Date.now(), queue);

  const reason = `it speaks protocol ${PROTOCOL}, not 1; install sweeplab 0.1.0 there`;
  await said(user.start(["worker", "--redis", redis.url, "--cores", 1]), `not serving "old": ${reason}`);
  const presence = await until(async () => {
    const [name] = await redis.call("smembers", "sweeplab:workers");
    const read = releasedPresence.parse(JSON.parse(await redis.call("get", `sweeplab:worker:${name}`)));
    return read.refusals[queue] && read;
  });
  expect(presence).toMatchObject({ serves: [], refusals: { [queue]: reason }, holds: [] });
});
