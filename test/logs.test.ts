import { chmodSync } from "node:fs";
import { trialLog } from "@sweeplab/library/logs";
import { expect, it } from "vitest";
import { project, said, until } from "./support/product.ts";
import { startRedis } from "./support/redis.ts";
import { startService, TOKEN } from "./support/service.ts";

const sweepOf = (entry, changes = {}) => ({
  problem: "custom",
  seeds: 1,
  solvers: [{ name: "s", ...entry }],
  ...changes,
});

/** Prints, reports, and then blocks its thread until the file `gate` exists. */
const BLOCKING = `import { existsSync } from "node:fs";
export default async ({ params: { gate }, report }) => {
  console.log("first");
  process.stderr.write("\\r10%\\r20%");
  await report({ value: 3 });
  while (!existsSync(gate)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  console.log("second");
  process.stderr.write("\\r100%\\n");
  await report({ value: 2 });
};`;

function blockingProject() {
  const user = project({ "s.mjs": BLOCKING });
  user.write("s.yaml", sweepOf({ module: "s.mjs", steps: 2, params: { gate: user.path("gate") } }));
  return user;
}

const stepping = (status) => until(async () => (await status()).running.find(({ step }) => step === 1));

it("keeps each trial's own output, however it ends, and takes it along in a database but not in a bundle", async () => {
  const user = project({
    "s.mjs": `import { randomBytes } from "node:crypto";
      export default async ({ params: { end }, report }) => {
        if (end === "silent") return 1;
        console.log("out of", end);
        console.error("err of", end);
        await report(5);
        if (end === "throw") throw new Error("no");
        if (end === "exit") process.exit(3);
        while (end === "hang");
        if (end === "flood") for (let line = 0; line < 30000; line++) console.log(line, randomBytes(16).toString("hex"));
        return 1;
      };`,
    "s.yaml": sweepOf(
      { module: "s.mjs", params: { end: ["ok", "silent", "throw", "exit", "hang", "flood"] } },
      { timeout: 2 },
    ),
  });
  await user.run("s.yaml");
  const rows = await user.query("SELECT trial, params ->> 'end' AS end, steps FROM results");
  const trials = Object.fromEntries(rows.map(({ end, trial }) => [end, trial]));
  const logOf = async (end, db = "sweeplab.db") => (await user.sweeplab("logs", trials[end], "--db", db)).stdout;
  for (const end of ["ok", "throw", "exit", "hang"]) expect(await logOf(end)).toBe(`out of ${end}\nerr of ${end}`);
  expect(await user.sweeplab("logs", trials.silent)).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining("no output"),
  });
  const flood = await logOf("flood");
  expect(flood).toMatch(/^out of flood\n0 .*\n\[[\d,]+ lines left out\]\n.*\n29999 \w+\nerr of flood$/s);
  expect(flood.length).toBeLessThan(501_000);
  expect(await user.query("SELECT attempt FROM attempt_files")).toEqual([{ attempt: trials.flood }]);

  await user.sweeplab("export", "s", "--format", "sqlite", "--out", "copy.db");
  await user.sweeplab("export", "s", "--format", "bundle", "--out", "bundle");
  await user.sweeplab("remove", "s", "--yes");
  expect(await user.query("SELECT * FROM attempt_logs")).toEqual([]);
  expect([await logOf("ok", "copy.db"), await logOf("flood", "copy.db")]).toEqual(["out of ok\nerr of ok", flood]);
  const bundled = "SELECT attempt FROM attempt_logs UNION SELECT attempt FROM attempt_files";
  expect(await user.query(bundled, "bundle/sweeplab.db")).toEqual([]);
});

it("gives quick trials of commands their own lines, and keeps those of every try of an irace runner", async () => {
  const user = project({
    "persistent.mjs": `import { createInterface } from "node:readline";
      for await (const line of createInterface(process.stdin)) {
        const { id, seed } = JSON.parse(line);
        console.error("seed", seed);
        console.log(JSON.stringify({ id, value: seed }));
      }`,
    "s.yaml": {
      problem: "custom",
      seeds: 40,
      solvers: [
        { name: "once", command: ["sh", "-c", "echo seed $0 >&2; echo 1", "{seed}"] },
        { name: "kept", command: ["node", "persistent.mjs"], persistent: true },
      ],
    },
    "parameters.txt": 'x "--x " c (1, 2)\n',
    "instances.txt": "a\n",
    "scenario.txt": 'trainInstancesFile = "instances.txt"\nmaxExperiments = 4\ntargetRunnerRetries = 1\n',
    "target-runner": "#!/bin/sh\nif rm tried$1 2>/dev/null; then echo 7; else touch tried$1; echo busy; exit 1; fi\n",
  });
  chmodSync(user.path("target-runner"), 0o755);
  const logOf = (trial) => trialLog(trial, { db: user.path("sweeplab.db") });
  expect(await user.run("s.yaml", "--cores", 1)).toMatchObject({ ran: 80, failed: 0 });
  for (const { trial, seed } of await user.query("SELECT trial, seed FROM results")) {
    expect((await logOf(trial)).stderr).toEqual([{ from: 0, to: 1, text: `seed ${seed}\n` }]);
  }
  expect(await user.run("scenario.txt", "--cores", 1)).toMatchObject({ failed: 0 });
  expect((await logOf(81)).stdout).toMatchObject([{ text: "busy\n7\n" }]);
});

it("follows a blocked trial on another host to its end, through the loss of its worker", async () => {
  const [user, redis] = [blockingProject(), await startRedis()];
  const startWorker = () => user.start(["worker", "--redis", redis.url, "--allow-code", "--cores", 1]);
  const worker = startWorker();
  const run = user.start(["run", "s.yaml", "--redis", redis.url, "--cores", 0]);
  const { trial, ...shown } = await stepping(() => user.status());
  expect(shown).toMatchObject({ steps: 2, value: 3 });
  expect((await user.sweeplab("logs", trial)).stdout).toBe("first\n20%");
  expect(await user.query("SELECT trial, step, value FROM steps")).toEqual([{ trial, step: 1, value: 3 }]);

  const follower = user.start(["logs", trial, "--follow"]);
  await said(follower, "step 1: value=3");
  worker.kill("SIGTERM");
  await worker;
  startWorker();
  await said(follower, /started again.*step 1/s);
  user.write("gate", "");
  const { stdout, stderr, exitCode } = await follower;
  expect({ stdout, exitCode }).toEqual({ stdout: "first\n20%\nfirst\nsecond\n100%", exitCode: 0 });
  expect(stderr).toMatch(/\[step 2: value=2\]\n\[trial 1: ok, on .*\]$/);
  await run;
  expect(
    await user.query("SELECT live FROM live_steps UNION SELECT live FROM live_output UNION SELECT id FROM live_trials"),
  ).toEqual([]);
});

it("shows nothing as running once its run has been killed", async () => {
  const user = blockingProject();
  const run = user.start(["run", "s.yaml"]);
  const { trial } = await stepping(() => user.status());
  const follower = user.start(["logs", trial, "--follow"]);
  await said(follower, "step 1");
  run.kill("SIGKILL");
  expect((await follower).stderr).toContain("has no result, and its sweep is not running");
  expect(await user.status()).toMatchObject({ done: 0, running: [] });
  await until(async () => (await user.query("SELECT * FROM steps")).length === 0);
});

it("serves a running trial's log", async () => {
  const user = blockingProject();
  const service = await startService(user, ["--allow-code"]);
  const remotely = (...args) => user.start([...args, "--server", service.url], { env: { SWEEPLAB_TOKEN: TOKEN } });
  remotely("run", "s.yaml");
  const { trial } = await stepping(() => service.get("sweeps/s"));
  const follower = remotely("logs", trial, "--follow");
  await said(follower, "step 1");
  user.write("gate", "");
  expect((await follower).stdout).toBe("first\nsecond\n100%");
  expect((await service.call("GET", "trials/9.9.9/log")).status).toBe(404);
  expect((await service.call("GET", "trials/last/log")).status).toBe(400);
});
