import { Random } from "@sweeplab/core";
import {
  buildInstance,
  checkSchedule,
  defaultOrder,
  FEATURES,
  type Instance,
  parentsOf,
  type Schedule,
  sampleInstance,
  timelineOf,
} from "@sweeplab/scheduling";
import fc from "fast-check";
import { expect, it } from "vitest";
import { fcfs } from "../fcfs.ts";
import { heftSchedule } from "../heft.ts";
import { maxMin } from "../max-min.ts";
import { minMin } from "../min-min.ts";
import { lowestOf } from "../operators/lowest.ts";
import { sufferage } from "../sufferage.ts";
import { trial } from "../testing/trial.ts";
import { PartialSchedule } from "./partial-schedule.ts";
import { placeBySoonestFinish } from "./soonest-finish.ts";
import { ascendingIndexes } from "./sorting.ts";

/** The textbook loop, which works out every finish time again at every step. */
function slowly(instance: Instance, urgency: (finishes: number[]) => number): Schedule {
  const partial = new PartialSchedule(instance);
  const { first, task: parent } = parentsOf(instance);
  const left = new Set(Array(instance.tasks).keys());
  const finishes = (task: number): number[] =>
    Array.from(partial.freeAt, (_, machine) => partial.finishOn(task, machine));
  while (left.size > 0) {
    const ready = [...left].filter((task) => !parent.subarray(first[task], first[task + 1]).some((up) => left.has(up)));
    const task = ready[lowestOf(ready.length, (index) => -urgency(finishes(ready[index]!).sort((a, b) => a - b)))]!;
    partial.place(task, finishes(task).indexOf(Math.min(...finishes(task))));
    left.delete(task);
  }
  return partial.schedule;
}

const sampled = (mostTasks: number, mostMachines: number): fc.Arbitrary<Instance> =>
  fc
    .tuple(
      fc.nat(),
      fc.integer({ min: 1, max: mostTasks }),
      fc.integer({ min: 1, max: mostMachines }),
      fc.subarray([...FEATURES]),
    )
    .map(([seed, tasks, machines, features]) => sampleInstance(Random.of(seed), tasks, machines, features));
const tied = fc
  .array(fc.integer({ min: 0, max: 3 }), { minLength: 36, maxLength: 36 })
  .chain((times) =>
    fc
      .constantFrom(undefined, times.slice(0, 12))
      .map((release) => buildInstance({ work: { times, machines: 3 }, release })),
  );

/** Equal and nearly equal speeds and lengths, where rounding alone may decide. */
const closeSpeeds = fc
  .record({
    mips: fc.array(fc.constantFrom(1, 3, 3 + 4e-16, 7, 1000), { minLength: 2, maxLength: 12 }),
    length: fc.array(fc.oneof(fc.nat(5), fc.nat().map(Math.sqrt)), { minLength: 1, maxLength: 200, size: "max" }),
    spacing: fc.constantFrom(0, 0, 0.3, 50, 1e5, 1e7),
  })
  .map(({ spacing, ...work }) => buildInstance({ work, release: work.length.map((_, task) => (task % 17) * spacing) }));

const rareArrivals = fc
  .tuple(sampled(150, 6), fc.integer({ min: 1, max: 50 }))
  .map(([{ edges: _, ...instance }, gap]) => ({
    ...instance,
    release: Float64Array.from({ length: instance.tasks }, (_, task) => ((task * 37) % instance.tasks) * gap),
  }));

const plainly = ({ assignment, order }: Schedule): number[][] => [Array.from(assignment), Array.from(order!)];
const bySufferage = ([best, second = Infinity]: number[]): number => second - best!;

it.each([
  { solver: minMin, urgency: ([best]: number[]) => -best! },
  { solver: maxMin, urgency: ([best]: number[]) => best! },
  { solver: sufferage, urgency: bySufferage },
])("$solver.name equals the textbook loop, ties included", async ({ solver, urgency }) => {
  const property = fc.asyncProperty(fc.oneof(sampled(25, 5), tied), async (instance) => {
    const [assignment] = plainly(slowly(instance, urgency));
    expect((await trial(solver, instance)).solution!()).toMatchObject({ assignment });
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

it.each([
  ["random instances", sampled(150, 20)],
  ["close speeds", closeSpeeds],
  ["rare arrivals", rareArrivals],
])("sufferage passes over no task that the textbook loop would take, on %s", async (_, instances) => {
  const property = fc.asyncProperty(instances, async (instance) => {
    const { assignment, order } = checkSchedule(instance, (await trial(sufferage, instance)).solution!() as Schedule);
    expect(plainly({ assignment, order })).toEqual(plainly(slowly(instance, bySufferage)));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

it.each([1, -1] as const)("a tree of tasks chooses as a scan does, with the sign %i", (sign) => {
  const manyTies = fc
    .array(fc.integer({ min: 0, max: 3 }), { minLength: 450, maxLength: 450 })
    .map((times) => buildInstance({ work: { times, machines: 3 }, release: times.slice(0, 150) }));
  const property = fc.property(fc.oneof(sampled(300, 5), manyTies), fc.nat(20), (instance, scanUpTo) => {
    expect(placeBySoonestFinish(instance, sign, scanUpTo)).toEqual(placeBySoonestFinish(instance, sign, Infinity));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

it("a task is ready on each machine when its last parent's data is there", () => {
  const property = fc.property(sampled(40, 5), (instance) => {
    const { first, task: parent, cost } = parentsOf(instance);
    const partial = new PartialSchedule(instance);
    for (const task of defaultOrder(instance)) {
      for (let machine = 0; machine < instance.machines; machine++) {
        const arrivals = Array.from(parent.subarray(first[task], first[task + 1]), (up, index) => {
          return partial.finish[up]! + (partial.schedule.assignment[up] === machine ? 0 : cost[first[task]! + index]!);
        });
        expect(partial.readyOn(task, machine)).toBe(Math.max(instance.release?.[task] ?? 0, ...arrivals));
      }
      partial.placeSoonest(task);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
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
