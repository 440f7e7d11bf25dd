import { expect, it } from "vitest";
import { project } from "./support/product.ts";
import { pruneAt } from "./support/pruning.ts";

/** `a` decides nine tenths of the variance, and so who is pruned. Among the rest it hardly varies. */
const LEARNER = `export default async ({ params: { a, b }, report, steps }) => {
  for (let step = 1; step <= steps; step++) await report({ score: -(1 + 3 * a + b) - 2 / step, size: step });
};`;

it("draws and exports curves, and counts pruned trials as neither missing nor failed", async () => {
  const params = { a: { min: 0.001, max: 0.999 }, b: { min: 0.001, max: 0.999 } };
  const user = project({
    "s.mjs": LEARNER,
    "s.yaml": {
      problem: "custom",
      objective: { maximize: "score" },
      solvers: [{ name: "net", module: "s.mjs", steps: 20, params }],
      search: { strategy: "random", trials: 270 },
      confirm: false,
    },
  });
  await user.run("s.yaml");
  pruneAt(user.path("sweeplab.db"), [2, 6]);
  expect(await user.status()).toMatchObject({ done: 270, pruned: 240, failed: 0 });

  const report = JSON.parse((await user.sweeplab("report", "s", "--format", "json")).stdout);
  expect(report).toMatchObject({
    provisional: false,
    failures: [],
    caveats: expect.arrayContaining([expect.stringContaining("pruned 240 of 270")]),
  });
  expect(report.ranking).toHaveLength(30);
  const [{ importance, progress }] = report.parameters;
  expect(importance.shares.find(({ source }) => source === "a").share).toBeCloseTo(0.9, 1);
  expect(progress).toMatchObject({ countsWork: true, trials: 30 + (180 * 2 + 60 * 6) / 20 });

  const { curves } = report.figures.find(({ id }) => id === "net-curves");
  const ends = (wanted) => curves.flatMap(({ kind, points }) => (kind === wanted ? points.at(-1) : []));
  expect(ends("best")).toEqual([{ step: 20, value: report.ranking[0].mean }]);
  expect([ends("full").length, ends("pruned").length]).toEqual([29, 90]);
  expect(new Set(ends("pruned").map(({ step }) => step))).toEqual(new Set([2, 6]));
  expect((await user.sweeplab("report", "s", "--format", "html")).stdout).toContain("ran to the end");

  const rows = JSON.parse((await user.sweeplab("export", "s", "--steps", "--format", "json")).stdout);
  expect(rows).toHaveLength(30 * 20 + 180 * 2 + 60 * 6);
  const { a, b } = rows[1];
  expect(rows[1]).toMatchObject({ step: 2, size: 2, value: -(1 + 3 * a + b) - 1 });
  expect((await user.sweeplab("export", "s", "--steps")).stdout.split("\n", 1)).toEqual([Object.keys(rows[0]).join()]);
});

it.each([
  ["a ratio", "(1 + 3 * a) * (1 + 20 / step)", (a) => (1 + 3 * a) * 3],
  ["a difference", "1 + 3 * a + 20 / step", (a) => 3 + 3 * a],
])("estimates where pruned trials would have ended, when curves fall by %s", async (_, formula, endOf) => {
  const user = project({
    "s.mjs": `export default async ({ params: { a }, report }) => {
      for (let step = 1; step <= 10; step++) await report(${formula});
    };`,
    "s.yaml": {
      problem: "custom",
      solvers: [{ name: "net", module: "s.mjs", steps: 10, params: { a: { min: 0.001, max: 0.999 } } }],
      search: { strategy: "random", trials: 30 },
      confirm: false,
    },
  });
  await user.run("s.yaml");
  pruneAt(user.path("sweeplab.db"), [2]);
  const { figures } = JSON.parse((await user.sweeplab("report", "s", "--format", "json")).stdout);
  const [{ points }] = figures.find(({ kind }) => kind === "slices").panels;
  expect(points).toHaveLength(30);
  for (const { x, y } of points) expect(y).toBeCloseTo(endOf(x), 6);
});
