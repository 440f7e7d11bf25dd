import Database from "better-sqlite3";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { project } from "./support/product.ts";
import { isFinished, startService } from "./support/service.ts";
import { cloud } from "./support/sweeps.ts";

/**
 * Puts |x − best| + 1 of the tasks on a machine that is a hundred times slower. The best x is the number of tasks over
 * 10, plus one under the larger budget. It fails unless it is given a whole instance's budget.
 */
const PLANTED = `export default ({ params: { x }, instance: { tasks }, budget, random }) => {
  if (budget.per || ![2, 5].includes(budget.evaluations / tasks)) throw new Error(JSON.stringify(budget));
  const best = tasks / 10 + (budget.evaluations === 5 * tasks ? 1 : 0);
  const assignment = Array(tasks).fill(0).fill(1, 0, Math.abs(x - best) + 1);
  return { assignment, evaluations: budget.evaluations };
};`;

const sized = (tasks, count, more = {}) =>
  cloud({ tasks, count, mips: [1000, 10], length: { min: 1000, max: 1100 }, ...more });

const plantedSweep = (changes = {}) => ({
  seeds: 1,
  budget: { evaluations: [2, 5], per: "task" },
  // Neither size's instances are next to each other.
  instances: [sized([20, 50], 1), sized([20, 50], 1, { seed: 2, name: "more" })],
  test: [sized([20, 50], 7)],
  solvers: [{ name: "planted", module: "./planted.mjs", params: { x: { min: 1, max: 7, step: 1 } } }],
  confirm: { by: "tasks", finalists: 3, seeds: 1 },
  ...changes,
});

const planted = (changes) => project({ "s.yaml": plantedSweep(changes), "planted.mjs": PLANTED });

const FINALISTS = `SELECT budget->>'evaluations' AS budget, tasks, min(params->>'x') AS least, max(params->>'x') AS most,
  count(*) AS trials FROM results WHERE stage = 'confirm' GROUP BY 1, 2 ORDER BY 1, 2`;

it.each([["grid"], [{ strategy: "random", trials: 28 }], [{ strategy: "race", trials: 28 }]])(
  "confirms each size's and budget's own finalists, after %j",
  async (search) => {
    const { run, query, sweeplab } = planted({ search });
    const counts = { planned: 2 * (7 * 4 + 3 * 18), failed: 0 };
    expect(await run("s.yaml")).toMatchObject({ ...counts, ran: counts.planned });
    expect(await query(FINALISTS)).toEqual([
      { budget: 2, tasks: 20, least: 1, most: 3, trials: 27 },
      { budget: 2, tasks: 50, least: 4, most: 6, trials: 27 },
      { budget: 5, tasks: 20, least: 2, most: 4, trials: 27 },
      { budget: 5, tasks: 50, least: 5, most: 7, trials: 27 },
    ]);
    expect(await run("s.yaml", "--dry-run")).toMatchObject({ planned: counts.planned, stored: counts.planned });
    expect((await sweeplab("confirm", "s", "--json")).stdout).toContain('"ran":0');
  },
);

it("resumes a confirmation with each group's stored finalists", async () => {
  const user = planted();
  await user.run("s.yaml");
  const before = await user.results();
  const database = new Database(user.path("sweeplab.db"));
  const { changes } = database.prepare("DELETE FROM attempts WHERE seed > 1 AND id % 3 = 0").run();
  database.close();
  expect(changes).toBeGreaterThan(0);
  expect(await user.run("s.yaml")).toMatchObject({ ran: changes });
  expect(await user.results()).toEqual(before);
});

it("gives a size that is only held out the overall finalists", async () => {
  const { query, sweeplab } = planted({ instances: [sized(20, 2)], budget: { evaluations: 2, per: "task" } });
  expect((await sweeplab("run", "s.yaml")).stderr).toContain("tasks=50 has only held-out instances");
  expect((await query(FINALISTS))[1]).toEqual({ budget: 2, tasks: 50, least: 1, most: 3, trials: 21 });
});

it("spends exactly the budget per task, and replays it", async () => {
  const solvers = [{ solver: "mqhoa", params: { lambda: [1.1, 3], population: [3, 50] } }];
  const budget = { evaluations: 20, per: "task", restart: true };
  const { run, query, sweeplab } = project({ "s.yaml": { seeds: 1, budget, instances: [cloud()], solvers } });
  await run("s.yaml");
  expect(await query("SELECT DISTINCT tasks, evaluations FROM results ORDER BY 1")).toEqual([
    { tasks: 20, evaluations: 400 },
    { tasks: 40, evaluations: 800 },
  ]);
  const [{ trial }] = await query("SELECT trial FROM results ORDER BY gap DESC");
  expect(await sweeplab("replay", trial)).toMatchObject({ exitCode: 0 });
});

it.each([
  [{ budget: { evaluations: 2, per: "tasks" } }, 'received per: "tasks"; did you mean task?'],
  [{ confirm: { by: "task" } }, 'confirm.by: cannot group by "task"; did you mean tasks?'],
  [{ confirm: { by: ["tasks", "group"] } }, "no instance has a group"],
  [{ problem: "custom", instances: ["a"], test: [], confirm: false }, "instances have no size"],
])("refuses %j", async (changes, message) => {
  const { exitCode, stderr } = await planted(changes).sweeplab("run", "s.yaml");
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});

it("leads every format with each size's and budget's confirmed best, and the map with its panels", async () => {
  const params = { x: { min: 1, max: 7, step: 1 }, idle: [0, 1] };
  const solvers = [{ name: "planted", module: "./planted.mjs", params }];
  const { run, sweeplab } = planted({ solvers, test: [sized([20, 50], 9)] });
  await run("s.yaml");
  const report = async (...flags) => (await sweeplab("report", "s", ...flags)).stdout;
  const { groups, figures, answer, confirmed, unequalEffort } = JSON.parse(await report("--format", "json"));
  expect(
    groups.map(({ budget, group, best, basis, notToldApart }) => [
      budget.evaluations,
      group.tasks,
      best.params.x,
      basis,
      notToldApart,
    ]),
  ).toEqual(
    [
      [2, 20, 2],
      [2, 50, 5],
      [5, 20, 3],
      [5, 50, 6],
    ].map((row) => [...row, "held-out", [`planted(idle=1, x=${row[2]})`]]),
  );
  expect([confirmed, unequalEffort]).toEqual([[], null]);
  expect(answer.join()).not.toContain("sweeplab confirm");
  const marked = ({ x, cells }, key) => cells.filter((cell) => cell[key]).map((cell) => Number(x.labels[cell.x]));
  expect(figures[0].panels.map((panel) => [marked(panel, "best"), marked(panel, "isRival")])).toEqual(
    [2, 3, 5, 6].map((x) => [[x], [x]]),
  );
  for (const format of ["text", "html", "markdown", "latex"]) {
    const text = await report("--format", format);
    expect(text.slice(0, text.indexOf("Mean makespan")), format).toMatch(
      /\(rerun\).*Not told apart from it.*planted\(idle=1,.*x=2.*x=5.*x=3.*x=6/s,
    );
  }
});

it("names a group's own leader, unconfirmed, when the finalists were picked on all sizes", async () => {
  const { run, sweeplab } = planted({ budget: { evaluations: 2, per: "task" }, confirm: { finalists: 1, seeds: 1 } });
  await run("s.yaml");
  const { groups } = JSON.parse((await sweeplab("report", "s", "--by", "tasks", "--format", "json")).stdout);
  expect(groups.map(({ best, leaders, basis }) => [best.params.x, leaders[0].params.x, basis])).toEqual([
    [2, 2, "held-out"],
    [5, 5, "all"],
  ]);
});

it.each([[undefined], [false], [{ seeds: 1 }]])(
  "confirms each size's own finalists on request, as its sweep file would, after confirm: %j",
  async (confirm) => {
    const solvers = [{ name: "planted", module: "./planted.mjs", params: { x: [1, 2, 3, 4, 5, 6], idle: [0, 1] } }];
    const sweep = plantedSweep({ budget: { evaluations: 2, per: "task" }, solvers, test: [], confirm });
    const user = project({ "s.yaml": stringify(sweep), "planted.mjs": PLANTED });
    await user.run("s.yaml");
    const { get, post, when } = await startService(user, ["--allow-code"]);
    expect(await get("sweeps/s")).toMatchObject({ sizeBy: ["tasks"], actions: expect.arrayContaining(["confirm"]) });
    const refusal = await post("sweeps/s/confirm?by=task");
    expect([refusal.status, refusal.body.error]).toEqual([400, expect.stringContaining("did you mean tasks?")]);
    await Promise.all([1, 2].map(() => post("sweeps/s/confirm?by=tasks")));
    const after = await when("s", isFinished);
    expect([after.revision, after.actions.includes("confirm")]).toEqual([2, false]);
    const { groups } = await get("sweeps/s/report?format=json");
    expect(groups.map(({ group, best, basis }) => [group.tasks, best.params.x, basis])).toEqual([
      [20, 2, "fresh-seeds"],
      [50, 5, "fresh-seeds"],
    ]);
    user.write("s.yaml", (await get("sweeps/s/definition")).text);
    expect(await user.run("s.yaml")).toMatchObject({ ran: 0 });
    expect((await get("sweeps/s")).revision).toBe(2);
  },
);
