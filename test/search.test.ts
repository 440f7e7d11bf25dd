import Database from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { project, said, until } from "./support/product.ts";
import { cloud, SLEEPER, sleepingSweep } from "./support/sweeps.ts";

const tuning = (strategy, changes = {}) => ({
  name: "tuning",
  budget: { evaluations: 500 },
  instances: [cloud()],
  solvers: [{ solver: "ga", params: "tune" }, { solver: "min-min" }],
  search: { strategy, trials: 120, parallel: 8 },
  confirm: { finalists: 2, seeds: 3 },
  ...changes,
});

const pasted = (output) => output.match(/^ *params: (.*)$/m)[1];

describe.each(["random", "tpe", "race", "auto"])("%s", (strategy) => {
  it("gives the same trials and winner on one core and on two", async () => {
    const lab = project({ "sweep.yaml": tuning(strategy) });
    const [one, two] = await Promise.all(
      [1, 2].map((cores) => lab.sweeplab("run", "sweep.yaml", "--cores", cores, "--db", `${cores}.db`)),
    );
    expect([one.exitCode, two.exitCode]).toEqual([0, 0]);
    const results = await lab.results("1.db");
    const count = (solver, stage) => results.filter((row) => row.solver === solver && row.stage === stage).length;
    expect([count("ga", "search"), count("ga", "confirm"), count("min-min", "search")]).toEqual([120, 12, 2]);
    expect(await lab.results("2.db")).toEqual(results);
    expect(pasted(two.stdout)).toBe(pasted(one.stdout));
  });
});

it.each(["tpe", "race"])("%s ends the same after being killed halfway", async (strategy) => {
  const changes = { seeds: undefined, search: { strategy, trials: 200, parallel: 4 }, confirm: { seeds: 2 } };
  const lab = project({
    "sleeper.mjs": SLEEPER,
    "sweep.yaml": sleepingSweep({ x: { min: -1, max: 1 }, ms: 15 }, changes),
  });
  const whole = lab.run("sweep.yaml", "--cores", 4, "--db", "whole.db");
  const killed = lab.sweeplab("run", "sweep.yaml", "--cores", 1);
  await until(async () => (await lab.status()).done >= 30);
  killed.kill("SIGKILL");
  await killed;
  const { reused, ran } = await lab.run("sweep.yaml", "--cores", 3);
  expect(reused).toBeGreaterThanOrEqual(30);
  expect(ran).toBeGreaterThan(0);
  await whole;
  expect(await lab.results()).toEqual(await lab.results("whole.db"));
});

it("says in its status when parallel leaves slots idle", async () => {
  const changes = { seeds: undefined, search: { strategy: "race", trials: 1000, parallel: 2 } };
  const lab = project({
    "sleeper.mjs": SLEEPER,
    "sweep.yaml": sleepingSweep({ x: { min: -1, max: 1 }, ms: 200 }, changes),
  });
  const running = lab.sweeplab("run", "sweep.yaml", "--cores", 3);
  await until(async () => /parallel: 2 is enough for 2 of 3 slots/.test((await lab.sweeplab("status")).stdout));
  running.kill("SIGINT");
  expect((await running).exitCode).toBe(130);
});

it("says when parallel is far more than the slots need, also afterwards", async () => {
  const search = { strategy: "tpe", trials: 40 };
  const sweep = sleepingSweep({ x: { min: -1, max: 1 }, ms: 20 }, { search, confirm: false });
  const lab = project({ "sleeper.mjs": SLEEPER, "sweep.yaml": sweep });
  const advice = /parallel: 16 is more than 1 slot needs.*search.parallel: auto/;
  expect((await lab.sweeplab("run", "sweep.yaml", "--cores", 1)).stderr).toMatch(advice);
  expect((await lab.sweeplab("status")).stdout).toMatch(advice);
});

describe("while its first trial is stuck", () => {
  const STUCK = `import { existsSync } from "node:fs";
    import { setTimeout } from "node:timers/promises";
    export default async ({ params: { x, gate } }) => {
      while (x === 0.5 && !existsSync(gate)) await setTimeout(20);
      return (x - 0.3) * (x - 0.3);
    };`;

  function stuckSearch(strategy, parallel) {
    const lab = project({ "sleeper.mjs": STUCK });
    const params = { x: { min: 0, max: 1, type: "real" }, gate: lab.path("gate") };
    const search = { strategy, trials: 60, parallel };
    lab.write("sweep.yaml", sleepingSweep(params, { search, confirm: false }));
    return lab;
  }

  it("a numeric parallel says that slots wait", async () => {
    const lab = stuckSearch("tpe", 3);
    const running = lab.sweeplab("run", "sweep.yaml", "--cores", 3);
    await said(running, /parallel: 3 keeps only about \d+% of 3 slots busy.*search.parallel: auto/);
    lab.write("gate", "");
    expect((await running).exitCode).toBe(0);
  });

  it.each(["tpe", "race"])("%s with parallel: auto runs all others, and resumes after a kill", async (strategy) => {
    const lab = stuckSearch(strategy, "auto");
    const running = lab.sweeplab("run", "sweep.yaml", "--cores", 2);
    await until(async () => (await lab.query("SELECT done FROM sweeps"))[0].done === 59);
    running.kill("SIGKILL");
    await running;
    const before = await lab.results();
    lab.write("gate", "");
    expect(await lab.run("sweep.yaml")).toMatchObject({ planned: 60, ran: 1 });
    expect(await lab.results()).toEqual(expect.arrayContaining(before));
  });
});

it("prints a winner that, pasted into a sweep file, is the best confirmed configuration", async () => {
  const lab = project({ "sweep.yaml": tuning("race") });
  const { stdout } = await lab.sweeplab("run", "sweep.yaml");
  const again = { name: "again", seeds: 1, search: undefined, confirm: undefined };
  const definition = tuning("race", { ...again, solvers: [{ solver: "ga", params: "PASTED" }] });
  lab.write("again.yaml", JSON.stringify(definition).replace('"PASTED"', pasted(stdout)));
  await lab.run("again.yaml");
  const best = (where) => lab.query(`SELECT configuration FROM ranking WHERE ${where} ORDER BY rank LIMIT 1`);
  const confirmed = await best("stage = 'confirm' AND solver = 'ga'");
  expect(confirmed).toHaveLength(1);
  expect(await best("sweep = 'again'")).toEqual(confirmed);
});

it("runs a conditional grid without inactive parameters or forbidden points", async () => {
  const params = { mode: ["flat", "tree"], x: { min: 0.1, max: 0.3, step: 0.1, when: "mode == 'tree'" } };
  const solvers = [{ name: "sleeper", module: "./sleeper.mjs", params, forbid: ["x == 0.2"] }];
  const lab = project({ "sleeper.mjs": SLEEPER, "sweep.yaml": sleepingSweep({}, { solvers }) });
  expect(await lab.run("sweep.yaml")).toMatchObject({ planned: 3, ran: 3, failed: 0 });
  const rows = await lab.query("SELECT params->>'mode' AS mode, params->>'x' AS x FROM results ORDER BY 1, 2");
  expect(rows).toEqual([
    { mode: "flat", x: null },
    { mode: "tree", x: 0.1 },
    { mode: "tree", x: 0.3 },
  ]);
});

it("gives a built-in solver its default for an inactive parameter", async () => {
  const params = { lambda: [1.5, 2], population: { choices: [10, 20], when: "lambda < 2" } };
  const lab = project({ "sweep.yaml": { seeds: 1, instances: [cloud()], solvers: [{ solver: "mqhoa", params }] } });
  expect(await lab.run("sweep.yaml")).toMatchObject({ planned: 6, ran: 6, failed: 0 });
});

it("adopts a search that another version of its strategy began", async () => {
  const sweep = (trials) => tuning("tpe", { search: { strategy: "tpe", trials }, confirm: false });
  const lab = project({ "sweep.yaml": sweep(20) });
  await lab.run("sweep.yaml");
  const before = await lab.results();
  // No version would have asked in this order, so replaying the history could not work.
  new Database(lab.path("sweeplab.db"))
    .exec("UPDATE searches SET strategy_version = 0; UPDATE requests SET position = 21 - position WHERE entry = 0")
    .exec("DELETE FROM requests WHERE entry = 0 AND position > 16")
    .close();
  expect(await lab.run("sweep.yaml")).toMatchObject({ planned: before.length, failed: 0 });
  expect(await lab.query("SELECT adopted FROM searches WHERE entry = 0")).toEqual([{ adopted: 16 }]);
  expect(await lab.query("SELECT revision, done FROM sweeps")).toEqual([{ revision: 1, done: before.length }]);
});

describe("confirming a search that has nothing to confirm", () => {
  const summaryOf = async (body, entry) => {
    const solvers = [{ name: "mine", module: "./mine.mjs", params: { x: [1, 2, 3] }, ...entry }];
    const sweep = { problem: "custom", solvers, search: { strategy: "random", trials: 3 } };
    const user = project({ "mine.mjs": `export default ({ params }) => { ${body} }`, "s.yaml": sweep });
    const { stdout } = await user.sweeplab("run", "s.yaml");
    return { stdout: stdout.replace(/\s+/g, " "), stages: await user.query("SELECT DISTINCT stage FROM results") };
  };

  it("claims no fresh seeds for a deterministic solver", async () => {
    const { stdout } = await summaryOf("return params.x", { deterministic: true });
    expect([stdout.includes("mine(x=1) is best"), /fresh seeds/i.test(stdout)]).toEqual([true, false]);
  });

  it("says when the seeds made no difference", async () => {
    expect((await summaryOf("return params.x")).stdout).toContain("add deterministic: true");
  });

  it("reruns nothing when every trial failed", async () => {
    expect((await summaryOf("throw new Error('no')")).stages).toEqual([{ stage: "search" }]);
  });
});
