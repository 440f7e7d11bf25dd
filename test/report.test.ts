import { readdirSync, readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { project } from "./support/product.ts";

const cloud = (count: number, tasks = [12, 24]) => [
  { generate: "cloud", tasks, mips: [1000, 2000, 3000], length: { min: 1000, max: 4000 }, count },
];

const SWEEP = {
  name: "s",
  seeds: 3,
  budget: { evaluations: 200 },
  instances: cloud(5),
  solvers: [
    { solver: "mqhoa", params: { lambda: [1.05, 1.2, 2], population: [4, 6, 8, 10] } },
    { solver: "fcfs" },
    { solver: "min-min" },
  ],
};

async function ran(changes = {}) {
  const folder = project({ "s.json": { ...SWEEP, ...changes } });
  const { stdout, stderr } = await folder.sweeplab("run", "s.json", "--cores", 1);
  const report = async (...flags: string[]) =>
    JSON.parse((await folder.sweeplab("report", "s", "--format", "json", ...flags)).stdout);
  const edit = (sql: string) => new Database(folder.path("sweeplab.db")).exec(sql).close();
  return { ...folder, stdout, stderr, report, edit };
}

const FAIL_SOME =
  "UPDATE attempts SET status = 'failed', value = NULL, error = '<b>boom</b>' WHERE configuration % 5 = 0 AND id % 7 = 0";

test.each(["makespan", "utilisation"])(
  "the ranking by %s is that of the view, also after failures",
  async (objective) => {
    const { report, query, edit } = await ran({ objective });
    edit(FAIL_SOME);
    const view = await query("SELECT solver, params, score, failed FROM ranking ORDER BY rank");
    const { ranking, failures } = await report();
    expect(ranking).toMatchObject(
      view.map((row) => ({
        ...row,
        params: JSON.parse(row.params),
        score: row.score === null ? null : expect.closeTo(row.score, 9),
      })),
    );
    expect(failures[0].error).toBe("<b>boom</b>");
  },
);

test("a winner picked from many is unconfirmed until confirm has run it on held-out instances", async () => {
  const { stdout, report, sweeplab, query } = await ran({ test: cloud(6) });
  expect(stdout.replace(/\s+/g, " ")).toContain("best observed of 14 configurations");
  expect(await report()).toMatchObject({
    basis: "shortlist",
    confirmed: [],
    comparison: { adjustment: "weighted-holm" },
  });

  await sweeplab("confirm", "s", "--cores", 1);
  const { basis, comparison, confirmed } = await report();
  expect([basis, comparison.instances, comparison.adjustment]).toEqual(["held-out", 12, "holm"]);
  expect(comparison.pairs.find(({ a, b }) => a === "min-min" && b === "fcfs")).toMatchObject({
    wins: 12,
    p: 2 / 4096,
    better: "min-min",
  });
  const [{ solver, params, optimistic, freshSeeds, heldOut }] = confirmed.filter((row) => row.solver === "mqhoa");
  const gaps =
    await query(`SELECT avg(gap) AS gap FROM results WHERE solver = '${solver}' AND params->>'lambda' = ${params.lambda}
    AND params->>'population' = ${params.population} GROUP BY stage, held_out ORDER BY stage DESC, held_out`);
  expect([optimistic, freshSeeds, heldOut]).toEqual(gaps.map(({ gap }) => expect.closeTo(gap, 9)));
});

test("every figure goes into one HTML file, and into SVG files", async () => {
  const { sweeplab, path } = await ran();
  await sweeplab("report", "s", "--pareto", "makespan,imbalance", "--out", "r.html", "--figures", "figures");
  const ids = [
    "mqhoa-population-by-lambda",
    "mqhoa-effects",
    "mqhoa-importance",
    "ranks",
    "distributions",
    "scaling-tasks",
    "quality-against-cost",
    "pareto",
    "convergence-evaluations",
    "convergence-iterations",
    "loads",
    "gantt",
  ];
  const html = readFileSync(path("r.html"), "utf8");
  expect(Array.from(html.matchAll(/id="figure-([\w-]+)"/g), ([, id]) => id)).toEqual(ids);
  expect(html).not.toMatch(/NaN|undefined|Infinity|<script|src=|href="[^#]/);
  expect(readdirSync(path("figures")).sort()).toEqual(ids.map((id) => `${id}.svg`).sort());

  await sweeplab("report", "s", "--out", "r.md");
  expect(readFileSync(path("r.md"), "utf8")).toContain("(<r-figures/gantt.svg>)");
});

test("--by and --metric regroup and rescore, and refuse unknown names", async () => {
  const { report, query, sweeplab } = await ran();
  const best = await query(
    `SELECT tasks, min(gap) AS gap FROM (SELECT tasks, avg(gap) AS gap FROM results GROUP BY tasks, configuration) GROUP BY tasks`,
  );
  expect((await report("--by", "tasks")).groups).toMatchObject(
    best.map(({ tasks, gap }) => ({ group: { tasks }, leaders: { 0: { score: expect.closeTo(gap, 9) } } })),
  );

  const [{ mean }] = await query("SELECT avg(utilisation) AS mean FROM results WHERE solver = 'fcfs'");
  const { metric, ranking } = await report("--metric", "utilisation");
  expect(metric.direction).toBe("maximize");
  expect(ranking.find(({ name }) => name === "fcfs").mean).toBeCloseTo(mean, 9);
  expect(await sweeplab("report", "s", "--metric", "makespun")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("did you mean makespan?"),
  });
  expect(await sweeplab("report", "s", "--by", "task")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("did you mean tasks?"),
  });
});

test("a half-finished sweep is provisional, and tested on what the contenders share", async () => {
  const { report, edit } = await ran({ solvers: [{ solver: "mqhoa" }, { solver: "pso" }] });
  edit("DELETE FROM attempts WHERE configuration = 1 AND (instance <= 2 OR seed = 3)");
  const { provisional, answer, comparison } = await report();
  expect([provisional, comparison.instances, comparison.seeds]).toEqual([true, 8, 2]);
  expect(answer[0]).toMatch(/^Provisional: /);

  edit("DELETE FROM attempts");
  expect((await report()).answer).toEqual(["No trial has finished yet."]);
});

test("budgets are compared one by one, and unlike CPUs are named", async () => {
  const { report, edit } = await ran({
    budget: { evaluations: [200, 30] },
    solvers: [{ solver: "mqhoa" }, { solver: "pso" }],
  });
  edit(`INSERT INTO workers SELECT 99, 'other', host, 'Other CPU', version, fingerprint FROM workers LIMIT 1;
    UPDATE attempts SET worker = 99 WHERE seed = 1`);
  const { budget, ranking, smallerBudgets, caveats } = await report();
  expect([budget, ranking.length]).toEqual([{ evaluations: 200 }, 2]);
  expect(smallerBudgets).toMatchObject([{ budget: { evaluations: 30 }, ranking: { length: 2 } }]);
  expect(caveats.join()).toMatch(/unlike CPUs.*Other CPU/);
});

test("a best value at a built-in solver's legal limit is no edge", async () => {
  const { report, edit } = await ran({ solvers: [{ solver: "random", params: { samples: [1, 2, 3] } }] });
  const edgesWith = async (value: string) => {
    edit(`UPDATE attempts SET value = (SELECT ${value} FROM configurations WHERE id = configuration)`);
    return (await report()).parameters[0].edges;
  };
  expect(await edgesWith("100 + (params->>'samples')")).toEqual([]);
  expect(await edgesWith("100 - (params->>'samples')")).toEqual([{ parameter: "samples", value: 3, side: "highest" }]);
});

test("planning warns of too few instances and seeds, and not otherwise", async () => {
  const solvers = [{ solver: "mqhoa" }, { solver: "pso" }];
  const { sweeplab } = project({
    "few.json": { ...SWEEP, solvers, instances: cloud(1, [12]) },
    "enough.json": { ...SWEEP, solvers },
  });
  expect((await sweeplab("run", "few.json", "--cores", 1)).stderr).toMatch(
    /1 instance cannot show.*at least 6.*\n.*3 seeds cannot show.*at least 4/,
  );
  expect((await sweeplab("run", "enough.json", "--cores", 1)).stderr).not.toContain("warning");
});
