import { describe, expect, test } from "vitest";
import { project } from "./support/product.ts";

const SCHEDULING = `name: s
instances: [{ generate: cloud, tasks: [10, 20], count: 2 }]
test: [{ generate: cloud, tasks: 10, count: 2 }]
solvers:
  - solver: min-min
  - { solver: mqhoa, params: { lambda: [1.02, 1.1] } }
budget: { evaluations: [100, 200] }
seeds: 3
confirm: { finalists: 2, seeds: 3 }
`;

const SAMPLED = `name: s
problem: custom
objective: { minimize: score }
solvers: [{ name: net, module: net.mjs, params: { shift: { min: 3.1, max: 3.9 } } }]
search: { strategy: random, trials: 12 }
seeds: 2
confirm: false
`;

const CUSTOM = `name: s
problem: custom
objective: { maximize: score }
solvers: [{ name: "-net", module: net.mjs, params: { shift: [-3, 1.50, 2], status: ["a;b"] } }]
seeds: 4
`;
const NET = `export default ({ params: { shift }, seed }) => {
  if (shift === 2 && seed === 2) throw new Error("one; two\\n| three");
  return { score: shift - seed / 8 };
};`;

describe("compare reads an export", () => {
  test.each([
    ["with configurations, stages, budgets and held-out instances", SCHEDULING, "utilisation"],
    ["of a random search", SAMPLED, "score"],
    ["with failed trials and an objective to maximise", CUSTOM, "score"],
  ])("%s, and agrees with report", async (_, sweep, metric) => {
    const { sweeplab } = project({ "s.yaml": sweep, "net.mjs": NET });
    await sweeplab("run", "s.yaml");
    await sweeplab("export", "s", "--out", "s.csv");
    const verdict = async (...words: string[]) => {
      const { stdout, stderr } = await sweeplab(...words, "--format", "json", "--by", "instance");
      expect(stderr).toBe("");
      // Sums in another order differ in their last digits.
      const rounded = (_: string, value: unknown) => (typeof value === "number" ? Number(value.toPrecision(9)) : value);
      const { answer, metric, ranking, confirmed, comparison, smallerBudgets, groups } = JSON.parse(stdout, rounded);
      return { answer, metric, ranking, confirmed, comparison, smallerBudgets, groups };
    };
    expect(await verdict("compare", "s.csv")).toEqual(await verdict("report", "s"));
    expect(await verdict("compare", "s.csv", "--metric", metric)).toEqual(
      await verdict("report", "s", "--metric", metric),
    );
  });

  test.each(["score", "reward", "metrics.value"])("of 0.1, and asks which way its objective %s goes", async (name) => {
    const { sweeplab } = project({
      "old.csv": `trial,sweep,stage,configuration,solver,x,budget,instance,seed,status,value,makespan,${name}
1,s,search,aa,s,7,,a,1,ok,169,,169
2,s,search,bb,s,18,,a,1,ok,4,,4
`,
    });
    expect(await sweeplab("compare", "old.csv")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("add --maximize or --minimize"),
    });
    const { stdout } = await sweeplab("compare", "old.csv", "--maximize", "--format", "json");
    expect(JSON.parse(stdout).best.params).toEqual({ x: 7 });
  });

  test("in part with --where, and not as traces", async () => {
    const { sweeplab } = project({ "s.yaml": SCHEDULING });
    await sweeplab("run", "s.yaml");
    await sweeplab("export", "s", "--out", "s.csv");
    await sweeplab("export", "s", "--traces", "--out", "traces.csv");
    const { stdout } = await sweeplab("compare", "s.csv", "--where", "stage=search", "--where", "solver!=min-min");
    expect(stdout).toContain("Read 48 rows where stage=search and solver!=min-min");
    expect(await sweeplab("compare", "traces.csv")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("--traces"),
    });
  });
});
