import { describe, expect, it } from "vitest";
import { project, until } from "./support/product.ts";

/** Its loss at step s is (x - 0.3)² + 1/s. It prints how each call ended. */
const TRAINER = `
export default {
  async solve({ params, report, steps }) {
    let ending = "stopped";
    try {
      for (let step = 1; step <= steps; step++) {
        if (params.ms) await new Promise((resolve) => setTimeout(resolve, params.ms));
        await report({ loss: (params.x - 0.3) * (params.x - 0.3) + 1 / step, epoch: step });
      }
      ending = "finished";
    } finally {
      console.log(ending);
    }
  },
};`;

const lossAt = (x, step) => (x - 0.3) * (x - 0.3) + 1 / step;

const sweep = ({ trials = 8, params, ...changes } = {}) => ({
  name: "training",
  problem: "custom",
  objective: { minimize: "loss" },
  solvers: [
    { name: "net", module: "./trainer.mjs", steps: 8, params: { x: { min: 0, max: 1, type: "real" }, ...params } },
  ],
  search: { strategy: "auto", trials, parallel: 3 },
  confirm: false,
  ...changes,
});

const training = (settings) => project({ "trainer.mjs": TRAINER, "s.yaml": sweep(settings) });

describe("a search with steps", () => {
  it("prunes trials without calling them failures, keeps their curves, and counts work", async () => {
    const lab = training();
    const counts = await lab.run("s.yaml");
    const rows = await lab.query("SELECT *, params->>'x' AS x FROM results ORDER BY position");
    expect(rows.map(({ position }) => position)).toEqual(rows.map((_, index) => index + 1));
    expect(counts).toMatchObject({ planned: rows.length, failed: 0, reused: 0, ran: rows.length });
    expect(rows.filter(({ status }) => status === "pruned").length).toBeGreaterThan(8);
    expect(rows.reduce((sum, { steps }) => sum + steps, 0)).toBeLessThanOrEqual(64);
    const curves = await lab.query(
      "SELECT trial, step, value, metrics->>'epoch' AS epoch FROM steps ORDER BY trial, step",
    );
    for (const { trial, status, steps, value, x, error } of rows) {
      expect([status, value, error]).toEqual(steps < 8 ? ["pruned", null, null] : ["ok", lossAt(x, 8), null]);
      expect(curves.filter((row) => row.trial === trial)).toEqual(
        Array.from({ length: steps }, (_, index) => ({
          trial,
          step: index + 1,
          value: lossAt(x, index + 1),
          epoch: index + 1,
        })),
      );
    }
    const pruned = rows.find(({ status }) => status === "pruned");
    expect((await lab.sweeplab("logs", pruned.trial)).stdout).toContain("stopped");
    const ranked = await lab.query("SELECT failed FROM ranking");
    expect(ranked).toEqual(rows.flatMap(({ status }) => (status === "ok" ? { failed: 0 } : [])));
    expect(await lab.run("s.yaml")).toMatchObject({ ran: 0, planned: rows.length });
    expect(await lab.sweeplab("verify", "training")).toMatchObject({ exitCode: 0 });
  });

  it("gives the same rows on other slots, after a kill, and from results that another sweep ran in full", async () => {
    const lab = training({ params: { ms: 15 } });
    await lab.run("s.yaml", "--db", "calm.db", "--cores", 3);
    const calm = await lab.results("calm.db");

    const killed = lab.start(["run", "s.yaml", "--cores", 1]);
    await until(async () => (await lab.query("SELECT count(*) AS n FROM results WHERE status = 'pruned'"))[0].n > 2);
    killed.kill("SIGKILL");
    await killed;
    await lab.run("s.yaml", "--cores", 2);
    expect(await lab.results()).toEqual(calm);

    const x = calm.map(({ params }) => JSON.parse(params).x);
    const solvers = [{ ...sweep().solvers[0], params: { x, ms: 15 } }];
    lab.write("grid.yaml", sweep({ name: "grid", solvers, search: "grid", seeds: 1 }));
    await lab.run("grid.yaml", "--db", "full.db", "--cores", 4);
    expect(await lab.run("s.yaml", "--db", "full.db")).toMatchObject({ ran: 0 });
    expect((await lab.results("full.db")).filter((row) => row.sweep === "training")).toEqual(calm);

    // Nor does finishing them later change the search's rows.
    await lab.run("grid.yaml", "--cores", 4);
    const all = await lab.results();
    expect(all.filter((row) => row.sweep === "training")).toEqual(calm);
    expect(all.filter((row) => row.sweep === "grid").map(({ status }) => status)).toEqual(x.map(() => "ok"));
  });

  it("continues when trials is raised", async () => {
    const lab = training({ trials: 5 });
    await lab.run("s.yaml");
    const searched = () => lab.query("SELECT configuration, steps FROM results ORDER BY position");
    const before = await searched();
    lab.write("s.yaml", sweep({ trials: 9 }));
    await lab.run("s.yaml");
    const after = await searched();
    expect(after.length).toBeGreaterThan(before.length);
    for (const [index, { configuration, steps }] of before.entries()) {
      expect([after[index].configuration, after[index].steps >= steps]).toEqual([configuration, true]);
    }
    expect(after.reduce((sum, { steps }) => sum + steps, 0)).toBeLessThanOrEqual(72);
  });

  it("stops a built-in solver at shares of its budget, and leaves its answers as they are", async () => {
    const base = {
      instances: [{ generate: "cloud", tasks: 40, machines: 5 }],
      budget: { evaluations: 1000, restart: true },
    };
    const entry = { solver: "mqhoa", params: "tune" };
    const search = { strategy: "auto", trials: 10, parallel: 2 };
    const lab = project({ "s.yaml": { ...base, solvers: [{ ...entry, steps: 8 }], search, confirm: false } });
    await lab.run("s.yaml");
    const rows = await lab.query(`SELECT status, steps, value, params,
      (SELECT value FROM steps AS s WHERE s.trial = r.trial AND step = r.steps) AS last FROM results AS r ORDER BY position`);
    expect(rows.filter(({ status }) => status === "pruned").length).toBeGreaterThan(3);
    const { params, value, last, steps } = rows.findLast(({ status }) => status === "ok");
    expect([last, steps]).toEqual([value, 8]);
    lab.write("plain.yaml", { ...base, seeds: 1, solvers: [{ ...entry, params: JSON.parse(params) }] });
    await lab.run("plain.yaml");
    expect(await lab.query("SELECT value FROM results WHERE sweep = 'plain'")).toEqual([{ value }]);
  });
});

it("says what is wrong with a report", async () => {
  const reports = [`"high"`, `{ loss: "0.4" }`, `1, 9`, `1, 0.5`];
  const module = `export default { solve: ({ params, report }) => [${reports.map((given) => `() => report(${given})`)}][params.x]() }`;
  const lab = project({
    "trainer.mjs": module,
    "s.yaml": sweep({ params: { x: [0, 1, 2, 3] }, search: "grid", seeds: 1 }),
  });
  await lab.run("s.yaml");
  const errors = await lab.query("SELECT error FROM results ORDER BY params");
  const advice = ["an object with loss", "expected a number", "its entry has steps: 8", "whole numbers"];
  expect(errors).toEqual(advice.map((text) => ({ error: expect.stringContaining(text) })));
});
