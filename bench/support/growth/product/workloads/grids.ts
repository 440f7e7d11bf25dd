// Grids of built-in solvers, which each grow in one way.
import { each } from "../../growth.ts";
import type { Meter, Workload } from "../meter.ts";
import { nowhere, scheduling, TRIALS, twoSolvers, write, writeSweep } from "./inputs.ts";
import { publishAndRemove, runAndRead } from "./reading.ts";

/** Jobs that go row by row grow alike whatever makes the rows, so only this grid has them. */
export const seeds: Workload = async (meter, scale) => {
  const [sweep, count] = ["seeds", (TRIALS * scale) / 200];
  const path = { sweep };
  writeSweep(sweep, scheduling(twoSolvers(20), 10, count, 1));
  await runAndRead(meter, sweep);
  await meter.commands("run seeds.json --dry-run", "status seeds --json", "verify seeds");
  await meter.get("/sweeps/{sweep}/overview", { path });
  await reportInEveryForm(meter, sweep);
  await exportInEveryForm(meter, sweep);
  await queryInEveryForm(meter, `SELECT*FROM(results)WHERE(sweep='seeds')`);

  const where = JSON.stringify({ "params.steps": { min: 7 }, "metrics.imbalance": { min: 0 } });
  await meter.get("/sweeps/{sweep}/results", { path, query: { offset: TRIALS * scale - 100 } });
  await meter.get("/sweeps/{sweep}/results", { path, query: { status: "failed" } });
  await meter.get("/sweeps/{sweep}/results", { path, query: { sort: "params.steps", where } });
  await meter.get("/sweeps/{sweep}/export", { path, query: { sort: "params.steps", where } });
  await meter.getOften("/sweeps/{sweep}", { path });

  await meter.command(`extend seeds --seeds ${(11 * count) / 10}`);
  await meter.start("/sweeps/{sweep}/extend", { path, body: { seeds: (12 * count) / 10 } });
  await meter.start("/sweeps/{sweep}/restart", { path, body: {} });
  await meter.command("rename seeds renamed");
  await meter.call("renameSweep", "renamed", "renamed-again");
  await meter.request("post", "/sweeps/{sweep}/rename", { path: { sweep: "renamed-again" }, body: { name: sweep } });
  await meter.command("remove seeds --yes");
};

async function reportInEveryForm(meter: Meter, sweep: string): Promise<void> {
  await meter.commands(`report ${sweep} --format html`, `report ${sweep} --out ${sweep}.tex`);
  await meter.call("reportSweep", sweep, { by: ["tasks"], pareto: ["makespan", "imbalance"] });
  await meter.call("reportSweep", sweep, { aggregate: "geomean", control: "sa" });
  const findings = await meter.call("reportSweep", sweep, { target: "50%" });
  const { renderFigure, renderLatex } = meter.library;
  await meter.calls(["renderFigure"], "all", () => Promise.all(findings.figures.map((one) => renderFigure(one))));
  await meter.calls(["renderLatex"], sweep, () => renderLatex(findings, { name: sweep }));
  for (const format of ["json", "text", "html", "markdown", "latex", "latex-zip"] as const)
    await meter.get("/sweeps/{sweep}/report", { path: { sweep }, query: { format } });
}

async function exportInEveryForm(meter: Meter, sweep: string): Promise<void> {
  for (const flags of ["--out rows.csv", "--format json", "--loads", "--format bundle --out fetched --server"])
    await meter.command(`export ${sweep} ${flags}`);
  await meter.call("compareResults", "rows.csv");
  await meter.calls(["exportJson"], "traces", () => meter.library.exportJson(sweep, nowhere(), { content: "traces" }));
  await meter.call("exportDatabase", sweep, "copy.db");
  await meter.commands("merge copy.db --db empty.db", "merge copy.db --db empty.db --json");
  const queries = [{ format: "sqlite" }, { format: "json" }, { content: "traces" }, { content: "loads" }] as const;
  for (const query of queries) await meter.get("/sweeps/{sweep}/export", { path: { sweep }, query });
}

async function queryInEveryForm(meter: Meter, sql: string): Promise<void> {
  await meter.command(`query ${sql}`);
  await meter.call("query", sql);
  await meter.calls(["writeQuery"], "csv", () => meter.library.writeQuery(sql, nowhere(), { format: "csv" }));
  for (const format of ["json", "csv", "table"] as const)
    await meter.request("post", "/query", { body: { format, sql } });
  await meter.request("post", "/query/preview", { body: { limit: 100, sql } });
}

export const instances: Workload = async (meter, scale) => {
  const file = writeSweep("instances", scheduling(twoSolvers(10), (TRIALS * scale) / 20, 2, 2));
  await runAndRead(meter, "instances");
  await meter.call("estimateSweep", file);
  await meter.call("query", "SELECT * FROM summary WHERE sweep = 'instances'");
  await meter.call("reportSweep", "instances", { target: "50%" });
  await meter.get("/sweeps/{sweep}/definition", { path: { sweep: "instances" } });
  await meter.command("confirm instances");
  await meter.call("ablateSweep", "instances", { solver: "sa", seeds: 1 });
  await publishAndRemove(meter, "instances");
};

export const configurations: Workload = async (meter, scale) => {
  const path = { sweep: "configurations" };
  writeSweep(path.sweep, scheduling(twoSolvers((TRIALS * scale) / 8), 4, 2, 3));
  await runAndRead(meter, path.sweep);
  await meter.call("reportSweep", path.sweep, { target: "50%", by: ["tasks"] });
  await meter.call("confirmSweep", path.sweep);
  await meter.start("/sweeps/{sweep}/confirm", { path, query: { by: "tasks" } });
  await meter.request("delete", "/sweeps/{sweep}", { path });
};

export const solvers: Workload = async (meter, scale) => {
  const entries = each(4 * scale, (at) => ({
    name: `s${at}`,
    solver: "sa",
    params: { steps: [5 + 2 * at, 6 + 2 * at] },
  }));
  writeSweep("solvers", scheduling(entries, 6, TRIALS / 50, 4));
  await runAndRead(meter, "solvers");
  await meter.call("confirmSweep", "solvers");
};

/** Equal cost over sizes, with an answer for each. */
export const sizes: Workload = async (meter, scale) => {
  writeSweep("sizes", {
    seeds: 2,
    budget: { evaluations: 1, per: "task" },
    instances: [{ generate: "cloud", tasks: each(3 * scale, (at) => 10 + at), count: 2, seed: 6 }],
    solvers: [{ solver: "ga", params: { population: [2, 3, 4, 5], mutations: [1, 2, 3] } }],
    confirm: { by: "tasks" },
  });
  await runAndRead(meter, "sizes");
};

export const tasks: Workload = async (meter, scale) => {
  writeSweep("tasks", scheduling(twoSolvers(4), 2, 5, 5, TRIALS * scale));
  await runAndRead(meter, "tasks");
  const trial = await meter.trialOf("tasks");
  await meter.commands(`replay ${trial}`, `replay ${trial} --server`);
  await meter.call("replayTrial", trial);
  await meter.get("/trials/{trial}/gantt", { path: { trial }, query: { narrow: true } });
  await meter.get("/trials/{trial}/schedule", { path: { trial } });

  const file = write("tasks.txt", ...each(TRIALS * scale, (task) => 1 + (task % 997)));
  await meter.command("solve tasks.txt --mips 1,2,3 --solver min-min --format svg");
  await meter.call("solveInstance", { file, mips: [1, 2, 3] }, { solver: "min-min" });
  await publishAndRemove(meter, "tasks");
};
