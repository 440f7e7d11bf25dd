import { Random } from "@sweeplab/core";
import { buildInstance, FEATURES, type Instance, parentsOf, sampleInstance, timelineOf } from "@sweeplab/scheduling";
import fc from "fast-check";
import { expect, it } from "vitest";
import { fcfs } from "../fcfs.ts";
import { heftSchedule } from "../heft.ts";
import { maxMin } from "../max-min.ts";
import { minMin } from "../min-min.ts";
import { sufferage } from "../sufferage.ts";
import { trial } from "../testing/trial.ts";
import { placeGreedily } from "./greedy.ts";
import { lowestOf, Plan } from "./plan.ts";
import { ascendingIndexes } from "./sorting.ts";

/** The textbook loop, which works out every finish time again at every step. */
function slowly(instance: Instance, urgency: (finishes: number[]) => number): number[] {
  const plan = new Plan(instance);
  const { first, task: parent } = parentsOf(instance);
  const left = new Set(Array(instance.tasks).keys());
  const finishes = (task: number): number[] => Array.from(plan.freeAt, (_, machine) => plan.finishOn(task, machine));
  while (left.size > 0) {
    const ready = [...left].filter((task) => !parent.subarray(first[task], first[task + 1]).some((up) => left.has(up)));
    const task = ready[lowestOf(ready.length, (index) => -urgency(finishes(ready[index]!).sort((a, b) => a - b)))]!;
    plan.place(task, finishes(task).indexOf(Math.min(...finishes(task))));
    left.delete(task);
  }
  return [...plan.schedule.assignment];
}

const sampled = fc
  .tuple(fc.nat(), fc.integer({ min: 1, max: 25 }), fc.integer({ min: 2, max: 5 }), fc.subarray([...FEATURES]))
  .map(([seed, tasks, machines, features]) => sampleInstance(Random.of(seed), tasks, machines, features));
const tied = fc
  .array(fc.integer({ min: 0, max: 3 }), { minLength: 36, maxLength: 36 })
  .chain((times) =>
    fc
      .constantFrom(undefined, times.slice(0, 12))
      .map((release) => buildInstance({ work: { times, machines: 3 }, release })),
  );

it.each([
  { solver: minMin, urgency: ([best]: number[]) => -best! },
  { solver: maxMin, urgency: ([best]: number[]) => best! },
  { solver: sufferage, urgency: ([best, second]: number[]) => second! - best! },
])("$solver.name equals the textbook loop, ties included", async ({ solver, urgency }) => {
  const property = fc.asyncProperty(fc.oneof(sampled, tied), async (instance) => {
    expect((await trial(solver, instance)).solution!()).toMatchObject({ assignment: slowly(instance, urgency) });
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

it.each([
  { first: -1, second: 0 },
  { first: 1, second: 0 },
  { first: -1, second: 1 },
] as const)("a tree of tasks chooses as a scan does, for the urgency %o", (urgency) => {
  const large = fc
    .tuple(fc.nat(), fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 5 }), fc.subarray([...FEATURES]))
    .map(([seed, tasks, machines, features]) => sampleInstance(Random.of(seed), tasks, machines, features));
  const manyTies = fc
    .array(fc.integer({ min: 0, max: 3 }), { minLength: 450, maxLength: 450 })
    .map((times) => buildInstance({ work: { times, machines: 3 }, release: times.slice(0, 150) }));
  const property = fc.property(fc.oneof(large, manyTies), fc.nat(20), (instance, scanUpTo) => {
    expect(placeGreedily(instance, urgency, scanUpTo)).toEqual(placeGreedily(instance, urgency, Infinity));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

it("fcfs deals tasks in order of arrival", async () => {
  const instance = buildInstance({ work: { length: [1, 1, 1], mips: [1, 1] }, release: [2, 0, 1] });
  expect((await trial(fcfs, instance)).solution!()).toEqual({ assignment: [0, 0, 1], order: [1, 2, 0] });
});

it("heft puts a short task into an earlier gap, and one of no length before its neighbour", () => {
  const instance = buildInstance({ work: { length: [5, 2, 0], mips: [1] }, release: [3, 0, 3] });
  expect([...timelineOf(instance, heftSchedule(instance)).start]).toEqual([3, 0, 3]);
});

it("sorts values that differ only in their last digits", () => {
  const value = fc.oneof(
    fc.double({ min: 0, max: 1e30, noNaN: true }),
    fc.nat(5).map((step) => 1 + step * 1e-12),
  );
  const property = fc.property(fc.array(value, { size: "medium" }), (values) => {
    const expected = [...values.keys()].sort((a, b) => values[a]! - values[b]!);
    expect([...ascendingIndexes(new Float64Array(values))]).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});
