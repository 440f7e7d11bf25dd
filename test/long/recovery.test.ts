import Database from "better-sqlite3";
import { expect, it } from "vitest";
import { countsOf, sleepingFleet } from "../support/fleet.ts";
import { project, said, until } from "../support/product.ts";
import { startRedis } from "../support/redis.ts";
import { cloud } from "../support/sweeps.ts";

const receiptsIn = async (redis) => (await redis.call("keys", "*:receipts:batch-*")).length;

it.each(["SIGKILL", "SIGINT"])("keeps what workers finish after its coordinator got %s", async (signal) => {
  const fleet = await sleepingFleet({ x: [1, 2] }, { gated: true });
  const { process: worker } = await fleet.worker(2);
  const first = fleet.coordinator();
  await fleet.started(2);
  first.kill(signal);
  await first;
  fleet.openGate();
  await until(async () => (await receiptsIn(fleet.redis)) === 2);
  worker.kill("SIGTERM");
  await worker;
  expect(await countsOf(fleet.coordinator())).toMatchObject({ planned: 2, failed: 0 });
  expect([fleet.starts().length, (await fleet.user.status()).done, await fleet.redis.call("keys", "*")]).toEqual([
    2,
    2,
    [],
  ]);
});

it("waits for a trial that a worker still runs for its killed coordinator", async () => {
  const fleet = await sleepingFleet({ x: 1 }, { gated: true });
  const { process: worker } = await fleet.worker(2);
  const first = fleet.coordinator();
  await fleet.started(1);
  first.kill("SIGKILL");
  await first;
  const second = fleet.coordinator();
  await Promise.all([said(worker, "serving"), said(second, "0/1 trials")]);
  fleet.openGate();
  expect(await countsOf(second)).toMatchObject({ ran: 1 });
  expect(fleet.starts()).toHaveLength(1);
});

it.each([
  ["is down", (redis) => redis.kill(), (redis) => redis.restart(), "cannot be reached"],
  ["freezes", (redis) => redis.signal("SIGSTOP"), (redis) => redis.signal("SIGCONT"), "waiting for it"],
  [
    "is full",
    (redis) => redis.call("config", "set", "maxmemory", 1),
    (redis) => redis.call("config", "set", "maxmemory", 0),
    "out of memory",
  ],
])("keeps a result that is finished while Redis %s, and carries on", async (_, strike, mend, message) => {
  const fleet = await sleepingFleet({ x: [1, 2, 3, 4, 5, 6] }, { gated: true });
  await fleet.worker();
  const run = fleet.coordinator();
  await fleet.started(1);
  const noticed = said(run, message);
  await strike(fleet.redis);
  fleet.openGate();
  await noticed;
  await mend(fleet.redis);
  expect(await countsOf(run)).toMatchObject({ ran: 6, failed: 0 });
  const [first, ...others] = fleet.starts().map(({ x }) => x);
  expect(others).not.toContain(first);
});

it("finishes a sweep whose instances do not fit in Redis together", async () => {
  const redis = await startRedis(["--maxmemory", "5mb"]);
  const instances = [{ generate: "braun", class: "u_i_hihi", tasks: 2000, machines: 16, count: 30 }];
  const user = project({ "s.yaml": { instances, solvers: [{ solver: "met" }, { solver: "mct" }] } });
  expect(await user.run("s.yaml", "--redis", redis.url)).toMatchObject({ ran: 60, failed: 0 });
  expect(await redis.call("info", "errorstats")).toContain("errorstat_OOM");
});

it("stops at a locked database with a clear message, and resumes with the results that were waiting", async () => {
  const fleet = await sleepingFleet({ x: 1 }, { gated: true });
  await fleet.worker(1, "--db", "sweeplab.db");
  const run = fleet.coordinator();
  await fleet.started(1);
  const other = new Database(fleet.user.path("sweeplab.db")).exec("BEGIN IMMEDIATE");
  fleet.openGate();
  expect(await run).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("another program keeps it locked") });
  other.close();
  await until(() => receiptsIn(fleet.redis));
  expect((await fleet.coordinator()).exitCode).toBe(0);
  expect([fleet.starts().length, (await fleet.user.status()).done]).toEqual([1, 1]);
});

it("stops when the disk takes no more, and resumes whole", async () => {
  const sweep = {
    seeds: 20_000,
    budget: { evaluations: 1 },
    instances: [cloud({ tasks: 3 })],
    solvers: [{ solver: "random" }],
  };
  const user = project({ "s.yaml": sweep });
  const limited = await user.start(["run", "s.yaml"], { prefix: ["bash", "-c", 'ulimit -f 1000 && exec "$@"', "-"] });
  expect(limited).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/error: .*disk.*every stored trial is kept/),
  });
  const { reused, ran } = await user.run("s.yaml");
  expect([reused > 0, ran > 0, reused + ran]).toEqual([true, true, 20_000]);
  await user.run("s.yaml", "--db", "calm.db");
  expect(await user.results()).toEqual(await user.results("calm.db"));
});
