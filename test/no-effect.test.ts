import { expect, it } from "vitest";
import { project } from "./support/product.ts";

const independent = { generate: "cloud", tasks: 20 };
const graph = { generate: "grid", tasks: 20, parents: 2 };
const search = { strategy: "random", trials: 12 };

/** Runs one entry, and gives what was said and the values that a parameter took. */
async function run(entry, instances, changes = {}) {
  const sweep = { budget: { evaluations: 200 }, seeds: 1, confirm: false, instances, solvers: [entry], ...changes };
  const lab = project({ "sweep.yaml": sweep });
  const { exitCode, stderr } = await lab.sweeplab("run", "sweep.yaml", "--cores", 1);
  expect(exitCode, stderr).toBe(0);
  const rows = await lab.results();
  return { stderr, valuesOf: (name) => new Set(rows.map(({ params }) => JSON.parse(params)[name])) };
}

it("does not tune a parameter that has no effect on the instances searched", async () => {
  const { stderr, valuesOf } = await run({ solver: "sa", params: "tune" }, [independent], { search, test: [graph] });
  expect(stderr).toMatch(/sa: shiftShare is not tuned, since it has no effect when the order/);
  expect(valuesOf("shiftShare")).toEqual(new Set([0.3]));
  expect(valuesOf("swapShare").size).toBe(12);
});

it("tunes it when it matters on one instance", async () => {
  const { stderr, valuesOf } = await run({ solver: "sa", params: "tune" }, [independent, graph], { search });
  expect(stderr).not.toMatch(/no effect/);
  expect(valuesOf("shiftShare").size).toBeGreaterThan(1);
});

it("keeps tuning one that a rule reads, and points it out", async () => {
  const { stderr } = await run({ solver: "sa", params: "tune", forbid: ["shiftShare > 0.2"] }, [independent], {
    search,
  });
  expect(stderr).toMatch(/sa: shiftShare is varied, but has no effect/);
});

it("runs one that is varied by hand, and points it out only if the other parameters leave it no effect", async () => {
  const twoMachines = [{ ...independent, mips: [500, 900] }];
  const { stderr, valuesOf } = await run({ solver: "mqhoa", params: { lambda: [1.1, 2] } }, twoMachines);
  expect(stderr).toMatch(/mqhoa: lambda is varied, but has no effect when minScale .*; give it one value/);
  expect(valuesOf("lambda")).toEqual(new Set([1.1, 2]));
  const both = await run({ solver: "mqhoa", params: { lambda: [1.1, 2], minScale: [1, 0.3] } }, twoMachines);
  expect(both.stderr).not.toMatch(/no effect/);
});
