import { readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { project } from "./support/product.ts";

const graph = {
  tasks: [{ id: "a" }, { id: "<b>" }, { id: "c" }],
  machines: [{ id: "x" }, { id: "y" }],
  times: [
    [2, 9],
    [3, 9],
    [9, 4],
  ],
  edges: [{ from: "a", to: "c", cost: 1 }],
};
const lengths = Array.from({ length: 30 }, (_, index) => 1000 + 37 * index).join("\n");

test("solve gives one schedule as text, JSON or a Gantt chart", async () => {
  const { sweeplab, path } = project({ "graph.json": graph });
  const solve = (...flags) => sweeplab("solve", "graph.json", "--solver", "heft", ...flags);

  const { stdout } = await solve();
  expect(stdout).toContain("heft on graph.json (tasks: 3, machines: 2): makespan 7");
  expect(stdout).toContain("x: a <b>\ny: c");
  const described = JSON.parse((await solve("--format", "json")).stdout);
  expect(described).toMatchObject({ value: 7, lowerBound: 7, gap: 0, assignment: [0, 0, 1] });
  expect(described.tasks[2]).toEqual({ id: "c", machine: "y", start: 3, finish: 7 });
  await solve("--out", "gantt.svg");
  expect(readFileSync(path("gantt.svg"), "utf8")).toMatch(/^<svg.*&lt;b&gt;/s);
});

test.each([
  [["jobs.txt", "--solver", "mct"], "such as --mips 1000,2000"],
  [["jobs.txt", "--solver", "mqhoa", "--param", "lamda=2"], "did you mean lambda?"],
  [["graph.json", "--solver", "bp"], "bp cannot solve graph.json"],
  [["graph.json", "--solver", "met", "--objective", "cost"], "cost needs machines with a price"],
  [["jobs.txt", "--solver", "met", "--mips", "1,2", "--objective", "load_ratio"], "a machine is idle"],
  [["missing.json", "--solver", "mct"], "cannot read missing.json"],
])("solve %j says what is wrong", async (args, message) => {
  const { exitCode, stderr } = await project({ "jobs.txt": lengths, "graph.json": graph }).sweeplab("solve", ...args);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("solve, replay and export --loads agree with a sweep's stored trial", async () => {
  const { sweeplab, run, query } = project({
    "jobs.txt": lengths,
    "s.json": {
      seeds: 3,
      instances: [{ file: "jobs.txt", mips: [500, 900, 1300] }],
      solvers: [{ solver: "mqhoa", params: { lambda: 1.5 } }],
    },
  });
  await run("s.json", "--cores", 1);
  const [{ trial, seed, value }] = await query("SELECT trial, seed, value FROM results ORDER BY value DESC");
  const json = async (...args) => JSON.parse((await sweeplab(...args, "--format", "json")).stdout);

  const solved = await json(
    ...`solve jobs.txt --mips 500,900,1300 --solver mqhoa --param lambda=1.5 --seed ${seed}`.split(" "),
  );
  expect(solved.value).toBe(value);
  expect(await json("replay", trial)).toEqual({ ...solved, trial, regenerated: true });

  const [header, ...rows] = (await sweeplab("export", "s", "--loads")).stdout.split("\n");
  expect(header).toMatch(/^trial,.*,lambda,.*,machine,tasks,busy,finish$/);
  expect(rows).toHaveLength(9);
  const own = rows.filter((row) => row.startsWith(`${trial},`)).map((row) => Number(row.split(",").at(-2)));
  expect(own).toEqual(solved.machines.map(({ busy }) => busy));
});

test("export --loads gives the same rows from threads, and checks each value there", async () => {
  const { sweeplab, run, path } = project({
    "s.json": { seeds: 9, instances: [{ generate: "cloud", tasks: 9 }], solvers: [{ solver: "random" }] },
  });
  await run("s.json", "--cores", 1);
  const exportAfter = (change: string) => {
    new Database(path("sweeplab.db")).exec(`UPDATE attempts SET ${change}`).close();
    return sweeplab("export", "s", "--loads");
  };
  const { stdout } = await exportAfter("seconds = 0");
  expect(stdout.split("\n")).toHaveLength(1 + 9 * 5);
  expect(await exportAfter("seconds = 1")).toMatchObject({ exitCode: 0, stdout });
  expect(await exportAfter("value = 1")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/^error: trial \d+ is stored with the value 1,/),
  });
});

test("replay reads the schedule of a trial that ran against the clock", async () => {
  const { sweeplab, run, query } = project({
    "s.json": {
      seeds: 2,
      budget: { seconds: 0.02 },
      instances: [{ generate: "cloud", tasks: 40 }],
      solvers: [{ solver: "sa" }],
    },
  });
  await run("s.json", "--cores", 1);
  const [{ trial, value }] = await query("SELECT trial, value FROM results ORDER BY value DESC");
  const { stdout } = await sweeplab("replay", trial, "--format", "json");
  expect(JSON.parse(stdout)).toMatchObject({ regenerated: false, metrics: { makespan: value } });
});
