import { expect, test } from "vitest";
import { project } from "./support/product.ts";

const BY_SIZE = `name: s
seeds: 2
budget: { evaluations: 10, per: task, restart: true }
instances: [{ generate: cloud, tasks: [10, 20], count: 2 }]
test: [{ generate: cloud, tasks: [10, 20], count: 3 }]
solvers: [{ solver: mqhoa, params: { lambda: [1.01, 1.2, 2], population: [4, 8, 16, 32], minScale: 0.15 } }]
confirm: { by: tasks, finalists: 2, seeds: 2 }
`;

test("a report's methods say how each group's best was found, and its figure of cost names the best points", async () => {
  const user = project({ "s.yaml": BY_SIZE });
  await user.run("s.yaml");
  const { methods, figures } = JSON.parse((await user.sweeplab("report", "s", "--format", "json")).stdout);
  expect(methods).toContain("a budget of 10 evaluations per task, with restarts");
  expect(methods).toMatch(/fixed for mqhoa \([^)]*minScale=0.15/);
  expect(methods).not.toContain("lambda=");
  expect(methods).toMatch(
    /For each group, the finalists of the search were rerun on held-out instances.*3 instances with 2 seeds.*For all instances together, only the best observed/,
  );
  const { points, caption } = figures.find(({ id }) => id === "quality-against-cost");
  expect(caption).toContain(`1 is ${points.find(({ number }) => number === 1).name}`);
});
