import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { HAS_PROC, listProcesses, statOf } from "../../packages/processes/src/proc.ts";
import { countsOf, sleepingFleet } from "../support/fleet.ts";
import { project, until } from "../support/product.ts";
import { cloud, customSweep } from "../support/sweeps.ts";

const test = it.skipIf(!HAS_PROC);

const TIMEOUT = 4;

/** A process and all below it, parents first. */
function family(pid) {
  const children = listProcesses().filter((other) => statOf(other)?.parent === pid);
  return [pid, ...children.flatMap(family)];
}

function signal(pids, name) {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch {
      // A short-lived one has ended.
    }
  }
}

/** The pause is what is tested, so it has to take its time. */
async function pause(pids, meanwhile = () => {}) {
  signal(pids, "SIGSTOP");
  try {
    await meanwhile();
    await sleep(1000 * (TIMEOUT + 1));
  } finally {
    signal(pids, "SIGCONT");
  }
}

const WAIT = 'echo >> "$0/started"; until [ -e "$0/gate" ]; do sleep 0.05; done';

function gated(script, rest) {
  const user = project();
  user.write("s.yaml", customSweep([{ name: "c", command: ["sh", "-c", script, user.folder] }], rest));
  return user;
}

const started = (user) => until(() => existsSync(user.path("started")));
const stored = (user) => user.query(`SELECT status, seconds < ${TIMEOUT} AS inTime FROM results`);

test.each([
  ["all processes", "echo 1", "ok", family],
  ["all processes", "exit 3", "failed", family],
  ["only the run, as by Ctrl-Z", "echo 1", "ok", (pid) => [pid]],
])("stopping %s is not held against a command that ends with %s", async (_, end, status, choose) => {
  const user = gated(`${WAIT}; ${end}`, { timeout: TIMEOUT });
  const run = user.start(["run", "s.yaml", "--cores", 1]);
  await started(user);
  await pause(choose(run.pid), () => user.write("gate", ""));
  await run;
  expect(await stored(user)).toEqual([{ status, inTime: 1 }]);
});

test("stopping a worker with its solver processes is not held against a module", async () => {
  const fleet = await sleepingFleet({ x: 1 }, { gated: true, timeout: TIMEOUT });
  const worker = await fleet.worker();
  const run = fleet.coordinator();
  await fleet.started(1);
  await pause(family(worker.process.pid), fleet.openGate);
  expect(await countsOf(run)).toMatchObject({ ran: 1, failed: 0 });
  expect(await stored(fleet.user)).toEqual([{ status: "ok", inTime: 1 }]);
});

test("a trial that hangs is timed out while its worker is stopped", async () => {
  const user = gated('echo $$ > "$0/pid"; mv "$0/pid" "$0/started"; sleep 600', { timeout: 2 });
  const run = user.start(["run", "s.yaml", "--cores", 1]);
  await started(user);
  signal([run.pid], "SIGSTOP");
  const pid = readFileSync(user.path("started"), "utf8").trim();
  await until(() => statOf(pid)?.isZombie ?? true);
  signal([run.pid], "SIGCONT");
  await run;
  expect(await user.query("SELECT status, seconds >= 2 AS full FROM results")).toEqual([
    { status: "timeout", full: 1 },
  ]);
});

test("a pause uses none of a budget in seconds that the harness keeps", async () => {
  const user = project();
  user.write(
    "m.js",
    `import { appendFileSync, existsSync } from "node:fs";
    export default ({ evaluator }) => {
      const assignment = Array(20).fill(0);
      evaluator.score(assignment);
      appendFileSync(${JSON.stringify(user.path("started"))}, "");
      while (!existsSync(${JSON.stringify(user.path("gate"))}));
      evaluator.score(assignment);
      appendFileSync(${JSON.stringify(user.path("log"))}, "x");
      return { assignment };
    };`,
  );
  const solvers = [{ name: "m", module: "m.js" }];
  user.write("s.yaml", { seeds: 1, budget: { seconds: TIMEOUT }, instances: [cloud({ tasks: 20 })], solvers });
  const run = user.start(["run", "s.yaml", "--cores", 1]);
  await started(user);
  await pause(family(run.pid), () => user.write("gate", ""));
  await run;
  // The paused try got past its second evaluation, and so did the one that replaced it.
  expect(readFileSync(user.path("log"), "utf8")).toBe("xx");
});

test("a command that keeps its own budget in seconds gets another try after a pause", async () => {
  const user = gated(`${WAIT}; wc -l < "$0/started"`, { budget: { seconds: TIMEOUT } });
  const run = user.start(["run", "s.yaml", "--cores", 1]);
  await started(user);
  await pause(family(run.pid), () => user.write("gate", ""));
  await run;
  expect(await user.query("SELECT value FROM attempts")).toEqual([{ value: 2 }]);
});
