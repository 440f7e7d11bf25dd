import { chmodSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project, said } from "./support/product.ts";
import { dataPath, describeWithData } from "./support/reference-data.ts";

const RUNNER = '#!/bin/sh\necho "$*" >> calls\necho "$(($1 % 100)) 0.5"\n';

function iraceProject(scenario, files = {}) {
  const user = project({
    "p/scenario.txt": scenario,
    "p/parameters.txt": 'x "--x " i (1, 1000)',
    "p/target-runner": RUNNER,
    "p/train/a": "",
    "p/train/b": "",
    "p/test/a": "",
    "p/arena/calls": "",
    ...files,
  });
  chmodSync(user.path("p/target-runner"), 0o755);
  return { user, calls: () => readFileSync(user.path("p/arena/calls"), "utf8").trim().split("\n") };
}

const scenarioOf = (trials, more = "") =>
  `execDir = "./arena"\ntrainInstancesDir = "./train"\nmaxExperiments = ${trials}\n${more}`;

test("a scenario's advice names nothing that only a sweep file has", async () => {
  const instances = Object.fromEntries([..."cdefghijkl"].map((name) => [`p/train/${name}`, ""]));
  const { user } = iraceProject(scenarioOf(100), instances);
  const { stdout, stderr } = await user.sweeplab("run", "p/scenario.txt");
  expect(stdout.replaceAll("\n", " ")).toContain("testInstancesDir in the scenario");
  expect(stdout + stderr).not.toMatch(/sweep\sfile|search\.(parallel|trials)/);
});

test("a scenario runs in place, names what is not honoured, and is continued", async () => {
  const more = 'testInstancesDir = "test"\nconfigurationsFile = "start.txt"\nelitist = 0';
  const { user, calls } = iraceProject(scenarioOf(60, more), { "p/start.txt": "x\n77" });
  const { exitCode, stderr } = await user.sweeplab("run", "p/scenario.txt");
  expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/not honoured: elitist/)]);
  expect(calls()).toContainEqual(expect.stringMatching(`^\\d+ 2 1 ${user.path("p/train/b")} --x 77$`));
  expect(calls()).toContainEqual(expect.stringMatching(`^\\d+ 1t \\d+ ${user.path("p/test/a")} --x `));
  expect(
    await user.query("SELECT DISTINCT instance, held_out, metrics->>'time' AS time FROM results ORDER BY 1"),
  ).toEqual([
    { instance: "test/a", held_out: 1, time: 0.5 },
    { instance: "train/a", held_out: 0, time: 0.5 },
    { instance: "train/b", held_out: 0, time: 0.5 },
  ]);

  expect(await user.run("p/scenario.txt")).toMatchObject({ ran: 0 });
  user.write("p/scenario.txt", scenarioOf(61, more));
  expect((await user.run("p/scenario.txt")).reused).toBeGreaterThanOrEqual(60);
});

test("runners work side by side only where the scenario allows it, and on no more CPUs than are allotted", async () => {
  const script = "#!/bin/sh\nmkdir busy || exit 1\nsleep 0.02\nrmdir busy\necho $(($1 % 100))";
  const { user } = iraceProject(scenarioOf(12), { "p/target-runner": script });
  const refusal = { exitCode: 2, stderr: expect.stringMatching(/add parallel = 2 or more/) };
  expect(await user.sweeplab("run", "p/scenario.txt", "--slurm", 1)).toMatchObject(refusal);
  expect(await user.sweeplab("run", "p/scenario.txt", "--dry-run", "--ssh", "lab1")).toMatchObject(refusal);
  expect(await user.run("p/scenario.txt")).toMatchObject({ failed: 0 });
  expect(await user.sweeplab("confirm", "scenario", "--slurm", 1)).toMatchObject(refusal);
  expect((await user.sweeplab("extend", "scenario", "--trials", 24)).exitCode).toBe(0);

  user.write("p/scenario.txt", scenarioOf(24, "parallel = 6"));
  expect(await user.run("p/scenario.txt")).toMatchObject({ ran: 0 });
  const env = { SLURM_JOB_ID: "1", SLURMD_NODENAME: "node", SLURM_CPUS_ON_NODE: "1" };
  const { stderr } = await user.start(["extend", "scenario", "--trials", 36], { env });
  expect(stderr).toContain("parallel = 6 is lowered to the 1 CPU allotted");
  expect(await user.query("SELECT DISTINCT status FROM results")).toEqual([{ status: "ok" }]);
});

test("the best configuration is given as switches, after enough seeds to tell finalists apart", async () => {
  const { user, calls } = iraceProject(scenarioOf(20), {
    "p/parameters.txt": 'algo "--algo " c (a, b)\nx "--x=" r (0, 1) | algo == "a"\ny "-y " i (1, 9) | algo == "b"',
  });
  const run = await user.sweeplab("run", "p/scenario.txt");
  expect(run.stderr).not.toContain("confirmation seed");
  const [{ params }] = JSON.parse((await user.sweeplab("report", "scenario", "--format", "json")).stdout).tuned;
  const switches = params.algo === "a" ? `--algo a --x=${params.x}` : `--algo b -y ${params.y}`;
  expect(calls().some((call) => call.endsWith(switches))).toBe(true);
  for (const { stdout } of [run, await user.sweeplab("report", "scenario")]) {
    expect(stdout).toMatch(new RegExp(`as a command line:\\s+${switches}$`, "m"));
    expect(stdout).not.toContain("to paste");
  }
});

test("a rebuilt program stops the run, also when a parameter's value has its name", async () => {
  const { user } = iraceProject('trainInstancesDir = "./train"\nmaxExperiments = 24', {
    "p/parameters.txt": 'algo "--algo " c (walksat, probsat)\nx "--x " i (1, 1000)',
    "p/target-runner": '#!/bin/sh\n./walksat "$@"',
    // As with run times, no probe gives the stored value.
    "p/walksat": "#!/bin/sh\necho 1.$$",
  });
  chmodSync(user.path("p/walksat"), 0o755);
  await user.run("p/scenario.txt");
  expect(await user.run("p/scenario.txt")).toMatchObject({ ran: 0 });
  user.write("p/walksat", "#!/bin/sh\necho 2.$$");
  const { exitCode, stderr } = await user.sweeplab("run", "p/scenario.txt");
  expect(exitCode).not.toBe(0);
  expect(stderr).toMatch(/new trials where "algo" is "walksat".*the file walksat changed.*--fresh/s);
  expect(await user.run("p/scenario.txt", "--fresh")).toMatchObject({ reused: 0 });
  expect(await user.query("SELECT DISTINCT CAST(value AS INT) AS build FROM results")).toEqual([{ build: 2 }]);
});

test("a runner that fails is shown with its call", async () => {
  const { user } = iraceProject(scenarioOf(60), { "p/target-runner": "#!/bin/sh\necho no licence >&2\nexit 1" });
  expect((await user.sweeplab("run", "p/scenario.txt")).exitCode).toBe(1);
  const [{ error }] = await user.query("SELECT error FROM results");
  expect(error).toMatch(/status 1\ncall: \S+target-runner \d+ \d \d+ \S+ --x \d+\nlast output:\nno licence$/);
});

test("every starting configuration runs, and dependent bounds are ranges", async () => {
  const { user, calls } = iraceProject(scenarioOf(200, 'configurationsFile = "start.txt"'), {
    "p/parameters.txt": 'a "" i (1,10000)\nb "" i ("a","a + 5")\nc "" i ("b","b + 5")\nr "" r (0, 1)',
    "p/start.txt": "a b c r\n1 2 3 1.0\n70 70 75 0\n9000 9005 9010 0.5",
  });
  expect(await user.run("p/scenario.txt")).toMatchObject({ failed: 0 });
  const configurations = [...new Set(calls().map((call) => call.split(" ").slice(4).join(" ")))];
  expect(configurations).toEqual(expect.arrayContaining(["1 2 3 1", "70 70 75 0", "9000 9005 9010 0.5"]));
  expect(configurations.length).toBeGreaterThan(15);
  const offsets = configurations.map((text) => text.split(" ").map(Number)).flatMap(([a, b, c]) => [b - a, c - b]);
  expect(new Set(offsets)).toEqual(new Set([0, 1, 2, 3, 4, 5]));
});

test("both streams make the answer, and maxTime without a bound counts the times that it gives", async () => {
  const script = "#!/bin/sh\necho 9 >&2; echo 0.5";
  const { user } = iraceProject('trainInstancesDir = "train"\nmaxTime = 20', { "p/target-runner": script });
  await user.run("p/scenario.txt");
  const totals = "SELECT DISTINCT value, sum(metrics->>'time') AS time FROM results WHERE stage = 'search'";
  expect(await user.query(totals)).toEqual([{ value: 9, time: 20 }]);
});

test("with capping, losers get a lower bound, boundMax is penalised, and maxTime holds", async () => {
  const scenario = 'trainInstancesDir = "train"\nmaxTime = 600\nboundMax = 20\nboundPar = 3';
  // One configuration in three is slow, by its id. It stops at its bound, as a runner must.
  const script = '#!/bin/sh\nif [ $(($1 % 3)) = 0 ]; then t=$5; else t=2; fi; echo "$t $t"';
  const { user } = iraceProject(scenario, { "p/target-runner": script });
  const { stdout } = await user.sweeplab("run", "p/scenario.txt", "--dry-run");
  // 30 that reach boundMax, and 3 seeds of 3 finalists on 2 instances.
  expect(stdout).toMatch(/at least 48 trials.*time: at least.*until it has used maxTime = 600/s);
  expect(await user.run("p/scenario.txt")).toMatchObject({ failed: 0 });
  expect(await user.query("SELECT DISTINCT status, value FROM results ORDER BY 1")).toEqual([
    { status: "ok", value: 2 },
    { status: "pruned", value: null },
    { status: "timeout", value: 60 },
  ]);
  const [{ spent }] = await user.query(`SELECT sum(coalesce(a.time_limit, a.value)) AS spent
    FROM results JOIN attempts AS a ON a.id = trial WHERE stage = 'search'`);
  expect([spent > 500, spent <= 630]).toEqual([true, true]);
});

test("progress shows how much of maxTime is spent", async () => {
  // The fourth call waits, so that progress is printed.
  const script =
    "#!/bin/sh\necho >> calls\nwhile [ $(wc -l < calls) = 4 ] && [ ! -e go ]; do sleep 0.1; done\necho 9 0.5";
  const scenario = 'execDir = "arena"\ntrainInstancesDir = "train"\nmaxTime = 5';
  const { user } = iraceProject(scenario, { "p/target-runner": script });
  const running = user.start(["run", "p/scenario.txt"]);
  await said(running, /spent 1\.5 of 5/);
  user.write("p/arena/go", "");
  expect((await running).exitCode).toBe(0);
});

test("a number after an error message is no cost", async () => {
  const { user } = iraceProject(scenarioOf(60), { "p/target-runner": "#!/bin/sh\necho no solver >&2\necho 0" });
  await user.run("p/scenario.txt");
  expect(await user.query("SELECT DISTINCT value, error LIKE '%no solver%' AS says FROM results")).toEqual([
    { value: null, says: 1 },
  ]);
});

describeWithData("irace's own parameter files", () => {
  // Each check holds for every call: conditions, forbidden combinations and digits.
  test.each([
    ["acotsp", (call) => call.includes("--q0") === call.includes("--acs") && !/\.\d{5}/.test(call)],
    ["moaco", (call) => /--aggregation/.test(call) === /=multiple/.test(call) && !/(rho|beta|q0) \d\.\d{3}/.test(call)],
    ["spear-mixed", (call) => call.includes("--sp-max-res-runs") !== call.includes("--sp-resolution 0")],
    ["logparameters", (call) => !/--param1 [1-4] .*--x1/.test(call) && /--param1/.test(call) !== /--x3/.test(call)],
  ])("%s", async (name, holds) => {
    const { user, calls } = iraceProject(scenarioOf(400, `parameterFile = "${dataPath("irace", `${name}.txt`)}"`));
    expect(await user.run("p/scenario.txt")).toMatchObject({ failed: 0 });
    const switches = new Set(calls().map((call) => call.split(" ").slice(4).join(" ")));
    expect(switches.size).toBeGreaterThan(15);
    expect([...switches].filter((call) => !holds(call))).toEqual([]);
  });
});
