import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "./support/product.ts";
import { startService, TOKEN } from "./support/service.ts";

// On instance n, `quick` finds 100 after 10n evaluations and 2n ms. `late` needs 100n, and stays at 150 with seeds 3 and 4.
const PLANTED = `name: s
problem: custom
instances: [1, 2, 3, 4, 5]
solvers:
  - { name: quick, module: quick.mjs }
  - { name: late, command: [node, late.mjs, "{instance}", "{seed}"] }
  - { name: silent, module: silent.mjs }
seeds: 4
`;
const SOLVERS = {
  "quick.mjs": `export default async ({ instance: n }) => {
    await new Promise((resolve) => setTimeout(resolve, 15));
    const at = (evaluations, value) => ({ evaluations, seconds: evaluations / 5000, value });
    return { value: 100, evaluations: 1000, bestSoFar: [at(1, 200), at(5 * n, 105), at(10 * n, 100)] };
  };`,
  "late.mjs": `const [n, seed] = process.argv.slice(2).map(Number);
    const value = seed > 2 ? 150 : 100;
    console.log(JSON.stringify({ value, evaluations: 1000, bestSoFar: [[1, 200], [100 * n, value]] }));`,
  "silent.mjs": "export default () => ({ value: 100.5, evaluations: 800 });",
};

const exactly = (effort: number) => ({ least: expect.closeTo(effort, 9), most: expect.closeTo(effort, 9) });

async function targetOf(user, ...words: string[]) {
  const { stdout, stderr } = await user.sweeplab("report", ...words, "--format", "json");
  expect(stderr).toBe("");
  const { target, figures } = JSON.parse(stdout);
  return { ...target, figures, row: (name: string) => target.rows.find((row) => row.name === name) };
}

test("the effort to reach a target is what was planted, for modules and commands", async () => {
  const user = project({ "s.yaml": PLANTED, ...SOLVERS });
  await user.run("s.yaml");
  const { row, answer, figures, target } = await targetOf(user, "s", "--target", "1%");
  expect(target).toEqual({ kind: "best", share: 0.01 });
  expect(row("quick")).toMatchObject({
    reached: 20,
    evaluations: { lowerQuartile: exactly(20), median: exactly(30), byInstance: [10, 20, 30, 40, 50].map(exactly) },
    seconds: { median: exactly(0.006) },
  });
  expect(row("late")).toMatchObject({
    runs: 20,
    reached: 10,
    evaluations: { lowerQuartile: exactly(300), median: exactly(500), upperQuartile: null, expected: exactly(1300) },
    seconds: { median: { least: 0 } },
  });
  // Without a curve, `silent` may have been there from its first evaluation on.
  expect(row("silent").evaluations.median).toEqual({ least: 1, most: 800 });
  expect(answer[0]).toContain(
    "median of 30 evaluations (20 of 20 runs get there); the stored traces do not put it ahead of silent (at most 800); late (500) took more.",
  );
  const late = figures.find(({ id }) => id === "target-evaluations").lines.find(({ name }) => name === "late");
  expect(late.points.map(({ x, middle }) => `${x}:${middle}`).join(" ")).toBe(
    "1:0 100:10 200:20 300:30 400:40 500:50 1000:50",
  );

  expect((await targetOf(user, "s", "--target", "5%")).row("quick").evaluations.median).toEqual(exactly(15));
  expect((await targetOf(user, "s", "--target", "150")).row("late")).toMatchObject({ reached: 20 });
  expect((await targetOf(user, "s", "--target", "-3")).answer[0]).toContain("No run reaches it");
  expect(await user.query("SELECT count(*) AS n FROM results WHERE metrics LIKE '%bestSoFar%'")).toEqual([{ n: 0 }]);
  for (const [message, ...flags] of [
    ["such as 1%", "--target", "1,5%"],
    ["leave out the metric", "--target", "1%", "--metric", "seconds"],
  ]) {
    expect(await user.sweeplab("report", "s", ...flags)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
  }
});

test("a thinned curve gives a range that holds the truth, also when higher is better", async () => {
  const user = project({
    "s.yaml":
      "name: s\nproblem: custom\nobjective: { maximize: score }\nsolvers: [{ name: up, module: up.mjs }]\nseeds: 1",
    "up.mjs":
      "export default () => ({ score: 5000, bestSoFar: Array.from({ length: 5000 }, (_, at) => [at + 1, at + 1]) });",
  });
  await user.run("s.yaml");
  for (const [written, truth] of [
    ["777", 777],
    ["10%", 4500],
  ] as const) {
    const { least, most } = (await targetOf(user, "s", "--target", written)).row("up").evaluations.median;
    expect([least <= truth, truth <= most, least < most, most < 1.4 * least]).toEqual([true, true, true, true]);
  }
});

test("a curve that runs far past the budget fails its trial, even without a total", async () => {
  const user = project({
    "s.yaml": "problem: custom\nbudget: { evaluations: 100 }\nsolvers: [{ name: far, module: far.mjs }]\nseeds: 1",
    "far.mjs": "export default () => ({ value: 1, bestSoFar: [[10000, 1]] });",
  });
  expect(await user.run("s.yaml")).toMatchObject({ failed: 1 });
});

// Two equal tasks on two equal machines: the bound is 1, and the worst schedule takes 2.
const SCHEDULING = {
  "two.json": { tasks: [{ length: 1 }, { length: 1 }], machines: [{ mips: 1 }, { mips: 1 }] },
  "s.yaml": `name: s
instances: [{ file: two.json }]
solvers:
  - { name: scored, module: scored.mjs }
  - { name: own, command: [node, own.mjs, "{instance}"] }
  - { name: boastful, command: [node, boastful.mjs, "{instance}"] }
seeds: 2
`,
  "scored.mjs":
    "export default ({ evaluator }) => { for (let n = 1; n <= 90; n++) evaluator.score([0, Number(n === 40)]); };",
  "own.mjs": 'console.log(\'{"assignment": [0, 1], "evaluations": 90, "bestSoFar": [[1, 2], [70, 1]]}\');',
  "boastful.mjs": 'console.log(\'{"assignment": [0, 0], "evaluations": 90, "bestSoFar": [[1, 1]]}\');',
};

test("in scheduling the target is a gap, and the service gives the same report with its figures as PDF", async () => {
  const user = project(SCHEDULING);
  await user.run("s.yaml");
  const { row, target } = await targetOf(user, "s", "--target", "1%");
  expect(target.kind).toBe("bound");
  expect(["scored", "own", "boastful"].map((name) => row(name).evaluations.median)).toEqual([
    exactly(40),
    exactly(70),
    null,
  ]);
  expect(row("scored").seconds.median.least).toBe(row("scored").seconds.median.most);

  const service = await startService(user);
  const flags = ["report", "s", "--target", "1%"];
  await user.sweeplab(...flags, "--out", "r.tex", "--figures", "svg");
  const local = readFileSync(user.path("r.tex"), "utf8");
  for (const id of ["target-evaluations", "convergence-seconds"]) expect(local).toContain(`{r-figures/${id}.pdf}`);
  expect(readdirSync(user.path("r-figures"))).toEqual(
    readdirSync(user.path("svg")).map((name) => name.replace(/svg$/, "pdf")),
  );
  user.write("remote/.keep", "");
  await user.start([...flags, "--server", service.url, "--out", "remote/r.tex"], { env: { SWEEPLAB_TOKEN: TOKEN } });
  expect(readFileSync(user.path("remote/r.tex"), "utf8")).toBe(local);
  expect(existsSync(user.path("remote/r-figures/target-evaluations.pdf"))).toBe(true);
  expect(await service.get("sweeps/s/report?format=latex-zip&target=1%25")).toMatch(
    /^PK.*report-figures\/target-seconds\.pdf/s,
  );
  expect((await user.sweeplab(...flags, "--format", "latex")).stdout).not.toContain("includegraphics");
});

test("traces of format 2 give ranges of evaluations, and only the whole run's seconds", async () => {
  const user = project();
  copyFileSync(new URL("fixtures/format-2.db", import.meta.url), user.path("sweeplab.db"));
  const [{ sweep, solver }] = await user.query(
    "SELECT sweep, solver FROM results WHERE gap IS NOT NULL AND evaluations > 1",
  );
  const { rows } = await targetOf(user, sweep, "--target", "1000%");
  const { evaluations, seconds } = rows.find((row) => row.solver === solver);
  expect(evaluations.median).toEqual(exactly(1));
  expect(seconds.median.least).toBe(0);
});
