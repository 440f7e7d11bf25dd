import { Random } from "@sweeplab/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { buildInstance } from "../parts.ts";
import { timelineOf } from "../scoring/timeline.ts";
import { sampleInstance } from "../testing/sample-instance.ts";
import { type Arrival, simulate } from "./simulator.ts";

it("shows a policy the very times at which its schedule is later scored", () => {
  const property = fc.property(fc.nat(), fc.subarray(["release", "load", "zeros"] as const), (seed, features) => {
    const random = Random.of(seed);
    const instance = sampleInstance(random, 20, 3, features);
    const seen = new Map<number, number>();
    const schedule = simulate(instance, ({ now, arrived, completed, dispatch }) => {
      for (const { task } of completed) seen.set(task, now);
      for (const arrival of arrived) {
        expect(now).toBe(instance.release?.[arrival.task] ?? 0);
        dispatch(arrival, random.below(3));
      }
    });
    const { finish } = timelineOf(instance, schedule);
    for (const [task, time] of seen) expect(finish[task]).toBe(time);
    if (features.includes("release")) expect(seen.size).toBeGreaterThan(0);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

const instance = buildInstance({ work: { length: [1, 1], mips: [1] }, release: [0, 5] });

it("refuses a policy that lets a machine idle, and then gives it a task that was waiting", () => {
  const held: Arrival[] = [];
  const late = (): unknown =>
    simulate(instance, ({ now, arrived, dispatch }) => {
      held.push(...arrived);
      if (now > 0) for (const arrival of held) dispatch(arrival, 0);
    });
  expect(late).toThrow("machine 0 stood idle while task 0 waited");
});

it("refuses a policy that forgets tasks", () => {
  expect(() => simulate(instance, () => {})).toThrow("never dispatched 2 tasks");
});
