import { type Budget, Random, resolveObjective } from "@sweeplab/core";
import {
  buildInstance,
  FEATURES,
  type Feature,
  generateInstances,
  type Instance,
  lowerBound,
  type Metric,
  metricDirections,
  metricsIn,
  refuseObjective,
  sampleInstance,
} from "@sweeplab/scheduling";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeWithData } from "../../../../test/support/reference-data.ts";
import { topcuogluInstance } from "../../../../test/support/topcuoglu.ts";
import { heft } from "../heft.ts";
import { minMin } from "../min-min.ts";
import { sa } from "../sa.ts";
import { bruteForce } from "../testing/brute-force.ts";
import { trial } from "../testing/trial.ts";
import { auto } from "./auto.ts";
import { exactRelaxation, relaxationFor } from "./relaxation.ts";
import { costFloor, weightOf } from "./terms.ts";

const metrics = Object.keys(metricDirections) as Metric[];
const sample = (tasks: number, machines: number, ...features: Feature[]): Instance =>
  sampleInstance(Random.of("auto", features), tasks, machines, features);
const braun = (name: string, tasks: number, machines: number): Instance =>
  generateInstances({ generate: "braun", class: name, tasks, machines })[0]!.instance;

const weighted = fc
  .subarray(metrics, { minLength: 2, maxLength: 3 })
  .map((names) => ({ weights: Object.fromEntries(names.map((name, index) => [name, index * 0.7])) }));

test.each([...metrics, "weighted"])(
  "is never worse than its rule, nor below its floor, on %s at any budget",
  async (name) => {
    const property = fc.asyncProperty(
      fc.nat(),
      fc.integer({ min: 1, max: 30 }),
      fc.integer({ min: 1, max: 6 }),
      fc.subarray([...FEATURES]),
      name === "weighted" ? weighted : fc.constant(name),
      fc.constantFrom(1, 2, 50, 1500),
      async (seed, tasks, machines, features, objective, evaluations) => {
        const instance = sampleInstance(Random.of(seed), tasks, machines, features);
        const resolved = resolveObjective(objective, metricDirections);
        fc.pre(!refuseObjective(instance, resolved));
        const sign = resolved.direction === "maximize" ? -1 : 1;
        const ruled = await trial(instance.edges ? heft : minMin, instance);
        // A rule that leaves a machine idle has no load_ratio to beat.
        fc.pre(metricsIn(resolved).every((metric) => metric in ruled.metrics!));
        const rule = metricsIn(resolved).reduce(
          (sum, name) => sum + weightOf(resolved, name) * ruled.metrics![name]!,
          0,
        );
        const cost = sign * (await trial(auto, instance, { objective, budget: { evaluations } })).value;
        const rounding = 1e-12 * (1 + Math.abs(rule));
        expect(cost).toBeLessThanOrEqual(rule + rounding);
        expect(cost).toBeGreaterThanOrEqual(
          costFloor({ instance, objective: resolved, relaxation: exactRelaxation(instance) }) - rounding,
        );
      },
    );
    await fc.assert(property, { seed: 1, numRuns: name === "weighted" ? 120 : 30 });
  },
);

test("has a load_ratio by its second evaluation, where its rule leaves a machine idle", async () => {
  const instance = buildInstance({ work: { length: [1, 0, 1, 0], mips: [1000, 1] } });
  await expect(trial(minMin, instance, { objective: "load_ratio" })).rejects.toThrow(/idle/);
  expect((await trial(auto, instance, { objective: "load_ratio", budget: { evaluations: 2 } })).value).toBe(1000);
});

test.each<[Feature[]]>([[[]], [["speeds"]], [["edges"]], [["release", "load"]]])(
  "finds the optimum of every metric on a small instance with %j",
  async (features) => {
    const instance = sample(5, 2, "priority", "price", "power", ...features);
    const optima = bruteForce(instance);
    for (const objective of metrics) {
      const { value } = await trial(auto, instance, { objective, budget: { evaluations: 6000 } });
      expect(value, objective).toBeCloseTo(optima[objective]!, 8);
    }
  },
);

test.each<[Metric, Feature[]]>([
  ["makespan", ["edges"]],
  ["makespan", ["speeds"]],
  ["makespan", ["release"]],
  ["weighted_completion", ["priority"]],
  ["mean_response", ["release", "load"]],
  ["energy", ["power"]],
  ["imbalance", ["speeds"]],
  ["load_ratio", ["speeds"]],
])("beats sa at equal evaluations on %s with %j", async (objective, features) => {
  const instance = sample(120, 8, ...features);
  const options = { objective, budget: { evaluations: 10_000 } };
  expect((await trial(auto, instance, options)).value).toBeLessThan((await trial(sa, instance, options)).value);
});

test.each([
  ["u_c_hihi", 512, 16],
  ["u_i_lolo", 512, 16],
  ["u_s_hilo", 1024, 32],
])("comes near the bound on %s, %i × %i", async (name, tasks, machines) => {
  const instance = braun(name, tasks, machines);
  const { value } = await trial(auto, instance, { budget: { evaluations: 300_000 } });
  expect(value / lowerBound(instance)).toBeLessThan(1.004);
});

test.each(["imbalance", "load_ratio", "utilisation"])("levels a matrix further than sa, on %s", async (objective) => {
  const instance = braun("u_c_hihi", 100, 8);
  // Most of its candidates are screened, at a fifth of the price of one of sa's or less.
  const levelled = await trial(auto, instance, { objective, budget: { evaluations: 250_000 } });
  const annealed = await trial(sa, instance, { objective, budget: { evaluations: 50_000 } });
  expect(levelled.metrics!.imbalance).toBeLessThan(annealed.metrics!.imbalance!);
});

test("levels busy times under background load", async () => {
  const { instance } = generateInstances({ generate: "online", tasks: 1000, machines: 20 })[0]!;
  expect((await trial(auto, instance, { objective: "imbalance", budget: { evaluations: 40_000 } })).value).toBeLessThan(
    0.05,
  );
});

test.each(["makespan", "imbalance"])("keeps off machines that a huge time rules out, on %s", async (objective) => {
  const random = Random.of("ruled out");
  const times = Array.from({ length: 40 * 10 }, (_, cell) =>
    (cell + Math.floor(cell / 10)) % 5 === 0 ? random.between(1, 9) : 1e30,
  );
  const instance = buildInstance({ work: { times, machines: 10 } });
  const { value } = await trial(auto, instance, { objective, budget: { evaluations: 30_000 } });
  expect(value).toBeLessThan((await trial(minMin, instance, { objective })).value);
});

test("without a budget, a seed gives one result", async () => {
  const instance = braun("u_s_hihi", 30, 4);
  const [first, again] = [await trial(auto, instance), await trial(auto, instance)];
  expect(first.stopped).toBe("finished");
  expect([again.evaluations, again.solution!()]).toEqual([first.evaluations, first.solution!()]);
});

test.each([{ evaluations: 20_000 }, { seconds: 0.05 }])("uses the whole of a budget of %j", async (budget) => {
  expect((await trial(auto, braun("u_i_hihi", 100, 8), { budget })).stopped).toBe("budget");
});

test("cuts the LP of a large matrix short only under a short budget in seconds", () => {
  const instance = braun("u_i_hihi", 2048, 64);
  const floorWhenLate = (budget: Budget): number => relaxationFor({ instance, budget }, () => 1).floor;
  expect(floorWhenLate({ seconds: 0.1 })).toBeLessThan(lowerBound(instance));
  for (const budget of [{ seconds: 60 }, { evaluations: 10 }, {}])
    expect(floorWhenLate(budget)).toBe(lowerBound(instance));
});

test("stops once its schedule is proven optimal", async () => {
  const budget = { evaluations: 1e7 };
  // 211 seconds of work on two machines cannot end before 106.
  const length = [...Array.from({ length: 20 }, (_, task) => task + 1), 1];
  const whole = await trial(auto, buildInstance({ work: { length, mips: [1, 1] } }), { budget });
  expect(whole).toMatchObject({ value: 106, stopped: "finished" });
  for (const objective of ["cost", "count_deviation"]) {
    expect((await trial(auto, sample(50, 4, "price"), { objective, budget })).evaluations).toBeLessThan(5);
  }
});

describeWithData("auto on public instances", () => {
  test("finds the optimum of the Topcuoglu example with every seed", async () => {
    const instance = topcuogluInstance();
    for (let seed = 1; seed <= 20; seed++) expect((await trial(auto, instance, { seed })).value).toBe(73);
  });
});
