import { readdirSync, readFileSync } from "node:fs";
import { Random } from "@sweeplab/core";
import { expect, it } from "vitest";
import { project } from "./support/product.ts";
import { customSweep } from "./support/sweeps.ts";

const OBJECTIVE = [{ maximize: "accuracy" }, { minimize: "size" }];

const ascending = (values) => values.toSorted((a, b) => a - b);
const steps = (max) => ({ min: 0, max, step: 1 });
const reportOf = async ({ sweeplab }, ...flags) =>
  JSON.parse((await sweeplab("report", "s", "--format", "json", ...flags)).stdout);

/** Its front is where waste is 0. The configuration x=2 with waste=1 is lucky on seed 1, and x=4 has no size. */
const PLANTED = `export default ({ params: { x, waste }, seed }) => ({
  accuracy: x + (x === 2 && waste === 1 && seed === 1 ? 0.5 : 0),
  size: x === 4 ? (waste ? undefined : NaN) : 10 * x + waste,
});`;

it("finds a planted front, shows that a lucky point does not hold, and names no winner", async () => {
  const solvers = [{ name: "net", module: "./net.mjs", params: { x: steps(4), waste: [0, 1] } }];
  const user = project({
    "s.yaml": customSweep(solvers, { objective: OBJECTIVE, seeds: 1, confirm: true }),
    "net.mjs": PLANTED,
  });
  const { stdout, stderr } = await user.sweeplab("run", "s.yaml");
  expect(stderr).toContain("size is nothing; expected a finite number");
  expect(stderr).toContain("size is NaN; expected a finite number");
  expect(stdout).toMatch(/net\(waste=1, x=2\) +2\.500 +21\.00 +2\.000 +21\.00 +no/);

  const rows = await user.query("SELECT * FROM front ORDER BY stage DESC, objectives->>'size'");
  expect(Object.keys(rows[0]).slice(0, 6)).toEqual([
    "sweep",
    "stage",
    "configuration",
    "solver",
    "params",
    "objectives",
  ]);
  const sizesIn = (stage) => rows.flatMap((row) => (row.stage === stage ? JSON.parse(row.objectives).size : []));
  expect([sizesIn("search"), sizesIn("confirm")]).toEqual([
    [0, 10, 20, 21, 30],
    [0, 10, 20, 30],
  ]);

  const { front, best, winner, figures } = await reportOf(user, "--reference", "-1,40");
  expect([best, winner, figures.map(({ id }) => id)]).toEqual([null, null, ["front"]]);
  expect(front.hypervolume).toBe(10 * 1 + 10 * 2 + 1 * 3 + 9 * 3.5 + 10 * 4);
  expect(front.rerunHypervolume).toEqual({ search: front.hypervolume, freshSeeds: 100 });
  expect(front.points.map(({ rerun }) => rerun.dominatedBy)).toEqual([null, "net(waste=0, x=2)", null, null, null]);
  expect((await reportOf(user, "--metric", "size")).best.params).toEqual({ x: 0, waste: 0 });
});

/** Equal but for rounding, and close but distinct. */
const VALUES = [0.1 + 0.2, 0.3, 0.3 + 1e-11, 0.7, 0.1 * 7, 2];

it.each([
  { count: 2, instances: 1, aggregate: undefined },
  { count: 4, instances: 2, aggregate: "geomean" },
])("the view, the report and the finalists agree, through ties and failures: %o", async (setting) => {
  const random = Random.of("front", setting.count);
  const names = ["a", "b.c", 'd"e', "seconds"].slice(0, setting.count);
  const draw = () =>
    random.below(30) ? Object.fromEntries(names.map((name) => [name, VALUES[random.below(6)]])) : null;
  const table = Array.from({ length: 80 }, () => Array.from({ length: setting.instances }, () => [draw(), draw()]));
  const sweep = customSweep([{ name: "lookup", module: "./lookup.mjs", params: { x: steps(table.length - 1) } }], {
    objective: names.map((name, index) => (index === 1 ? { maximize: name } : name)),
    aggregate: setting.aggregate,
    instances: [...table[0].keys()],
    seeds: 2,
    confirm: { finalists: 100, seeds: 1 },
  });
  const user = project({
    "s.yaml": sweep,
    "lookup.mjs": `const table = ${JSON.stringify(table)};
      export default ({ params, instance, seed }) => table[params.x][instance][seed % 2];`,
  });
  await user.run("s.yaml");
  const view = await user.query("SELECT stage, params->>'x' AS x, objectives FROM front");
  const inView = (stage) => ascending(view.flatMap((row) => (row.stage === stage ? row.x : [])));
  const { points } = (await reportOf(user)).front;
  const xsOf = (some) => ascending(some.map(({ params }) => params.x));
  expect(points.length).toBeGreaterThan(1);
  expect(xsOf(points)).toEqual(inView("search"));
  expect(xsOf(points.filter(({ rerun }) => rerun))).toEqual(inView("search"));
  expect(xsOf(points.filter(({ rerun }) => rerun.held))).toEqual(inView("confirm"));
  for (const { params, objectives } of points) {
    const stored = JSON.parse(view.find(({ stage, x }) => stage === "search" && x === params.x).objectives);
    for (const name of names) expect(objectives[name]).toBeCloseTo(stored[name], 13);
  }
});

it("confirms a spread of a large front, which then hints another search", async () => {
  const entry = (x) => [{ name: "net", module: "./net.mjs", params: { x } }];
  const user = project({
    "s.yaml": customSweep(entry(steps(100)), { objective: OBJECTIVE, seeds: 1, confirm: { finalists: 5, seeds: 1 } }),
    "next.yaml": customSweep(entry(steps(1000)), {
      objective: OBJECTIVE,
      search: { strategy: "tpe", trials: 20, from: "s" },
      confirm: false,
    }),
    "net.mjs": "export default ({ params: { x } }) => ({ accuracy: x, size: 1000 * x });",
  });
  await user.run("s.yaml");
  await user.run("next.yaml");
  const xsWhere = async (condition) =>
    (await user.query(`SELECT params->>'x' AS x FROM front WHERE ${condition} ORDER BY 1`)).map(({ x }) => x);
  expect(await xsWhere("stage = 'confirm'")).toEqual([0, 25, 50, 75, 100]);
  expect(await xsWhere("sweep = 'next'")).toEqual(expect.arrayContaining([0, 50, 100]));
});

it("searches for the front, continues, and keeps the front's files", async () => {
  const entry = { name: "net", module: "./net.mjs", params: { x: steps(5), waste: steps(20) }, keep: ["model"] };
  const sweep = (trials) =>
    customSweep([entry], { objective: OBJECTIVE, search: { trials, parallel: 2 }, confirm: false });
  const user = project({
    "s.yaml": sweep(15),
    "net.mjs": `import { writeFileSync } from "node:fs";
      export default ({ params: { x, waste }, folder }) => {
        writeFileSync(folder + "/model", x + " " + waste);
        return { accuracy: x, size: 10 * x + Math.abs(waste - 3) };
      };`,
  });
  await user.run("s.yaml");
  user.write("s.yaml", sweep(45));
  expect(await user.run("s.yaml")).toMatchObject({ reused: 15, ran: 30 });
  await user.sweeplab("artifacts", "s", "--out", "best");
  const models = readdirSync(user.path("best"))
    .filter(Number)
    .map((place) => readFileSync(user.path(`best/${place}/model`), "utf8"));
  expect(models.sort()).toEqual([0, 1, 2, 3, 4, 5].map((x) => `${x} 3`));
});

it("moves a built-in solver along each instance's front of makespan and cost", async () => {
  const user = project({
    "s.yaml": {
      objective: ["makespan", "cost"],
      seeds: 1,
      budget: { evaluations: 3000 },
      instances: [{ generate: "cloud", tasks: [30, 40], price: [2, 5, 9, 0.3, 1] }],
      solvers: [{ solver: "auto" }, { solver: "min-min" }],
      confirm: { by: "instance", finalists: 3, seeds: 1 },
    },
  });
  expect(await user.run("s.yaml")).toMatchObject({ planned: 2 * (11 + 1) + 2 * 3, failed: 0 });
  expect(await user.query("SELECT trial FROM results WHERE value <> makespan")).toEqual([]);
  const { groups } = (await reportOf(user)).front;
  expect(groups).toHaveLength(2);
  for (const { points } of groups) {
    const [quickest, cheapest] = [points[0].objectives, points.at(-1).objectives];
    expect(points.length).toBeGreaterThanOrEqual(6);
    expect(cheapest.cost).toBeLessThan(0.5 * quickest.cost);
    expect(quickest.makespan).toBeLessThan(0.2 * cheapest.makespan);
    expect(points.filter(({ rerun }) => rerun?.held)).toHaveLength(3);
  }
});
