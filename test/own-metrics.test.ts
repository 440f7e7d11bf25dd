import { afterAll, expect, test } from "vitest";
import { CLI, project } from "./support/product.ts";

/** Each has the name of something built in, or that name in another case. */
const NAMES = ["gap", "value", "seconds", "cost", "makespan", "position", "Budget", "Gap", "Tasks"];

const custom = (objective) => ({
  problem: "custom",
  objective,
  seeds: 2,
  solvers: [{ name: "own", module: "own.mjs", params: { x: [1, 2, 3] } }],
});

const user = project(
  {
    "own.mjs": `export default ({ params: { x } }) => ({ loss: x, ...Object.fromEntries(${JSON.stringify(NAMES)}.map((name) => [name, 12.5 * x])) });`,
    "plain.yaml": custom({ minimize: "loss" }),
    "weighted.yaml": custom({ weights: { loss: 1, seconds: -1 } }),
  },
  CLI,
  afterAll,
);
for (const name of ["plain", "weighted"]) await user.run(`${name}.yaml`);
await user.sweeplab("export", "plain", "--out", "plain.csv");

async function findings(...args) {
  const { stdout, stderr } = await user.sweeplab(...args, "--format", "json");
  expect(stdout, stderr).not.toBe("");
  return JSON.parse(stdout);
}

test.each([
  ["report plain --metric gap --maximize", 37.5],
  ["report plain --metric value --maximize", 37.5],
  ["report plain --metric metrics.seconds --maximize", 37.5],
  ["report plain --metric metrics.loss", 1],
  ["report weighted --metric seconds", 37.5],
  ["compare plain.csv --metric gap --maximize", 37.5],
  ["compare plain.csv --metric Gap --maximize", 37.5],
])("%s takes the solver's own", async (command, best) => {
  expect((await findings(...command.split(" "))).ranking[0].mean).toBe(best);
});

test("a name that both have is the built-in metric, and the report says how to get the other", async () => {
  const report = await findings("report", "plain", "--metric", "seconds");
  expect(report.ranking[0].mean).toBeLessThan(12.5);
  expect(report.caveats).toContainEqual(expect.stringContaining("write metrics.seconds"));
});

test("compare takes no metric in an export for a budget, a size or a search's position", async () => {
  const [exported, stored] = [await findings("compare", "plain.csv"), await findings("report", "plain")];
  expect(exported.ranking.map(({ name, mean }) => [name, mean])).toEqual(
    stored.ranking.map(({ name, mean }) => [name, mean]),
  );
  expect(exported.answer[0]).toBe(stored.answer[0]);
});
