import { once } from "node:events";
import { existsSync } from "node:fs";
import getPort from "get-port";
import { expect, test } from "vitest";
import { project, until } from "./support/product.ts";
import { startRedis } from "./support/redis.ts";
import { TOKEN } from "./support/service.ts";
import { customSweep, endlessSweep, gridSweep } from "./support/sweeps.ts";

/** Runs a command within a shell's `line`, where it is "$@", and ends with the command's status. */
const inShell = (line) => ["bash", "-c", `set -o pipefail; ${line}`, "-"];

/** Both outputs lead to a pipe whose reader has gone already. */
const UNREAD = inShell('exec > >(true); wait $!; exec "$@" 2>&1');

test("a run whose output nobody reads finishes, with its own status", async () => {
  const failing = customSweep([{ name: "half", command: ["sh", "-c", "echo 1; exit {x}"], params: { x: [0, 1] } }]);
  const user = project({ "s.yaml": gridSweep("s"), "failing.yaml": failing });
  await user.run("s.yaml");
  // A new revision is announced before its first trial.
  user.write("s.yaml", gridSweep("s", 50));
  expect((await user.start(["run", "s.yaml"], { prefix: UNREAD })).exitCode).toBe(0);
  expect(await user.status()).toMatchObject({ state: "finished", done: 400 });
  expect((await user.start(["run", "failing.yaml", "--json"], { prefix: UNREAD })).exitCode).toBe(1);
  expect((await user.start(["run", "missing.yaml"], { prefix: UNREAD })).exitCode).toBe(2);
});

test("a service and a worker whose output nobody reads keep working", async () => {
  const user = project({ "a.yaml": gridSweep("a"), "b.yaml": gridSweep("b", 5) });
  const [{ url }, port] = [await startRedis(), await getPort()];
  const env = { SWEEPLAB_TOKEN: TOKEN, TMPDIR: user.folder };
  const started = [
    ["serve", "--port", port, "--cores", 0],
    ["worker", "--cores", 1],
  ].map((args) => user.start([...args, "--redis", url], { env, prefix: UNREAD }));
  await until(() => fetch(`http://127.0.0.1:${port}/healthz`));
  for (const file of ["a.yaml", "b.yaml"]) {
    expect((await user.start(["run", file, "--server", `127.0.0.1:${port}`], { env })).exitCode).toBe(0);
  }
  for (const child of started) child.kill();
  expect((await Promise.all(started)).map(({ exitCode }) => exitCode)).toEqual([0, 0]);
});

test("commands that read end quietly when their reader does", async () => {
  const user = project({ "s.yaml": gridSweep("s", 300), "endless.yaml": endlessSweep("endless") });
  await user.run("s.yaml");
  const running = user.start(["run", "endless.yaml", "--cores", 1]);
  await once(running.stderr, "data");
  const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n";
  for (const args of [
    ["query", endless, "--format", "csv"],
    ["export", "s"],
    ["export", "s", "--loads"],
    ["export", "s", "--out", "/dev/fd/1"],
    ["report", "s", "--format", "json"],
    ["status", "--watch"],
    ["solvers"],
    ["--help"],
  ]) {
    const { exitCode, stderr } = await user.start(args, { prefix: inShell('"$@" | head -c 1') });
    expect([args, exitCode, stderr]).toEqual([args, 0, ""]);
  }
});

test.skipIf(!existsSync("/dev/full"))("output that cannot be written is an error, but loses no trial", async () => {
  const user = project({ "s.yaml": gridSweep("s") });
  for (const args of [["run", "s.yaml", "--json"], ["export", "s"], ["status"]]) {
    const ending = await user.start(args, { prefix: inShell('"$@" > /dev/full') });
    expect(ending).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/output \(ENOSPC\); check where it leads$/),
    });
  }
  expect(await user.status()).toMatchObject({ state: "finished", done: 24 });
});
