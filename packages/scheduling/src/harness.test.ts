import { type Budget, MAX_TRACE_POINTS, Random, resolveObjective, type TrialScore } from "@sweeplab/core";
import { expect, test } from "vitest";
import { runTrial } from "./harness.ts";
import type { Instance } from "./instance.ts";
import { metricDirections, metricsOf, refuseObjective } from "./scoring/metrics.ts";
import { timelineOf } from "./scoring/timeline.ts";
import { defineSolver, type SchedulingSolver } from "./solver.ts";
import { sampleInstance } from "./testing/sample-instance.ts";

/** Three tasks on a machine and on one half as fast; task 2 comes before task 0. */
const small: Instance = {
  tasks: 3,
  machines: 2,
  times: Float64Array.of(1, 2, 2, 4, 3, 6),
  edges: { from: Int32Array.of(2), to: Int32Array.of(0), cost: Float64Array.of(0.5) },
};
const large = sampleInstance(Random.of("harness"), 300, 7);

interface Options {
  instance?: Instance;
  budget?: Budget;
  objective?: string;
  deterministic?: boolean;
}

function run(solve: SchedulingSolver["solve"], options: Options = {}): TrialScore | Promise<TrialScore> {
  const { instance = small, budget = {}, objective = "makespan", deterministic = false } = options;
  const setting = { instance, budget, params: {}, seed: 1, random: Random.of(1) };
  const solver = defineSolver({ name: "test", description: "", deterministic, solve });
  return runTrial(solver, { ...setting, objective: resolveObjective(objective, metricDirections) });
}

const climbForEver: SchedulingSolver["solve"] = ({ instance: { tasks, machines }, evaluator, random }) => {
  const cursor = evaluator.cursor(new Int32Array(tasks));
  for (;;) {
    evaluator.iterate();
    if (cursor.tryMove(random.below(tasks), random.below(machines)) <= cursor.cost) cursor.accept();
  }
};

test("a timeline honours precedence, communication, release and background load", () => {
  const steady = { from: Float64Array.of(0), share: Float64Array.of(1) };
  const slowing = { from: Float64Array.of(0, 4), share: Float64Array.of(1, 0.5) };
  const instance = { ...small, release: Float64Array.of(0, 1, 0), load: [slowing, steady] };
  const { start, finish, totals } = timelineOf(instance, { assignment: [1, 0, 0] });
  expect([[...start], [...finish], [...totals.busy]]).toEqual([
    [8.5, 1, 3],
    [10.5, 3, 8],
    [7, 2],
  ]);
});

test("a returned schedule is scored, and metrics without a value are left out", async () => {
  const outcome = await run(() => ({ assignment: [0, 0, 0], order: [2, 0, 1] }), { deterministic: true });
  expect(outcome).toMatchObject({ value: 6, stopped: "finished", evaluations: 1, trace: undefined });
  expect(outcome.metrics).toEqual({
    makespan: 6,
    mean_completion: 13 / 3,
    weighted_completion: 13 / 3,
    mean_response: 13 / 3,
    imbalance: 2,
    count_deviation: 1.5,
    utilisation: 0.5,
  });
  expect(outcome.solution?.()).toEqual({ assignment: [0, 0, 0], order: [2, 0, 1] });
});

test("the schedule returned is the answer, even when a better one was scored", async () => {
  const outcome = await run(({ evaluator }) => {
    evaluator.score([0, 1, 0]);
    return { assignment: [1, 1, 1] };
  });
  expect(outcome).toMatchObject({ value: 12, trace: [1, 0, 12] });
});

test("a solution outlives the solver's own array", async () => {
  const assignment = new Int32Array(large.tasks);
  const outcome = await run(() => ({ assignment }), { instance: large });
  assignment.fill(1);
  expect(outcome.solution?.()).toEqual({ assignment: Array(large.tasks).fill(0) });
});

test.each(["makespan", "utilisation", "load_ratio"])(
  "the budget ends a solver, with the best %s and its trace",
  async (objective) => {
    const outcome = await run(climbForEver, { instance: large, objective, budget: { evaluations: 20_000 } });
    expect(outcome).toMatchObject({ stopped: "budget", evaluations: 20_000, iterations: 20_000 });
    expect(metricsOf(large, outcome.solution?.() as { assignment: number[] })).toEqual(outcome.metrics);
    const column = (offset: number) => outcome.trace!.filter((_, index) => index % 3 === offset);
    const values = column(2);
    expect(values.length).toBeGreaterThan(8);
    expect(values.length).toBeLessThanOrEqual(MAX_TRACE_POINTS);
    expect(column(0)).toEqual([...new Set(column(0))].sort((a, b) => a - b));
    expect(values).toEqual(values.toSorted((a, b) => (objective === "utilisation" ? a - b : b - a)));
    expect(values.at(-1)).toBe(outcome.value);
    expect(Math.max(...values)).toBeLessThan(1e6);
  },
);

test.each([1e-9, 0.02])("a budget of %d seconds ends a solver, with an answer", async (seconds) => {
  expect(await run(climbForEver, { instance: large, budget: { seconds } })).toMatchObject({ stopped: "budget" });
});

test("a solver that swallows the end of its budget gains nothing", async () => {
  const outcome = await run(
    ({ evaluator }) => {
      evaluator.score([1, 1, 1]);
      for (let again = 0; again < 2; again++) expect(() => evaluator.score([0, 1, 0])).toThrow(/budget is spent/);
    },
    { budget: { evaluations: 1 } },
  );
  expect(outcome).toMatchObject({ value: 12, evaluations: 1, stopped: "budget" });
});

test.each([false, true])("restarts keep the best run and give each a new seed (async: %s)", async (isAsync) => {
  const seeds: number[] = [];
  const solve: SchedulingSolver["solve"] = ({ evaluator, seed }) => {
    const assignment = seeds.push(seed) === 2 ? [0, 1, 0] : [1, 1, 1];
    evaluator.score(assignment);
    evaluator.score(assignment);
    return { assignment };
  };
  const budget = { evaluations: 7, restart: true } as const;
  const outcome = await run(isAsync ? async (context) => solve(context) : solve, { budget });
  expect(outcome).toMatchObject({ value: 4, evaluations: 7, stopped: "budget", trace: [1, 0, 12, 3, 0, 4] });
  expect(new Set(seeds).size).toBe(4);
});

test("restarts end when runs count nothing", async () => {
  const outcome = await run(() => ({ assignment: [0, 0, 0] }), { budget: { evaluations: 1e9, restart: true } });
  expect(outcome).toMatchObject({ stopped: "finished", evaluations: undefined });
});

test("a solver's own count is marked as reported, and an unknown one is missing", async () => {
  const reporting = (evaluations: number | null) =>
    run(async () => ({ assignment: [0, 0, 0], evaluations }), { deterministic: true });
  expect(await reporting(42)).toMatchObject({ evaluations: 42, reported: { evaluations: 42 } });
  expect(await reporting(null)).toMatchObject({ evaluations: undefined, reported: undefined });
});

test.each<[unknown, string]>([
  [undefined, "neither returned a schedule nor scored one"],
  [[0, 0, 0], "returned [0,0,0]; expected {assignment"],
  [{ assignment: "000" }, "expected a list"],
  [{ assignment: [0, 0] }, "assignment has 2 items; expected 3"],
  [{ assignment: [0, 2, 0] }, "assignment[1] is 2; expected a whole number from 0 to 1"],
  [{ assignment: [0, 0.5, 0] }, "assignment[1] is 0.5"],
  [{ assignment: [0, Number.NaN, 0] }, "assignment[1] is NaN"],
  [{ assignment: [0, "1", 0] }, 'assignment[1] is "1"'],
  [{ assignment: [0, 0, 0], order: [2, 2, 0] }, "task 2 twice"],
  [{ assignment: [0, 0, 0], order: [0, 1, 2] }, "task 0 before its parent 2"],
  [{ assignment: [0, 0, 0], evaluations: -1 }, "evaluations is -1"],
])("the answer %j fails the trial", (answer, complaint) => {
  expect(() => run(() => answer as undefined)).toThrow(complaint);
});

test("the fast paths refuse tasks and machines that do not exist", () => {
  const refused = (solve: SchedulingSolver["solve"]) => expect(() => run(solve, { instance: large }));
  for (const Kind of [Int32Array, Uint8Array]) {
    refused(({ evaluator }) => void evaluator.score(new Kind(300).fill(7, 141, 142))).toThrow("assignment[141] is 7");
  }
  refused(({ evaluator }) => void evaluator.cursor(new Int32Array(300)).tryMove(0, 7)).toThrow("machine is 7");
  refused(({ evaluator }) => void evaluator.cursor(new Int32Array(300)).trySwap(0, 300)).toThrow("task is 300");
  refused(({ evaluator }) => evaluator.cursor(new Int32Array(300)).accept()).toThrow("follows a try");
});

test("an objective without a value is refused, or fails the trial when the schedule is to blame", () => {
  const refusal = (instance: Instance, metric: string) =>
    refuseObjective(instance, resolveObjective(metric, metricDirections));
  expect(refusal(small, "cost")).toMatch(/cost needs machines with a price/);
  expect(refusal(small, "energy")).toMatch(/busyPower/);
  expect(refusal({ ...small, price: Float64Array.of(1, 2) }, "cost")).toBeUndefined();
  expect(() => run(() => ({ assignment: [0, 0, 0] }), { objective: "load_ratio" })).toThrow("a machine is idle");
});

test("a solver that scores by itself gives its own curve, which restarts continue and the answer limits", async () => {
  const answers = [
    { assignment: [1, 1, 1], evaluations: 10, bestSoFar: [[2, 15] as const, [6, 1] as const] },
    { assignment: [0, 1, 0], evaluations: 10, bestSoFar: [[1, 13] as const, [3, 4] as const] },
  ];
  const outcome = await run(() => answers.shift(), { budget: { evaluations: 20, restart: true } });
  expect(outcome).toMatchObject({ value: 4, trace: [2, -1, 15, 6, -1, 12, 13, -1, 4], traceGaps: 0 });
});

test("a trace marks just the points before which it left out an improvement", async () => {
  const improvements: number[] = [];
  const solve: SchedulingSolver["solve"] = ({ instance: { tasks, machines }, evaluator, random }) => {
    const cursor = evaluator.cursor(new Int32Array(tasks));
    improvements.push(1);
    for (;;) {
      if (!(cursor.tryMove(random.below(tasks), random.below(machines)) < cursor.cost)) continue;
      improvements.push(evaluator.evaluations);
      cursor.accept();
    }
  };
  const { trace, traceGaps } = await run(solve, { instance: large, budget: { evaluations: 2000 } });
  const kept = trace!.filter((_, at) => at % 3 === 0).map((evaluation) => improvements.indexOf(evaluation));
  const gaps = kept.map((at, point) => Number(at !== (kept[point - 1] ?? -1) + 1));
  expect(kept).not.toContain(-1);
  expect(new Set(gaps).size).toBe(2);
  expect(kept.map((_, point) => (traceGaps! >> point) & 1)).toEqual(gaps);
});
