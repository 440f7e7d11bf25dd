import { expect, it } from "vitest";
import { project } from "./support/product.ts";

const entry = (name, params) => ({ name, module: "./solver.mjs", params });
const sweep = (changes) => ({ problem: "custom", seeds: 1, ...changes });

it("does not blame a trial for a timer that an earlier one left behind", async () => {
  const { run } = project({
    "solver.mjs": `export default async ({ params: { x } }) => {
      if (x === 1) globalThis.stray = () => { throw new Error("left behind"); };
      else await new Promise((resolve) => setTimeout(() => resolve(globalThis.stray?.())));
      return x;
    };`,
    "s.yaml": sweep({ solvers: [entry("mine", { x: [1, 2, 3] })] }),
  });
  expect(await run("s.yaml", "--cores", 1)).toMatchObject({ ran: 3, failed: 0 });
});

it("runs an entry's trial although it shares it with an entry that was stopped", async () => {
  const { run, query } = project({
    "solver.mjs": `export default ({ params: { x } }) => { if (x !== 99) throw new Error("no"); return x; };`,
    "s.yaml": sweep({ solvers: [entry("wide", { x: { min: 1, max: 100, step: 1 } }), entry("good", { x: 99 })] }),
  });
  await run("s.yaml", "--cores", 1);
  expect(await query("SELECT value FROM results WHERE solver = 'good'")).toEqual([{ value: 99 }]);
});

it("leaves a search as it was when another sweep has mended the failures that steered it", async () => {
  const solvers = [entry("mine", { x: { min: 0, max: 1, type: "real" } })];
  const search = { solvers, confirm: false, search: { strategy: "tpe", trials: 60, parallel: 2 } };
  const { start, query } = project({
    "solver.mjs": `export default ({ params: { x } }) => { if (x < 0.3 && process.env.BROKEN) throw new Error("no"); return x; };`,
    "a.yaml": sweep(search),
    "b.yaml": sweep(search),
  });
  await start(["run", "a.yaml"], { env: { BROKEN: "1" } });
  const rowsOf = (name) => query(`SELECT trial, status FROM results WHERE sweep = '${name}' ORDER BY position`);
  const before = await rowsOf("a");
  expect(before.map(({ status }) => status)).toContain("failed");
  await start(["run", "b.yaml", "--retry-failed", "--reuse"]);
  expect(new Set((await rowsOf("b")).map(({ status }) => status))).toEqual(new Set(["ok"]));
  expect((await start(["run", "a.yaml", "--reuse"])).stderr).toContain("ran 0");
  expect(await rowsOf("a")).toEqual(before);
});
