import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { estimateSweep } from "../../dist/index.js";
import { workbench } from "../support/merging.ts";
import { until } from "../support/product.ts";
import { cloud, gridSweep, SLEEPER, sleepingSweep, smallSweep } from "../support/sweeps.ts";

const confirm = { finalists: 2, seeds: 2 };
const budget = { evaluations: 100 };
const SWEEPS = {
  grid: smallSweep({ confirm, budget: { evaluations: [50, 100] } }),
  "grid whose configurations all tie": sleepingSweep({ ms: [5, 0, 3, 1, 4, 2, 6] }, { seeds: 2, confirm }),
  random: {
    name: "random",
    seeds: 2,
    budget,
    confirm,
    instances: [cloud()],
    search: { strategy: "random", trials: 43 },
    solvers: [{ solver: "mqhoa", params: "tune" }, { solver: "min-min" }],
  },
};

const refusal = (text) => ({ exitCode: 2, stderr: expect.stringContaining(text) });
const TRIALS = "(SELECT DISTINCT configuration, instance, seed FROM results WHERE stage = 'search')";

describe.each(Object.keys(SWEEPS))("shards of a %s", (kind) => {
  it("are disjoint, cover it, and end in the rows of an unsharded run", async () => {
    const lab = workbench({ "s.yaml": SWEEPS[kind], "sleeper.mjs": SLEEPER });
    await lab.run("s.yaml", "whole.db");
    const files = ["1.db", "2.db", "3.db"];
    const sizes = [];
    for (const [at, db] of files.entries()) {
      const shard = `${at + 1}/3`;
      const { planned } = await lab.run("s.yaml", db, { shard });
      expect(await estimateSweep(lab.path("s.yaml"), { db: lab.path(db), shard })).toMatchObject({
        planned,
        stored: planned,
      });
      expect(lab.read(db, "SELECT DISTINCT stage FROM results")).toEqual([{ stage: "search" }]);
      sizes.push(planned);
    }
    expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
    expect(files.flatMap((db) => lab.rows(db, TRIALS)).sort()).toEqual(lab.rows("whole.db", TRIALS));

    // One shard is lost, and the run makes up for it.
    await lab.merge(files, "all.db");
    await lab.merge(files.slice(1), "most.db");
    const { ran } = await lab.run("s.yaml", "all.db");
    expect((await lab.run("s.yaml", "most.db")).ran).toBeGreaterThanOrEqual(ran + sizes[0]);
    expect(lab.read("all.db", "SELECT count(*) AS n FROM attempts")).toEqual(
      lab.read("whole.db", "SELECT count(*) AS n FROM attempts"),
    );
    for (const db of ["all.db", "most.db"]) expect(lab.views(db)).toEqual(lab.views("whole.db"));
  });

  it("run one after another into one database", async () => {
    const lab = workbench({ "s.yaml": SWEEPS[kind], "sleeper.mjs": SLEEPER });
    await lab.run("s.yaml", "whole.db");
    for (const shard of ["2/2", "1/2"])
      expect(await lab.run("s.yaml", "one.db", { shard })).toMatchObject({ reused: 0 });
    expect(await lab.run("s.yaml", "one.db", { shard: "2/5" })).toMatchObject({ ran: 0 });
    await lab.run("s.yaml", "one.db");
    expect(lab.views("one.db")).toEqual(lab.views("whole.db"));
  });
});

it("gives each shard its part of the dear trials, and a configuration that two entries have to one shard", async () => {
  const entry = (name, lambda) => ({ name, solver: "mqhoa", params: { lambda, population: [5, 10, 15, 20] } });
  const solvers = [entry("a", [1.1, 1.5]), entry("b", [1.5, 2])];
  const lab = workbench({ "s.yaml": { seeds: 1, budget, instances: [cloud({ tasks: [5, 10, 15, 20] })], solvers } });
  const files = ["1.db", "2.db", "3.db", "4.db"];
  for (const [at, db] of files.entries()) {
    await lab.run("s.yaml", db, { shard: `${at + 1}/4` });
    const sql = `SELECT count(*) AS trials, sum(tasks = 20) AS large, sum(params ->> 'population' = 20) AS wide
      FROM (SELECT DISTINCT params, tasks FROM results)`;
    expect(lab.read(db, sql)).toEqual([{ trials: 12, large: 3, wide: 3 }]);
  }
  expect(new Set(files.flatMap((db) => lab.rows(db, TRIALS))).size).toBe(48);
});

it("stores only the configurations that it runs", async () => {
  const x = { min: 0, max: 1, points: 30_000 };
  const lab = workbench({ "s.yaml": sleepingSweep({ x }), "sleeper.mjs": SLEEPER });
  expect(await lab.run("s.yaml", "1.db", { shard: "7/3000" })).toMatchObject({ planned: 10, ran: 10 });
  expect(lab.read("1.db", "SELECT count(*) AS n FROM configurations")).toEqual([{ n: 10 }]);
  expect(lab.read("1.db", "SELECT planned, done FROM sweeps")).toEqual([{ planned: 30_000, done: 10 }]);
});

it("speaks of its own share, turns a second job away with the fix, and resumes after a kill", async () => {
  const lab = workbench({ "sleeper.mjs": SLEEPER });
  const solvers = [
    { name: "quick", module: "./sleeper.mjs", params: { x: [1, 2, 3, 4] } },
    { name: "held", module: "./sleeper.mjs", params: { gate: lab.path("gate") } },
  ];
  lab.write("s.yaml", { ...sleepingSweep({}), seeds: 2, confirm, solvers });
  const first = lab.start(["run", "s.yaml", "--shard", "1/2", "--cores", 2]);
  await until(async () => (await lab.status()).done === 4);
  expect(await lab.sweeplab("run", "s.yaml", "--shard", "2/2")).toMatchObject(refusal("add --db shard-2.db"));
  expect(await lab.sweeplab("merge", "sweeplab.db", "--db", "all.db")).toMatchObject(refusal("still running"));
  first.kill("SIGKILL");
  await first;

  // The killed run's log is merged, and stays as it is.
  const before = lab.hashes("sweeplab.db");
  expect(before.join()).toContain("-wal");
  expect(await lab.merge(["sweeplab.db"], "all.db")).toMatchObject({ added: 4 });
  expect(lab.hashes("sweeplab.db")).toEqual(before);

  expect((await lab.sweeplab("status")).stdout).toMatch(
    /interrupted, 4\/5 trials of shard 1\/2.*\n.*--shard 1\/2 again/,
  );

  lab.write("gate", "");
  const { exitCode, stdout, stderr } = await lab.sweeplab("run", "s.yaml", "--shard", "1/2");
  expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: "" });
  expect(stderr).toMatch(/shard 1\/2: 5 trials \(ran 1, reused 4\).*\n.*sweeplab merge/);
  expect(await lab.merge(["sweeplab.db"], "all.db")).toMatchObject({
    added: 1,
    present: 4,
    sweeps: [{ shard: "1/2", state: "finished" }],
  });
});

it("refuses what cannot be sharded, and makes no database", async () => {
  const search = (strategy, trials = 24) => ({ ...gridSweep("s"), search: { strategy, trials } });
  const lab = workbench({
    "s.yaml": gridSweep("s"),
    "tpe.yaml": search("tpe"),
    "few.yaml": search("random", 12),
    "more.yaml": search("random"),
  });
  for (const shard of ["0/4", "5/4", "two", "1/0", "1.5/4", "-1/4", "1/4/2", "", 3]) {
    await expect(lab.run("s.yaml", "s.db", { shard })).rejects.toThrow("--shard: received");
  }
  await expect(lab.run("tpe.yaml", "s.db", { shard: "1/2" })).rejects.toThrow("strategy tpe picks each trial");
  await expect(lab.run("s.yaml", "s.db", { shard: "1/2", fresh: true })).rejects.toThrow("give the shards new files");
  expect(await lab.sweeplab("run", "s.yaml", "--shard", "1/2", "--server", "localhost:1")).toMatchObject(
    refusal("either --shard or --server"),
  );
  expect(existsSync(lab.path("s.db"))).toBe(false);

  await lab.run("few.yaml", "s.db");
  await lab.run("more.yaml", "s.db");
  await expect(lab.run("more.yaml", "s.db", { shard: "1/2" })).rejects.toThrow("continues an earlier search");
});
