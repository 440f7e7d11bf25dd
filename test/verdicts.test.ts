import { readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { expect, it } from "vitest";
import { project } from "./support/product.ts";
import { customSweep } from "./support/sweeps.ts";

const range = (count) => Array.from({ length: count }, (_, index) => index);

const findings = async ({ sweeplab }, ...args) => JSON.parse((await sweeplab(...args, "--format", "json")).stdout);

/** x = 0 is safe. The others are better on nine instances in ten, and far worse in all. */
const RISKS =
  "export default ({ params: { x }, instance }) => (x === 0 ? 5 : instance % 10 === 9 ? 200 + x : 1 + x / 10);";

it("follows `aggregate` in the view, the finalists, reports and exports, and reruns no search trial for it", async () => {
  const sweep = (rest) =>
    customSweep([{ name: "a", module: "./a.mjs", params: { x: [0, 1, 2] } }], { instances: range(100), ...rest });
  const lab = project({ "a.mjs": RISKS, "s.yaml": sweep() });
  expect((await lab.sweeplab("run", "s.yaml")).stdout).toContain("Mean and rank disagree");
  expect(await findings(lab, "report", "s", "--aggregate", "mean")).toMatchObject({ winner: "a(x=0)" });

  for (const [aggregate, x] of [
    ["geomean", 1],
    ["mean", 0],
  ]) {
    lab.write("s.yaml", sweep({ aggregate }));
    expect(await lab.run("s.yaml")).toMatchObject({ ran: 0 });
    const view = await lab.query("SELECT params->>'x' AS x, score FROM ranking ORDER BY rank");
    const { ranking, winner } = await findings(lab, "report", "s");
    expect(view).toEqual(ranking.map(({ params, score }) => ({ x: params.x, score: expect.closeTo(score, 9) })));
    expect(winner).toBe(`a(x=${x})`);
  }
  await lab.sweeplab("export", "s", "--out", "s.csv");
  expect(await findings(lab, "compare", "s.csv")).toMatchObject({ score: "mean", winner: "a(x=0)" });

  lab.write("s.yaml", sweep({ aggregate: "mean", confirm: { finalists: 1, seeds: 1 } }));
  await lab.run("s.yaml");
  expect(await lab.query("SELECT params->>'x' AS x FROM ranking WHERE stage = 'confirm'")).toEqual([{ x: 0 }]);
});

it("recommends a configuration that lasted, after a race without confirmation", async () => {
  const lab = project({
    "a.mjs": "export default ({ params: { x }, seed }) => 10 + Math.abs(x - 0.3) + Math.sin(1e6 * x * (1 + seed));",
    "s.yaml": customSweep([{ name: "a", module: "./a.mjs", params: { x: { min: 0, max: 1 } } }], {
      seeds: undefined,
      search: { strategy: "race", trials: 200 },
      confirm: false,
    }),
  });
  await lab.run("s.yaml");
  const { ranking, best } = await findings(lab, "report", "s");
  expect(ranking[0].trials).toBeGreaterThan(0.6 * Math.max(...ranking.map(({ trials }) => trials)));
  expect(ranking[0].mean).toBeGreaterThan(Math.min(...ranking.map(({ mean }) => mean)));
  const view = await lab.query("SELECT params->>'x' AS x FROM ranking ORDER BY rank");
  expect(view.map(({ x }) => x)).toEqual(ranking.map(({ params }) => params.x));
  expect(best.params.x).toBe(view[0].x);
});

it("fails a solver that reports far more than its budget", async () => {
  const lab = project({
    "a.mjs":
      "export default ({ params: { times }, budget }) => ({ value: 1 / times, evaluations: times * budget.evaluations });",
    "s.yaml": customSweep([{ name: "a", module: "./a.mjs", params: { times: [1, 100] } }], {
      budget: { evaluations: 50 },
    }),
  });
  await lab.run("s.yaml");
  expect(await lab.query("SELECT status, error FROM results ORDER BY params->>'times'")).toEqual([
    { status: "ok", error: null },
    { status: "failed", error: expect.stringContaining("reported 5000 evaluations, but its budget is 50") },
  ]);
  expect((await findings(lab, "report", "s")).best.params).toEqual({ times: 1 });
});

it("fails such a trial in a database of format 2 too", async () => {
  const lab = project({ "sweeplab.db": readFileSync(new URL("./fixtures/format-2-searches.db", import.meta.url)) });
  const old = new Database(lab.path("sweeplab.db"));
  const report = old.prepare(`UPDATE attempts SET reported = '{}', value = 1.25,
    evaluations = ? * (SELECT budget ->> 'evaluations' FROM configurations WHERE id = configuration) WHERE id = ?`);
  report.run(1, 1);
  report.run(100, 2);
  old.close();
  expect(await lab.query("SELECT DISTINCT status, value, error FROM history WHERE trial <= 2 ORDER BY trial")).toEqual([
    { status: "ok", value: 1.25, error: null },
    { status: "failed", value: null, error: expect.stringMatching(/its budget is \d+\nits value of 1.25 /) },
  ]);
});

it("asks which way a solver's own metric goes", async () => {
  const lab = project({
    "a.mjs": "export default ({ params: { x } }) => ({ value: x, acc: x / 10 });",
    "s.yaml": customSweep([{ name: "a", module: "./a.mjs", params: { x: [1, 9] } }]),
  });
  await lab.run("s.yaml");
  await lab.sweeplab("export", "s", "--out", "s.csv");
  for (const command of [
    ["report", "s"],
    ["compare", "s.csv"],
  ]) {
    const asked = [...command, "--metric", "acc"];
    expect(await lab.sweeplab(...asked)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("add --maximize or --minimize"),
    });
    expect((await findings(lab, ...asked, "--maximize")).best.params).toEqual({ x: 9 });
    expect((await findings(lab, ...asked, "--minimize")).best.params).toEqual({ x: 1 });
  }
  expect((await lab.sweeplab("report", "s", "--pareto", "value,acc", "--format", "json")).stderr).toContain(
    "max: before acc",
  );
  expect((await lab.sweeplab("report", "s", "--pareto", "value,min:acc", "--format", "json")).exitCode).toBe(0);
});

it("searches by the mean, and keeps a search's trials when a geometric mean turns out not to exist", async () => {
  const sweep = (aggregate) =>
    customSweep([{ name: "a", module: "./a.mjs", params: { kind: ["risky", "safe"], x: { min: 0, max: 1 } } }], {
      instances: range(10),
      search: { strategy: "race", trials: 200 },
      confirm: { seeds: 1 },
      aggregate,
    });
  const lab = project({
    "a.mjs": `export default ({ params: { kind, x }, instance }) => (kind === "safe" ? 5 : instance === 9 ? 200 : -1) + x / 2;`,
    "s.yaml": sweep("geomean"),
  });
  expect(await lab.sweeplab("run", "s.yaml")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("needs values above zero"),
  });
  lab.write("s.yaml", sweep("mean"));
  expect((await lab.run("s.yaml")).reused).toBeGreaterThan(0);
  expect((await findings(lab, "report", "s")).best.params.kind).toBe("safe");
});
