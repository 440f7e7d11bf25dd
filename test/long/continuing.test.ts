import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { project, until } from "../support/product.ts";
import { SLEEPER, sleepingSweep } from "../support/sweeps.ts";

const X = { min: 0, max: 1, type: "real" };

/** A folder in which `run` rewrites the sweep file and runs it. */
function searching(strategy) {
  const lab = project({ "sleeper.mjs": SLEEPER });
  const write = ({ trials, params = { x: X }, search, start, ...changes }) => {
    const solvers = [{ name: "sleeper", module: "./sleeper.mjs", params, start }];
    const settings = { seeds: undefined, confirm: false, solvers, search: { strategy, trials, ...search } };
    lab.write("sweep.yaml", sleepingSweep({}, { ...settings, ...changes }));
  };
  return {
    ...lab,
    write,
    run(settings, ...flags) {
      write(settings);
      return lab.run("sweep.yaml", ...flags);
    },
    searched: (sweep = "sleeping") =>
      lab.query(`SELECT position, trial, params->>'x' AS x, status FROM results
        WHERE sweep = '${sweep}' AND stage = 'search' AND solver = 'sleeper' ORDER BY position`),
  };
}

describe.each(["random", "tpe", "race"])("%s", (strategy) => {
  it("runs exactly the difference when trials is raised, and keeps all that was earlier", async () => {
    const { run, searched, sweeplab, write } = searching(strategy);
    await run({ trials: 200 });
    const before = await searched();
    write({ trials: 220 });
    expect(JSON.parse((await sweeplab("run", "sweep.yaml", "--dry-run", "--json")).stdout)).toMatchObject({
      planned: 220,
      stored: 200,
    });
    expect(await run({ trials: 220 })).toMatchObject({ planned: 220, ran: 20, reused: 200 });
    const after = await searched();
    expect([after.length, after.slice(0, 200)]).toEqual([220, before]);
    expect(await run({ trials: 100 })).toMatchObject({ planned: 220, ran: 0 });
  });

  it("keeps what still fits when a range changes, and finds the rest again later", async () => {
    const { run, searched } = searching(strategy);
    await run({ trials: 60 });
    const wide = await searched();
    const fitting = wide.filter(({ x }) => x >= 0.5).map(({ trial }) => trial);
    expect(await run({ trials: 60, params: { x: { ...X, min: 0.5 } } })).toMatchObject({ reused: fitting.length });
    const narrow = await searched();
    expect(narrow.slice(0, fitting.length).map(({ trial }) => trial)).toEqual(fitting);
    expect([narrow.length, narrow.filter(({ x }) => x < 0.5)]).toEqual([60, []]);
    expect(await run({ trials: 60 })).toMatchObject({ ran: 0, reused: 120 - fitting.length });
  });
});

it("runs nothing for a search when only something beside it changes", async () => {
  const { run } = searching("race");
  const confirm = { finalists: 2, seeds: 2 };
  await run({ trials: 80, confirm });
  expect(await run({ trials: 80, confirm, search: { parallel: "auto" } })).toMatchObject({ ran: 0 });
  expect(await run({ trials: 80, confirm: { ...confirm, seeds: 3 } })).toMatchObject({ ran: 2 });
});

it("starts another search for another seed, or for instances that no trial is left for", async () => {
  const { run, query } = searching("tpe");
  await run({ trials: 20 });
  expect((await run({ trials: 20, search: { seed: 2 } })).ran).toBeGreaterThan(15);
  await run({ trials: 20, instances: ["default", "other"] });
  expect(await query("SELECT count(*) AS n FROM results GROUP BY instance")).toEqual([{ n: 10 }, { n: 10 }]);
});

it("runs the starting configurations first, also those added later", async () => {
  const { run, searched } = searching("tpe");
  await run({ trials: 10, start: [{ x: 0.25 }] });
  await run({ trials: 12, start: [{ x: 0.25 }, { x: 0.125 }] });
  const rows = await searched();
  expect([rows[0].x, rows[10].x]).toEqual([0.25, 0.125]);
});

it("takes hints from another sweep, and shows none as its own", async () => {
  const { query, run, sweeplab, write } = searching("tpe");
  await run({ name: "earlier", trials: 100 });
  const hinted = { trials: 8, search: { from: ["earlier"], seed: 5, parallel: 1 } };
  expect(await run(hinted)).toMatchObject({ planned: 8 });
  await run({ ...hinted, name: "alone", search: { seed: 5, parallel: 1 } });
  const bestOf = (sweep, position) =>
    `(SELECT min(value) FROM results WHERE sweep = '${sweep}' AND position <= ${position})`;
  const sql = `SELECT ${bestOf("sleeping", 3)} AS hinted, ${bestOf("alone", 3)} AS alone, ${bestOf("earlier", 100)} AS known`;
  const [best] = await query(sql);
  expect(best.hinted).toBeLessThanOrEqual(best.known);
  expect(best.alone).toBeGreaterThan(best.known);

  await sweeplab("remove", "earlier", "--yes");
  expect(await run(hinted)).toMatchObject({ planned: 8, ran: 0 });
  write({ ...hinted, trials: 9 });
  const refused = await sweeplab("run", "sweep.yaml");
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringMatching(/search.from: .* no sweep "earlier"/)]);
});

describe.each(["race", "tpe"])("a long %s search", (strategy) => {
  const long = { trials: 5000, params: { x: X, ms: 20 }, confirm: { finalists: 2, seeds: 2 } };
  const confirmed = ({ query }) => query("SELECT count(*) AS n FROM results WHERE stage = 'confirm'");

  it("has its present finalists confirmed when interrupted, and others once it has gone on", async () => {
    const lab = searching(strategy);
    lab.write(long);
    const running = lab.sweeplab("run", "sweep.yaml", "--cores", 1);
    await until(async () => (await lab.status()).done >= 20);
    running.kill("SIGINT");
    await running;
    const before = await lab.searched();
    const { exitCode, stderr } = await lab.sweeplab("confirm", "sleeping");
    expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/ran 4, .* left for a later run/)]);
    expect([await lab.searched(), await confirmed(lab)]).toEqual([before, [{ n: 4 }]]);

    const resumed = lab.sweeplab("run", "sweep.yaml", "--cores", 1);
    await until(async () => (await lab.searched()).length > before.length);
    expect(await confirmed(lab)).toEqual([{ n: 0 }]);
    expect(await lab.searched()).toEqual(expect.arrayContaining(before));
    resumed.kill("SIGKILL");
  });

  it("ends in time to confirm with --max-time", async () => {
    const lab = searching(strategy);
    lab.write(long);
    const { exitCode, stdout, stderr } = await lab.sweeplab("run", "sweep.yaml", "--cores", 1, "--max-time", 20);
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining("left for a later run")]);
    expect(stdout).toContain("params:");
    const { state, postponed } = await lab.status();
    expect([state, postponed > 3000]).toEqual(["paused", true]);

    const exported = async () => (await lab.sweeplab("export", "sleeping@1")).stdout;
    const [rows, before] = [await exported(), await lab.searched()];
    const resumed = lab.sweeplab("run", "sweep.yaml", "--cores", 1);
    await until(async () => (await lab.searched()).length > before.length + 10);
    resumed.kill("SIGINT");
    await resumed;
    expect(await exported()).toBe(rows);
  });
});

describe("timeouts belong to the sweep that asks", () => {
  const TWO_SPEEDS = `import { setTimeout } from "node:timers/promises";
    export default ({ params: { kind } }) => (kind === "slow" ? setTimeout(2500, 1) : 2);`;
  const sweep = (name, timeout) => ({
    ...sleepingSweep({ kind: ["fast", "slow"] }),
    name,
    timeout,
  });
  const outcome = ({ query }, name) =>
    query(`SELECT trial, params->>'kind' AS kind, status, value FROM results WHERE sweep = '${name}' ORDER BY 2`);

  it("so a more patient copy changes nothing in a finished one", async () => {
    const lab = project({ "sleeper.mjs": TWO_SPEEDS, "a.yaml": sweep("strict", 2), "b.yaml": sweep("patient", 60) });
    await lab.run("a.yaml");
    const before = await outcome(lab, "strict");
    expect(await lab.run("b.yaml")).toMatchObject({ ran: 1, failed: 0 });
    expect(before.map(({ status }) => status)).toEqual(["ok", "timeout"]);
    expect(await outcome(lab, "strict")).toEqual(before);
    expect(await lab.run("a.yaml")).toMatchObject({ ran: 0, failed: 1 });
  });

  it("so adding one applies to stored trials", async () => {
    const lab = project({ "sleeper.mjs": TWO_SPEEDS, "a.yaml": sweep("s") });
    await lab.run("a.yaml");
    lab.write("a.yaml", sweep("s", 2));
    expect(await lab.run("a.yaml")).toMatchObject({ ran: 0, failed: 1 });
    expect(await outcome(lab, "s")).toMatchObject([{ value: 2 }, { status: "timeout", value: null }]);
  });
});

it.each(["random", "auto"])(
  "%s keeps an earlier winner and its files, though new trials look better",
  async (strategy) => {
    // The search's one seed favours a high x. On every fresh seed, 0.5 is the best.
    const misleading = `import { writeFileSync } from "node:fs";
    export default ({ params: { x }, seed, folder }) => {
      writeFileSync(folder + "/model", String(x));
      return seed > 1e9 ? Math.abs(x - 0.5) + (seed % 10) : -x;
    };`;
    const solvers = [{ name: "m", module: "./m.mjs", params: { x: X }, start: [{ x: 0.5 }], keep: "model" }];
    const sweep = {
      seeds: 1,
      solvers,
      confirm: { finalists: 3, seeds: 2 },
      search: { strategy, trials: 3, parallel: 1 },
    };
    const lab = project({ "m.mjs": misleading, "s.yaml": sleepingSweep({}, sweep) });
    await lab.run("s.yaml");
    for (const trials of [30, 40]) {
      await lab.sweeplab("extend", "sleeping", "--trials", trials);
      const finalists = await lab.query("SELECT params->>'x' AS x FROM ranking WHERE stage = 'confirm' ORDER BY rank");
      expect([finalists.length, finalists[0]]).toEqual([4, { x: 0.5 }]);
    }
    const { stdout } = await lab.sweeplab("artifacts", "sleeping", "--out", "best");
    expect(stdout).toMatch(/model is from trial \d+, with seed 1 and the value -0.5, the best of 3 seeds/);
    expect(readFileSync(lab.path("best/1/other-seeds/1000000002/model"), "utf8")).toBe("0.5");
  },
);
