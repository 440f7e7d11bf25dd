import { afterAll, expect, test } from "vitest";
import { CLI, project } from "./support/product.ts";
import { startService } from "./support/service.ts";
import { ODD_NAME, TRIAL_SWEEPS } from "./support/trial-sweeps.ts";

const sized = (name, solvers, changes = {}) => ({
  name,
  seeds: 2,
  budget: [{ evaluations: 20 }, { evaluations: 40 }],
  instances: [{ generate: "cloud", tasks: [5, 8], mips: [1000, 2000], length: { min: 1000, max: 4000 } }],
  solvers,
  ...changes,
});

const user = project(
  {
    ...TRIAL_SWEEPS,
    "written.yaml": `{ problem: custom, seeds: 1, solvers: [{ name: s, command: [sh, -c, "echo 1", "{x}"], params: { x: [3.1, 3.10, 2.0, "2.0", true, 1] } }] }`,
    "sized.yaml": sized("sized", [{ solver: "ga" }, { solver: "pso" }]),
    "strict.yaml": sized("strict", [{ solver: "ga", name: "hasty" }], { timeout: 1e-7 }),
  },
  CLI,
  afterAll,
);
for (const name of ["grid", "twin", "written", "sized", "strict"]) await user.run(`${name}.yaml`);
const { get, call } = await startService(user);

const queryOf = (where, rest = {}) =>
  new URLSearchParams({ where: typeof where === "string" ? where : JSON.stringify(where), ...rest });
const page = (where, rest = {}, sweep = "grid") => get(`sweeps/${sweep}/results?${queryOf(where, rest)}`);
const odd = `params.${ODD_NAME}`;

test.each([
  [{}, 54],
  [{ "params.rate": { min: 0.2 } }, 36],
  [{ "params.rate": { min: 0.1, max: 0.1 }, "params.optimizer": "sgd" }, 12],
  [{ "params.momentum": { absent: true } }, 18],
  [{ "params.momentum": { absent: false } }, 36],
  [{ "params.momentum": { in: [0.5], absent: true } }, 36],
  [{ "params.momentum": 0.9 }, 18],
  ['{"params.momentum": 0.90}', 18],
  [{ "params.optimizer": { min: 0 } }, 0],
  [{ [odd]: null }, 18],
  [{ [odd]: { in: ["null", [64, 64]] } }, 36],
  [{ [odd]: { absent: true } }, 0],
  [{ [odd]: "x' OR 1=1 --" }, 0],
  [{ "params.status": "mine", status: "failed" }, 6],
  [{ "metrics.gap": 12.5, seed: 1 }, 24],
  [{ "metrics.seed": { max: -2 } }, 24],
  [{ [`metrics.${ODD_NAME}`]: 1234567.891 }, 24],
  [{ "metrics.note": "adam!" }, 12],
  [{ value: { min: 11, max: 11.5 } }, 6],
  [{ value: { absent: true } }, 6],
  [{ error: { contains: "OF MEM" } }, 6],
  [{ error: { contains: "%" } }, 0],
  [{ steps: { min: 3 }, stage: "search", solver: "net" }, 48],
  [{ trial: { in: [1, 2, 999] } }, 2],
])("%j selects %i trials, in every page's total and in the download", async (where, count) => {
  const pages = [await page(where, { limit: 1 }), await page(where, { limit: 1, sort: "value" }), await page(where)];
  expect(pages.map(({ total }) => total)).toEqual([count, count, count]);
  expect((await page(where, { offset: 500 })).total).toBe(count);
  const exported = await get(`sweeps/grid/export?${queryOf(where, { format: "json" })}`);
  expect(exported.map(({ trial }) => trial)).toEqual(pages[2].rows.map(({ trial }) => trial));
});

test("values are told apart as they are written", async () => {
  const { values } = (await get("sweeps/written/columns")).find(({ key }) => key === "params.x");
  expect(values).toEqual(["1", "2.0", "3.1", "3.10", '"2.0"', "true"]);
  for (const value of [...values, "2", '{"max": 1}'])
    expect((await page(`{"params.x": ${value}}`, {}, "written")).total).toBe(1);
});

test("sizes and budgets are filters too, also for traces and steps", async () => {
  const where = { "features.tasks": 8, budget: '{"evaluations":40}', gap: { min: 0 } };
  const { rows } = await page(where, { solver: "ga" }, "sized");
  expect(rows.map(({ tasks, evaluations }) => [tasks, evaluations])).toEqual([
    [8, 40],
    [8, 40],
  ]);
  const traces = await get(
    `sweeps/sized/export?${queryOf(where, { solver: "ga", format: "json", content: "traces" })}`,
  );
  expect(new Set(traces.map(({ trial }) => trial))).toEqual(new Set(rows.map(({ trial }) => trial)));
  expect(await get(`sweeps/grid/export?${queryOf({ value: 11 }, { format: "json", content: "steps" })}`)).toHaveLength(
    9,
  );
});

test("pages follow one order, with the trials that lack a value last, and the download has it too", async () => {
  const order = { sort: "params.momentum", order: "desc" };
  const pages = await Promise.all([0, 20, 40].map((offset) => page({}, { ...order, limit: 20, offset })));
  const rows = pages.flatMap(({ rows }) => rows);
  expect(rows.map(({ params }) => params.momentum)).toEqual(
    [0.9, 0.5, undefined].flatMap((one) => Array(18).fill(one)),
  );
  const exported = await get(`sweeps/grid/export?${queryOf({}, { ...order, format: "json" })}`);
  expect(exported.map(({ trial }) => trial)).toEqual(rows.map(({ trial }) => trial));
  expect((await page({}, { sort: `metrics.${ODD_NAME}`, order: "desc" })).rows[0].seed).toBe(2);
});

test("the columns list each parameter and metric with its values", async () => {
  const columns = Object.fromEntries((await get("sweeps/grid/columns")).map((column) => [column.key, column]));
  expect(columns["params.momentum"]).toMatchObject({ values: ["0.5", "0.9"], hasOthers: false, mayBeAbsent: true });
  expect(columns[odd].values.toSorted()).toEqual(['"null"', "[64,64]", "null"]);
  expect(columns["metrics.gap"]).toMatchObject({ kind: "metric", name: "gap", values: ["12.5", "25"] });
  expect(columns.gap).toBeUndefined();
  expect((await get("sweeps/sized/columns")).find(({ key }) => key === "features.tasks").values).toEqual(["5", "8"]);
});

test.each([
  [queryOf("rate>1"), "expected a JSON object"],
  [queryOf({ "params.rat": 1 }), "did you mean params.rate?"],
  [queryOf({ 'seed" OR "1': 1 }), "no column"],
  [queryOf({}, { sort: "metrics.los" }), "did you mean metrics.loss?"],
  [queryOf({ "params.rate": [0.1, 0.2] }), '{"in": [...]}'],
  [queryOf({ "params.rate": { minimum: 1 } }), "use in, min, max"],
  [queryOf({ "params.rate": { min: "0.1" } }), "needs a number as min"],
  [queryOf({ seed: "1" }), "seed holds numbers"],
  [queryOf({ status: "faild" }), "did you mean failed?"],
])("%s is refused", async (query, words) => {
  for (const route of ["results", "export"]) {
    const { status, body } = await call("GET", `sweeps/grid/${route}?${query}`);
    expect([status, body.error]).toEqual([400, expect.stringContaining(words)]);
  }
});

test("a trial that sweeps share has the names, status and chart of the one that is asked for", async () => {
  const [{ trial }] = (await page({ status: "ok" })).rows;
  expect(await get(`trials/${trial}?sweep=grid`)).toMatchObject({ sweep: "grid", solver: "net", alsoIn: ["twin"] });
  expect(await get(`trials/${trial}?sweep=twin@1`)).toMatchObject({ sweep: "twin", solver: "other", alsoIn: ["grid"] });
  for (const route of ["", "/log", "/curve", "/gantt"])
    expect((await call("GET", `trials/${trial}${route}?sweep=sized`)).status).toBe(404);

  const [{ trial: slow }] = (await page({}, {}, "strict")).rows;
  expect(await get(`trials/${slow}?sweep=sized`)).toMatchObject({ solver: "ga", status: "ok", hasChart: true });
  expect(await get(`trials/${slow}?sweep=strict`)).toMatchObject({
    solver: "hasty",
    status: "timeout",
    value: null,
    hasChart: false,
  });
  expect((await get(`trials/${slow}/log?sweep=strict`)).status).toBe("timeout");
  expect((await get(`trials/${slow}/gantt?sweep=strict`)).error).toContain("in strict is timeout");
  expect(await get(`trials/${slow}/gantt?sweep=sized`)).toContain("<svg");
});
