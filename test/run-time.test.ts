import { describe, expect, it } from "vitest";
import { project } from "./support/product.ts";

/** Needs `need` conflicts, and gives up at its cutoff as a SAT solver does. */
const SOLVER = `export default {
  solve({ params: { need, x }, instance, cutoff }) {
    const needed = need ?? Math.round(instance * (100 + 4000 * (x - 0.3) * (x - 0.3)));
    console.log("cutoff", cutoff);
    return { conflicts: Math.min(needed, cutoff) };
  },
};`;

const sweep = (objective, params, changes) => ({
  name: "sat",
  problem: "custom",
  objective: { runtime: "conflicts", ...objective },
  seeds: 1,
  solvers: [{ name: "solver", module: "./solver.mjs", params }],
  ...changes,
});

it("counts a run time by each sweep's own cutoff and penalty, and runs only what those leave open", async () => {
  const lab = project({ "solver.mjs": SOLVER });
  const run = async (objective, ...flags) => {
    lab.write("s.yaml", sweep(objective, { need: [30, 70, 500] }));
    const { ran, failed } = await lab.run("s.yaml", ...flags);
    const rows = await lab.query("SELECT status, value FROM results ORDER BY params->>'need'");
    return [ran, failed, ...rows.map(({ status, value }) => `${status} ${value}`)];
  };
  expect(await run({ cutoff: 100 })).toEqual([3, 0, "ok 30", "ok 70", "timeout 1000"]);
  expect(await run({ cutoff: 100 }, "--retry-failed")).toEqual([0, 0, "ok 30", "ok 70", "timeout 1000"]);
  expect(await run({ cutoff: 50, penalty: 2 })).toEqual([0, 0, "ok 30", "timeout 100", "timeout 100"]);
  expect(await lab.query("SELECT score, failed FROM ranking ORDER BY rank")).toEqual(
    [30, 100, 100].map((score) => ({ score, failed: 0 })),
  );
  expect((await lab.sweeplab("report", "sat")).stdout).toContain("2 of 3 trials reached the cutoff of 50");
  expect(await lab.sweeplab("verify", "sat")).toMatchObject({ exitCode: 0 });
  expect(await run({ cutoff: 1000 })).toEqual([1, 0, "ok 30", "ok 70", "ok 500"]);
});

it("caps losers, keeps to spend, and repeats on other slots", async () => {
  const search = { spend: 30_000, parallel: 2 };
  const changes = { instances: [1, 2, 3], search, confirm: { finalists: 1, seeds: 1 } };
  const lab = project({
    "solver.mjs": SOLVER,
    "s.yaml": sweep({ cutoff: 3000 }, { x: { min: 0, max: 1, type: "real" } }, changes),
  });
  const preview = await lab.sweeplab("run", "s.yaml", "--dry-run");
  expect(preview.stdout + preview.stderr).not.toContain("failed");
  const counts = await lab.run("s.yaml", "--cores", 1);
  expect([counts.failed, counts.pruned > 0]).toEqual([0, true]);
  const [{ spent }] = await lab.query(`SELECT sum(coalesce(a.time_limit, a.value)) AS spent
    FROM results JOIN attempts AS a ON a.id = trial WHERE stage = 'search'`);
  expect([spent > 24_000, spent <= 30_000]).toEqual([true, true]);
  const [{ x }] = await lab.query("SELECT params->>'x' AS x FROM ranking WHERE stage = 'confirm'");
  expect(Math.abs(x - 0.3)).toBeLessThan(0.05);
  await lab.run("s.yaml", "--cores", 2, "--db", "other.db");
  expect(await lab.results("other.db")).toEqual(await lab.results());
  expect(await lab.run("s.yaml")).toMatchObject({ ran: 0 });
  expect(await lab.sweeplab("verify", "sat")).toMatchObject({ exitCode: 0 });
});

describe.each([
  ["wall", { sleep: "timeout", spin: "timeout" }],
  ["cpu", { sleep: "ok", spin: "timeout" }],
])("runtime: %s", (runtime, expected) => {
  it.skipIf(runtime === "cpu" && process.platform !== "linux")(
    "stops a command that answers nothing at its cutoff",
    async () => {
      const script =
        'case $1 in sleep) sleep 2;; spin) sh -c "while :; do :; done";; esac; echo s SATISFIABLE; exit 10';
      const solvers = [
        {
          name: "sh",
          command: ["sh", "s.sh", "{does}"],
          exitCodes: [10, 20],
          params: { does: ["nothing", "sleep", "spin"] },
        },
      ];
      const lab = project({ "s.sh": script, "s.yaml": sweep({ runtime, cutoff: 1 }, {}, { solvers }) });
      expect(await lab.run("s.yaml", "--cores", 3)).toMatchObject({ failed: 0 });
      const rows = await lab.query("SELECT params->>'does' AS does, status, value FROM results");
      expect(Object.fromEntries(rows.map(({ does, status }) => [does, status]))).toEqual({
        nothing: "ok",
        ...expected,
      });
      for (const { status, value } of rows) expect(status === "ok" ? value < 1 : value === 10).toBe(true);
    },
  );
});

it.each([
  [{ spend: 900, trials: 5 }, {}, "give only one of them"],
  [{ spend: 150 }, {}, "give at least 200"],
  [{ spend: 900 }, { objective: "conflicts" }, "the objective is none"],
  [{ seed: 1 }, {}, "trials: 100, or give spend"],
])("refuses the search %j %j", async (search, changes, advice) => {
  const lab = project({
    "solver.mjs": SOLVER,
    "s.yaml": sweep({ cutoff: 100 }, { need: [1, 2] }, { search, ...changes }),
  });
  expect(await lab.sweeplab("run", "s.yaml")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(advice) });
});
