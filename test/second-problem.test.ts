import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { bundlePrograms } from "../scripts/bundle-programs.ts";
import { project } from "./support/product.ts";

/** The one change that a new problem needs outside its own files. */
const listInCatalog = {
  name: "second-problem",
  setup: (bundler) =>
    bundler.onLoad({ filter: /library.src.catalog\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: `import { packing } from ${JSON.stringify(resolve("test/support/packing-problem.ts"))};
        ${readFileSync(path, "utf8").replace("problems: [scheduling, custom]", "problems: [scheduling, custom, packing]")}`,
    })),
};

it("gives a second problem's metrics and features to views, exports, reports and --by", async () => {
  // Inside the checkout, where the build finds the packages that it does not bundle.
  const build = mkdtempSync(resolve("dist/second-problem-"));
  onTestFinished(() => rmSync(build, { recursive: true }));
  await bundlePrograms(build, [listInCatalog]);
  const sweep = {
    problem: "packing",
    seeds: 2,
    instances: [12, 24].flatMap((items) => [3, 6].map((capacity) => ({ items, capacity }))),
    solvers: [{ name: "each", module: "./each.mjs", params: { count: [2, 6] } }],
  };
  const files = { "packing.yaml": sweep, "each.mjs": "export default ({ params }) => params.count;" };
  const { run, query, sweeplab } = project(files, `${build}/cli.js`);
  expect(await run("packing.yaml")).toMatchObject({ ran: 16, failed: 0 });

  const sql = `SELECT features->>'items' AS items, metrics->>'fill' AS fill, metrics->>'cost' AS own_cost, cost, tasks, gap
    FROM results WHERE instance = '12-into-6' AND params->>'count' = 2 AND seed = 1`;
  expect(await query(sql)).toEqual([{ items: 12, fill: 1 / 3, own_cost: 42, cost: null, tasks: null, gap: 2 }]);
  expect(await query("SELECT score FROM ranking ORDER BY rank")).toEqual([{ score: 0 }, { score: 1.25 }]);
  expect((await sweeplab("export", "packing")).stdout).toMatch(/^trial,.*,bins,metrics\.cost,fill,.*,items,capacity/);

  const report = async (...flags) =>
    JSON.parse((await sweeplab("report", "packing", "--format", "json", ...flags)).stdout);
  expect(await report()).toMatchObject({ score: "mean gap", metric: { name: "bins" } });
  const byFill = await report("--metric", "fill", "--by", "capacity");
  expect(byFill.metric).toEqual({ name: "fill", direction: "maximize" });
  expect(byFill.groups.map(({ group, leaders: [best] }) => [group, best.params, best.mean])).toEqual([
    [{ capacity: 3 }, { count: 6 }, 1],
    [{ capacity: 6 }, { count: 6 }, 1],
  ]);
  expect((await report("--metric", "cost")).ranking[0].mean).toBe((7 * (4 + 2 + 8 + 4)) / 4);
});
