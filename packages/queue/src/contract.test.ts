import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { hashBytes, hashData } from "@sweeplab/core";
import { Queue } from "bullmq";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { startRedis } from "../../../test/support/redis.ts";
import { answerFileCall, filesThrough, InProcessBroker, PROTOCOL, QueueUnavailable } from "./index.ts";
import { RedisBroker } from "./redis/broker.ts";

// Larger than one piece of an upload.
const content = Uint8Array.from({ length: 1_300_000 }, (_, index) => index % 251);
const instance = hashBytes(content);
const worker = { name: "w", host: "h", cpu: "c", version: "1", fingerprint: hashData("math") };
const presence = { name: "w", host: "h", version: "1", cores: 2, beat: 0, serves: [], refusals: {}, holds: [] };

const manifestOf = (sweep, run = "first") => ({
  protocol: PROTOCOL,
  queue: hashData(sweep),
  run: hashData([sweep, run]),
  sweep,
  version: "1",
  fingerprint: worker.fingerprint,
  needs: [],
  userCode: false,
  cores: 1,
});

const batchOf = (id) => ({
  id,
  run: hashData("run"),
  problem: { name: "p", version: 1 },
  solver: { name: "s", version: "1" },
  objective: { direction: "minimize", weights: { value: 1 } },
  budget: {},
  timeout: null,
  cores: 1,
  cells: [{ configuration: hashData(id), params: { x: 0.1 }, instance, seeds: [1, 2], expectedSeconds: 0 }],
});

const receiptOf = (batch) => ({
  batch,
  run: hashData("run"),
  worker,
  attempts: [{ configuration: hashData(batch), instance, seed: 1, status: "ok", value: 0.1 + 0.2, seconds: 5e-324 }],
});

async function openRedis(server) {
  const broker = await RedisBroker.connect((server ?? (await startRedis())).url);
  onTestFinished(() => broker.close());
  return broker;
}

async function ends(broker, sweep = "a", runName = "first") {
  const manifest = manifestOf(sweep, runName);
  const run = broker.openRun(manifest, () => [content]);
  await run.survey();
  return { manifest, queue: manifest.queue, run, work: broker.openWork() };
}

async function received(run, waitMs = 0) {
  const receipts = [];
  await run.receive((messages) => receipts.push(...messages), waitMs);
  return receipts;
}

/** Answers calls until the test ends. */
function answering(run, handle) {
  const ending = new AbortController();
  const answered = run.answer(handle, ending.signal);
  onTestFinished(() => ending.abort() ?? answered);
}

describe.each([
  ["in process", async () => new InProcessBroker()],
  ["over Redis", openRedis],
])("a broker %s", (_, open) => {
  it("holds one message about running trials for each worker, until a survey takes it", async () => {
    const { manifest, queue, run, work } = await ends(await open());
    const from = (name) => ({ run: manifest.run, worker: name, updates: [] });
    const posted = [
      await work.post(queue, from("a")),
      await work.post(queue, from("a")),
      await work.post(queue, from("b")),
    ];
    expect(posted).toEqual([true, false, true]);
    expect(new Set((await run.survey()).live)).toEqual(new Set([from("a"), from("b")]));
    expect((await run.survey()).live).toEqual([]);
    expect(await work.post(queue, from("a"))).toBe(true);
  });

  it("shows runs to workers, and workers to runs until they leave", async () => {
    const { manifest, queue, run, work } = await ends(await open());
    expect(await work.beat(presence)).toEqual({ manifests: [manifest], open: new Set([queue]) });
    expect((await run.survey()).workers).toEqual([presence]);
    await work.leave("w");
    expect((await run.survey()).workers).toEqual([]);
  });

  it("carries chunks of files both ways, and what goes wrong with them", async () => {
    const { queue, run, work } = await ends(await open());
    const chunk = Buffer.from(content.subarray(0, 100_000));
    const service = {
      write: async ({ bytes }, offset, got) => (chunk.equals(got) ? bytes - offset : 0),
      read: async (_, offset) => chunk.subarray(offset),
      findCheckpoints: () => Promise.reject(new Error("the disk is full")),
    };
    answering(run, (call) => answerFileCall(service, call));
    const files = filesThrough(work, queue);
    expect(await files.write({ hash: instance, bytes: 9 }, 2, chunk)).toBe(7);
    expect(chunk.subarray(10).equals(await files.read(instance, 10))).toBe(true);
    await expect(files.findCheckpoints([])).rejects.toThrow("the disk is full");
    await expect(files.read("../sweeplab.db", 0)).rejects.toThrow("hash");
  });

  it("hands out each batch once, oldest first, with its content", async () => {
    const { queue, run, work } = await ends(await open());
    await run.add([batchOf("b1"), batchOf("b2")]);
    expect(await work.take(queue)).toEqual(batchOf("b1"));
    expect(await work.take(queue)).toEqual(batchOf("b2"));
    expect(await work.take(queue)).toBeUndefined();
    expect(hashBytes(await buffer(work.blob(queue, instance)))).toBe(instance);
  });

  it("keeps batches apart by how many GPUs they take", async () => {
    const broker = await open();
    const [{ queue }, work] = [manifestOf("a"), broker.openWork()];
    const run = broker.openRun({ ...manifestOf("a"), gpus: [0, 0.5] }, () => [content]);
    await run.survey();
    await run.add([{ ...batchOf("b1"), gpus: 0.5 }, batchOf("b2")]);
    expect((await work.take(queue))?.id).toBe("b2");
    expect(await work.take(queue)).toBeUndefined();
    expect((await run.survey()).waiting).toEqual(new Set(["b1"]));
    expect((await work.take(queue, 0.5))?.id).toBe("b1");
  });

  it("accounts for a batch at every step until its receipt is received", async () => {
    const { queue, run, work } = await ends(await open());
    const place = async () => {
      const survey = await run.survey();
      return ["waiting", "taken", "delivered"].filter((where) => survey[where].has("b1"));
    };
    await run.add([batchOf("b1")]);
    expect(await place()).toEqual(["waiting"]);
    await work.take(queue);
    expect(await place()).toEqual(["taken"]);
    expect(await work.deliver(queue, receiptOf("b1"))).toBe(true);
    expect(await place()).toEqual(["delivered"]);
    expect(await received(run)).toEqual([receiptOf("b1")]);
    expect(await place()).toEqual([]);
  });

  it("keeps a receipt that could not be stored", async () => {
    const { queue, run, work } = await ends(await open());
    await work.deliver(queue, receiptOf("b1"));
    const fail = () => {
      throw new RangeError("disk full");
    };
    await expect(run.receive(fail, 0)).rejects.toThrow(RangeError);
    expect(await received(run)).toEqual([receiptOf("b1")]);
  });

  it("wakes a waiting worker and a waiting coordinator", async () => {
    const { queue, run, work } = await ends(await open());
    const forever = 1_000_000;
    await Promise.all([work.waitForWork([queue], forever), run.add([batchOf("b1")])]);
    const [receipts] = await Promise.all([received(run, forever), work.deliver(queue, receiptOf("b1"))]);
    expect(receipts).toHaveLength(1);
  });

  it("keeps runs apart", async () => {
    const broker = await open();
    const [a, b] = [await ends(broker, "a"), await ends(broker, "b")];
    await a.run.add([batchOf("b1")]);
    await a.work.deliver(a.queue, receiptOf("b1"));
    expect(await a.work.take(b.queue)).toBeUndefined();
    expect(await received(b.run)).toEqual([]);
  });

  it("removes a batch whose worker has gone", async () => {
    const { queue, run, work } = await ends(await open());
    await run.add([batchOf("b1")]);
    await work.take(queue);
    await run.remove("b1");
    expect((await run.survey()).taken.size).toBe(0);
  });

  it("passes held batches and late receipts to a sweep's next run", async () => {
    const broker = await open();
    const { queue, run, work } = await ends(broker);
    await run.add([batchOf("b1"), batchOf("b2"), batchOf("b3")]);
    await work.take(queue);
    await work.take(queue);
    await run.suspend();
    expect(await work.beat(presence)).toEqual({ manifests: [], open: new Set([queue]) });
    await work.deliver(queue, receiptOf("b1"));
    const next = await ends(broker, "a", "second");
    expect(await next.run.takeOver()).toEqual([batchOf("b2")]);
    expect(await received(next.run)).toEqual([receiptOf("b1")]);
    expect(await work.take(queue)).toBeUndefined();
  });

  it("refuses receipts for a run that has ended", async () => {
    const { queue, run, work } = await ends(await open());
    await run.destroy();
    expect(await work.deliver(queue, receiptOf("b1"))).toBe(false);
    expect((await work.beat(presence)).open.size).toBe(0);
  });
});

describe("the Redis broker", () => {
  it("leaves no key behind, even when a receipt comes late", async () => {
    const server = await startRedis();
    const { queue, run, work } = await ends(await openRedis(server));
    await run.add([batchOf("b1"), batchOf("b2")]);
    await work.take(queue);
    await work.beat(presence);
    await run.destroy();
    await work.deliver(queue, receiptOf("b1"));
    await work.take(queue);
    await work.leave("w");
    expect(await server.call("keys", "*")).toEqual([]);
  });

  it("can still receive when Redis is full, which frees it", async () => {
    const server = await startRedis();
    const { queue, run, work } = await ends(await openRedis(server));
    await work.deliver(queue, receiptOf("b1"));
    await server.call("config", "set", "maxmemory", 1);
    await expect(run.add([batchOf("b2")])).rejects.toThrow(/out of memory/);
    await expect(run.survey()).rejects.toThrow(QueueUnavailable);
    expect(await received(run)).toHaveLength(1);
    expect(await received(run)).toEqual([]);
  });

  it("frees a full Redis of a run that ends, and leaves the last keys to the next run", async () => {
    const server = await startRedis();
    const broker = await openRedis(server);
    const { queue, run } = await ends(broker);
    await run.add([batchOf("b1")]);
    await server.call("config", "set", "maxmemory", 1);
    await run.destroy();
    expect((await server.call("keys", "*")).filter((key) => /blob|manifest|:b1$|:queues/.test(key))).toEqual([]);
    await server.call("config", "set", "maxmemory", 0);
    await (await ends(broker, "next")).run.takeOver();
    expect(await server.call("keys", `*${queue}*`)).toEqual([]);
  });

  it("wakes as many workers as there are new batches", async () => {
    const server = await startRedis();
    const broker = await openRedis(server);
    const { queue, run } = await ends(broker);
    const waits = [1, 2, 3].map(() => broker.openWork().waitForWork([queue], 1_000_000));
    await vi.waitFor(async () => expect(await server.call("info", "clients")).toMatch(/blocked_clients:3/), 4000);
    await run.add(["b1", "b2", "b3"].map(batchOf));
    await Promise.all(waits);
  });

  it("carries on with a queue that was left half deleted", async () => {
    const server = await startRedis();
    const { queue, run, work } = await ends(await openRedis(server));
    const jobs = new Queue("batches", { prefix: `sweeplab:queue:${queue}`, connection: { url: server.url } });
    await jobs.pause();
    await jobs.close();
    await run.add([batchOf("b1")]);
    await run.survey();
    expect(await work.take(queue)).toEqual(batchOf("b1"));
  });

  it("lets only a few workers move chunks at once, and small calls pass them", async () => {
    const broker = await openRedis();
    const { queue, run } = await ends(broker);
    const held = [];
    answering(run, (call) => (call.length === 1 ? Promise.resolve(call) : new Promise((end) => held.push(end))));
    const calls = Array.from({ length: 8 }, () => broker.openWork().call(queue, content, true));
    await vi.waitFor(() => expect(held).toHaveLength(8), 30_000);
    const late = broker.openWork();
    await expect(late.call(queue, content, true)).rejects.toThrow(QueueUnavailable);
    expect([...(await late.call(queue, Uint8Array.of(7), false))]).toEqual([7]);
    for (const end of held) end(Uint8Array.of(1));
    await Promise.all(calls);
    await vi.waitFor(() => late.call(queue, Uint8Array.of(7), true), 30_000);
  });

  it("lets our own errors through", async () => {
    const broker = await openRedis();
    const run = broker.openRun(manifestOf("a"), () => undefined.content);
    await expect(run.add([batchOf("b1")])).rejects.toThrow(TypeError);
    const wrongCommand = broker.openWork().waitForWork([hashData("a")], Number.NaN);
    await expect(wrongCommand).rejects.toMatchObject({ name: "ReplyError" });
  });

  it("finds the new primary after a failover", async () => {
    const [first, second] = [await startRedis(), await startRedis()];
    let primary = first;
    const proxy = createServer((socket) => pipeline(socket, connect(primary.port, "127.0.0.1"), socket, () => {}));
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void proxy.close());
    const { queue, run, work } = await ends(await openRedis({ url: `redis://127.0.0.1:${proxy.address().port}` }));
    await work.waitForWork([queue], 1);

    await first.call("replicaof", "127.0.0.1", second.port);
    primary = second;
    await expect(run.survey()).rejects.toThrow(QueueUnavailable);
    await vi.waitFor(() => run.add([batchOf("b1")]), 30_000);
    await vi.waitFor(() => work.waitForWork([queue], 1), 30_000);
    expect(await work.take(queue)).toEqual(batchOf("b1"));
  });

  it("validates what it reads", async () => {
    const server = await startRedis();
    const { queue, run, work } = await ends(await openRedis(server));
    await run.add([{ ...batchOf("b1"), cores: -1 }, batchOf("b2")]);
    expect((await work.take(queue)).id).toBe("b2");

    await run.add([batchOf("b4")]);
    await server.call("hset", `sweeplab:queue:${queue}:batches:b4`, "data", "{not json");
    expect(await work.take(queue)).toBeUndefined();

    const [attempt] = receiptOf("b2").attempts;
    await work.deliver(queue, { ...receiptOf("b2"), attempts: [{ ...attempt, value: Number.NaN }] });
    await work.deliver(queue, receiptOf("b3"));
    await server.call("hset", `sweeplab:queue:${queue}:receipts:b3`, "data", "{not json");
    expect(await received(run)).toEqual([
      { batch: "b2", complaint: expect.stringContaining("attempts.0.value") },
      { batch: "b3", complaint: expect.any(String) },
    ]);

    await server.call("set", `sweeplab:queue:${queue}:manifest`, "[]");
    expect((await work.beat(presence)).manifests).toEqual([]);
    await server.call("setrange", `sweeplab:queue:${queue}:blob:${instance}`, 5, "changed");
    await expect(buffer(work.blob(queue, instance))).rejects.toThrow("lost");
  });

  it("clears away the queue of a coordinator that died over a week ago", async () => {
    const server = await startRedis();
    const broker = await openRedis(server);
    const old = await ends(broker, "old");
    await old.run.add([batchOf("b1")]);
    await server.call("zadd", "sweeplab:queues", Date.now() - 8 * 24 * 3600 * 1000, old.queue);
    await (await ends(broker, "new")).run.takeOver();
    expect(await server.call("keys", `*${old.queue}*`)).toEqual([]);
  });
});
