import { statSync } from "node:fs";
import { expect, it } from "vitest";
import { countsOf, sleepingFleet } from "../support/fleet.ts";
import { project, said, until } from "../support/product.ts";
import { startRedis } from "../support/redis.ts";
import { customSweep, sleepingSweep, smallSweep } from "../support/sweeps.ts";

it.each(["SIGKILL", "SIGTERM"])("runs a worker's trial elsewhere after %s, and records no failure", async (signal) => {
  const fleet = await sleepingFleet({ x: 0.5 }, { gated: true });
  const first = await fleet.worker();
  const run = fleet.coordinator();
  await fleet.started(1);
  const second = await fleet.worker();
  first.process.kill(signal);
  await fleet.started(2);
  fleet.openGate();
  expect(await countsOf(run)).toMatchObject({ ran: 1, failed: 0 });
  expect(fleet.starts().map(({ worker }) => worker)).toEqual([first.process.pid, second.process.pid]);
});

it("does not blame a solver when its process is killed from outside", async () => {
  const fleet = await sleepingFleet({ x: 0.5 }, { gated: true });
  await fleet.worker();
  const run = fleet.coordinator();
  await fleet.started(1);
  process.kill(fleet.starts()[0].solver, "SIGKILL");
  await fleet.started(2);
  fleet.openGate();
  expect(await countsOf(run)).toMatchObject({ ran: 1, failed: 0 });
});

it("leaves a long trial with its worker, even when Redis restarts empty, and calls it overlong", async () => {
  const fleet = await sleepingFleet({ x: 0.5 }, { gated: true });
  await fleet.worker(2);
  const run = fleet.coordinator();
  await fleet.started(1);
  await fleet.redis.restart();
  // That takes 30 s, well past every lease.
  const { overlong, workers } = await until(async () => {
    const status = await fleet.user.status();
    return status.overlong.length > 0 && status;
  });
  expect(overlong[0]).toMatchObject({
    trial: expect.stringMatching(/^sleeper .*x=0.5.* seed 1$/),
    worker: workers[0].name,
  });
  expect((await fleet.user.sweeplab("status")).stdout).toMatch(
    /overlong: .*worker +host +cores +version +rate +last seen/s,
  );
  fleet.openGate();
  expect(await countsOf(run)).toMatchObject({ ran: 1 });
  expect(fleet.starts()).toHaveLength(1);
});

it("says why a sweep is not moving", async () => {
  const { coordinator, user, redis } = await sleepingFleet({ x: 0.5 });
  const obstacle = (text) => until(async () => (await user.sweeplab("status")).stdout.includes(text));
  const run = coordinator();
  await Promise.all([said(run, "waiting for a worker"), obstacle("waiting for a worker")]);
  user.start(["worker", "--redis", redis.url]);
  await obstacle("without --allow-code");
  await redis.kill();
  await obstacle("cannot be reached");
  run.kill("SIGINT");
  expect((await run).exitCode).toBe(130);
});

it("holds nothing against the trials that a broken host hands back, and says what is wrong with it", async () => {
  const { coordinator, user, redis, worker } = await sleepingFleet({ x: 1 });
  const env = { TMPDIR: user.path("missing") };
  const broken = user.start(["worker", "--redis", redis.url, "--allow-code", "--cores", 8], { env });
  const run = coordinator();
  await Promise.all([said(broken, /(handing back.*){7}/s), said(run, "cannot start a solver process")]);
  await worker();
  expect(await countsOf(run)).toMatchObject({ ran: 1, failed: 0 });
  const alone = await user.start(["run", "s.yaml", "--db", "alone.db"], { env });
  expect(alone).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(env.TMPDIR) });
});

it("carries on through a hang-up when it has no terminal, as under nohup", async () => {
  const fleet = await sleepingFleet({ x: 0.5 }, { gated: true });
  const { process: worker } = await fleet.worker();
  const run = fleet.coordinator();
  await fleet.started(1);
  for (const command of [worker, run]) command.kill("SIGHUP");
  fleet.openGate();
  expect([(await run).exitCode, fleet.starts().length]).toEqual([0, 1]);
});

it("shows nothing of a killed run while the next one prepares", async () => {
  const [user, { url }] = [project(), await startRedis()];
  const command = ["sh", "-c", "[ {seed} = 1 ] || sleep 600; echo 1"];
  user.write("s.yaml", customSweep([{ name: "own", command }], { seeds: 2 }));
  const killed = user.start(["run", "s.yaml", "--cores", 2]);
  await until(async () => {
    const { done, workers } = await user.status();
    return done === 1 && workers.length > 0;
  });
  killed.kill("SIGKILL");
  await killed;
  await said(user.start(["run", "s.yaml", "--redis", url, "--cores", 0]), "waiting for a worker to probe");
  expect(await user.status()).toMatchObject({ state: "running", done: 1, rate: 0, workers: [], running: [] });
});

it("loads a solver afresh for a retry", async () => {
  const { user, redis, coordinator } = await sleepingFleet({});
  user.write(
    "sleeper.mjs",
    `import { readFileSync } from "node:fs";
    const value = process.env.DATA ? Number(readFileSync(process.env.DATA)) : 0;
    export default () => value;`,
  );
  user.start(["worker", "--redis", redis.url, "--allow-code", "--cores", 1], { env: { DATA: user.path("data") } });
  expect(await countsOf(coordinator())).toMatchObject({ failed: 1 });
  user.write("data", "7");
  expect(await countsOf(coordinator("--retry-failed"))).toMatchObject({ ran: 1, failed: 0 });
});

it("reserves a solver's cores", async () => {
  const fleet = await sleepingFleet({ x: [1, 2, 3, 4, 5, 6], ms: 400 }, { cores: 2 });
  await fleet.worker(5);
  await fleet.coordinator();
  // Five slots fit two such trials, so a third starts only when one of the two before it has slept its fill.
  const times = fleet
    .starts()
    .map(({ at }) => at)
    .sort((a, b) => a - b);
  expect(times).toHaveLength(6);
  expect(Math.min(...times.slice(2).map((at, index) => at - times[index]))).toBeGreaterThanOrEqual(395);
});

it("leaves when idle, or rather than start a trial that would outlast its time", async () => {
  const fleet = await sleepingFleet({ x: 0.5 }, { budget: { seconds: 7200 } });
  const idle = await fleet.worker(1, "--idle-exit", 0.5);
  expect(await idle.process).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("no work") });
  const run = fleet.coordinator();
  const brief = await fleet.worker(1, "--max-time", 3600);
  expect(await brief.process).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("would not finish in time"),
  });
  expect(fleet.starts()).toEqual([]);
  await fleet.worker();
  expect(await countsOf(run)).toMatchObject({ ran: 1 });
});

it("touches its health file while Redis answers", async () => {
  const { worker, user } = await sleepingFleet({});
  await worker(1, "--health-file", "alive");
  const { mtimeMs } = statSync(user.path("alive"));
  await until(() => statSync(user.path("alive")).mtimeMs > mtimeMs + 900);
  expect(statSync(user.path("alive")).size).toBe(0);
});

it("hands its trial back when its time is up", async () => {
  const fleet = await sleepingFleet({ x: 0.5 }, { gated: true });
  const run = fleet.coordinator();
  const brief = await fleet.worker(1, "--max-time", 3);
  expect(await brief.process).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("time is up") });
  fleet.openGate();
  await fleet.worker();
  expect(await countsOf(run)).toMatchObject({ ran: 1, failed: 0 });
});

it("serves a small sweep beside a huge one, each into its own database", async () => {
  const { user, redis, worker, coordinator, started } = await sleepingFleet({ ms: 20 }, { seeds: 1_000_000 });
  user.write("small.yaml", smallSweep({ name: "sleeping" }));
  await worker(1, "--db", "sweeplab.db");
  const huge = coordinator();
  await started(30);
  expect(await user.run("small.yaml", "--redis", redis.url, "--cores", 0, "--db", "other.db")).toMatchObject({
    ran: 32,
  });
  huge.kill("SIGINT");
  await huge;
  expect(await user.query("SELECT count(*) AS n FROM attempts", "other.db")).toEqual([{ n: 32 }]);
  expect(await user.query("SELECT count(*) AS n FROM attempts WHERE slot_0 NOTNULL")).toEqual([{ n: 0 }]);
});

it("refuses a second run of a running sweep, and lets another sweep share the database", async () => {
  const { user, worker, coordinator, started, openGate } = await sleepingFleet({ x: 0.5 }, { gated: true });
  await worker();
  const first = coordinator();
  await started(1);
  user.write("s.yaml", sleepingSweep({ x: 9 }));
  expect(await coordinator()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("already running") });
  user.write("small.yaml", smallSweep());
  expect(await user.run("small.yaml")).toMatchObject({ ran: 32 });
  openGate();
  expect(await countsOf(first)).toMatchObject({ ran: 1 });
  expect(await user.query("SELECT revision FROM sweeps WHERE name = 'sleeping'")).toEqual([{ revision: 1 }]);
});
