import { expect, it } from "vitest";
import { project } from "./support/product.ts";
import { cloud, customSweep } from "./support/sweeps.ts";

/** Takes `pace` evaluations to move each of `moves` tasks off a slow machine. */
const MOVER = `export default ({ params: { pace, moves }, instance: { tasks }, evaluator }) => {
  const assignment = Array(tasks).fill(1);
  for (let task = 0; task < moves; task++) {
    for (let wasted = 1; wasted < pace; wasted++) evaluator.score(assignment);
    assignment[task] = 0;
    evaluator.score(assignment);
  }
};`;

const mover = (name, pace, moves) => ({ name, module: "./mover.mjs", params: { pace, moves } });
const instances = [cloud({ tasks: 20, count: 8, mips: [1000, 10] })];

async function findingsOf(sweep, files = {}) {
  const { run, sweeplab } = project({ "s.yaml": sweep, "mover.mjs": MOVER, ...files });
  expect(await run("s.yaml")).toMatchObject({ failed: 0 });
  return JSON.parse((await sweeplab("report", "s", "--format", "json")).stdout);
}

it("says first that effort is unequal, and who wins at equal effort", async () => {
  const { answer, winner } = await findingsOf({
    seeds: 1,
    instances,
    solvers: [mover("slow", 10, 18), mover("quick", 2, 10)],
  });
  expect(winner).toBe("slow");
  expect(answer[0]).toMatch(
    /^Effort is unequal, from 20 to 180 evaluations per trial: at an equal effort of 20, quick is best\. As they ran: slow is best/,
  );
});

it("sees unequal effort behind finalists that spent alike", async () => {
  const solvers = [{ ...mover("mover", [2, 3], [2, 4, 6, 17, 18, 19]), forbid: ["pace == 2 && moves > 6"] }];
  const { unequalEffort } = await findingsOf({ seeds: 1, instances, solvers, confirm: { seeds: 1 } });
  expect(unequalEffort).toMatchObject({ least: { evaluations: 4 }, most: { evaluations: 57 } });
  expect(unequalEffort.atEqualEffort.best).toContain("pace=2");
});

it("names no winner at equal effort without traces", async () => {
  const sweep = customSweep([{ name: "own", module: "./own.mjs", params: { n: [10, 1000] } }]);
  const own = "export default ({ params: { n } }) => ({ value: 1 / n, evaluations: n });";
  const { answer } = await findingsOf(sweep, { "own.mjs": own });
  expect(answer[0]).toMatch(/^Effort is unequal, from 10 to 1,000 evaluations per trial, and no traces/);
});

it("does not take a race's different instances for unequal effort", async () => {
  const { unequalEffort } = await findingsOf({
    budget: { evaluations: 5, per: "task", restart: true },
    instances: [cloud({ tasks: [5, 100], count: 2 })],
    solvers: [{ solver: "mqhoa", params: "tune" }],
    search: { strategy: "race", trials: 100 },
  });
  expect(unequalEffort).toBeNull();
});
