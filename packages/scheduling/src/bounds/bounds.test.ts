import { readFileSync } from "node:fs";
import { Random } from "@sweeplab/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { dataPath, describeWithData, referenceRows } from "../../../../test/support/reference-data.ts";
import { readInstance } from "../formats/index.ts";
import { generateInstances } from "../generators/index.ts";
import type { Instance } from "../instance.ts";
import { buildInstance } from "../parts.ts";
import { parentsOf } from "../precedence.ts";
import { Timeline } from "../scoring/timeline.ts";
import { sum, Totals } from "../scoring/totals.ts";
import { FEATURES, sampleInstance } from "../testing/sample-instance.ts";
import { dualWeights, lowerBound, lowerBoundBy, quickDualWeights } from "./index.ts";

/** Tries every assignment in every order. */
function optimum(instance: Instance): number {
  const { tasks, machines } = instance;
  const [timeline, totals, parents] = [new Timeline(instance), new Totals(instance), parentsOf(instance)];
  const assignment = new Int32Array(tasks);
  const extend = (order: number[]): number => {
    if (order.length === tasks) {
      timeline.play(assignment, Int32Array.from(order), totals);
      return totals.makespan;
    }
    let best = Infinity;
    for (let task = 0; task < tasks; task++) {
      const own = parents.task.subarray(parents.first[task], parents.first[task + 1]);
      if (order.includes(task) || !own.every((parent) => order.includes(parent))) continue;
      for (assignment[task] = 0; assignment[task]! < machines; assignment[task]!++) {
        best = Math.min(best, extend([...order, task]));
      }
    }
    return best;
  };
  return extend([]);
}

it("never exceeds the optimum, not even by rounding", () => {
  const sizes = [fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 3 })] as const;
  const property = fc.property(fc.nat(), ...sizes, fc.subarray([...FEATURES]), (seed, tasks, machines, features) => {
    const instance = sampleInstance(Random.of(seed), tasks, machines, features);
    expect(lowerBound(instance)).toBeLessThanOrEqual(optimum(instance));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it("stays valid for times of wildly different sizes", () => {
  const times = fc.array(fc.constantFrom(0, 1e-300, 1e-9, 1, 3, 1e9, 1e30), { minLength: 12, maxLength: 12 });
  const property = fc.property(times, (values) => {
    const instance = buildInstance({ work: { times: values, machines: 3 } });
    expect(sum(dualWeights(instance))).toBeCloseTo(1, 9);
    expect(lowerBound(instance)).toBeLessThanOrEqual(optimum(instance));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it.each([
  ["total length over total speed", { work: { length: [4, 4, 4], mips: [1, 3] } }, 3],
  ["the longest tasks on the fastest machines", { work: { length: [9, 9], mips: [4, 2, 1] } }, 3],
  ["work that is released late", { work: { length: [1, 2, 2, 2, 2], mips: [1, 1] }, release: [0, 9, 9, 9, 9] }, 13],
  ["background load", { work: { length: [2, 2], mips: [1] }, load: [{ from: [1], share: [0.5] }] }, 7],
  [
    "communication that cannot be avoided",
    { work: { times: [1, 9, 9, 1], machines: 2 }, edges: [{ from: 0, to: 1, cost: 3 }] },
    5,
  ],
  [
    "work that waits for one task",
    { work: { length: [5, 2, 2, 2, 2], mips: [1, 1] }, edges: [1, 2, 3, 4].map((to) => ({ from: 0, to, cost: 0 })) },
    9,
  ],
])("counts %s", (_, parts, bound) => {
  expect(lowerBound(buildInstance(parts))).toBeCloseTo(bound, 9);
});

it("solves the LP for two machines, where sorting by ratio solves it too", () => {
  for (const { instance } of generateInstances({ generate: "braun", tasks: [60, 2000], machines: 2 })) {
    const rows = Array.from({ length: instance.tasks }, (_, task) => instance.times.subarray(2 * task, 2 * task + 2));
    let [first, second, level] = [0, rows.reduce((total, row) => total + row[1]!, 0), 0];
    for (const [a = 0, b = 0] of rows.sort((x, y) => x[0]! / x[1]! - y[0]! / y[1]!)) {
      if (first <= second) level = first + (a * (second - first)) / (a + b);
      first += a;
      second -= b;
    }
    expect(lowerBound(instance) / level).toBeCloseTo(1, 8);
  }
});

it("has a weaker bound from quick weights that had no time, and comes close when they carry on", () => {
  for (const name of ["u_c_hihi", "u_i_hihi", "u_s_hihi"]) {
    const { instance } = generateInstances({ generate: "braun", class: name, tasks: 1024, machines: 32 })[0]!;
    const share = (hasTime: boolean): number =>
      lowerBoundBy(
        instance,
        quickDualWeights(instance, () => hasTime),
      ) / lowerBound(instance);
    expect(share(false), name).toBeLessThan(0.999);
    expect(share(true), name).toBeCloseTo(1, 3);
    expect(share(false), name).toBeCloseTo(1, 3);
  }
});

describeWithData("on the Braun files", () => {
  it("equals the LP bound", async () => {
    for (const { instance: name, lp_bound } of await referenceRows("braun")) {
      const { instance } = await readInstance(name!, readFileSync(dataPath("braun", name!)));
      expect(Math.abs(lowerBound(instance) - Number(lp_bound)), name).toBeLessThan(0.0011);
    }
  });
});
