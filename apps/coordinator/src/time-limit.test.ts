import type { Plan } from "@sweeplab/core";
import { expect, it } from "vitest";
import type { LaneBatcher } from "./dispatch/lane-batcher.ts";
import { Pace, secondsToConfirm, TimeLimit } from "./time-limit.ts";

/** For 40 trials that take their solver 1 ms, in a search that took 2 s to start and then finished 10 a second. */
function estimate(parallel: number | "auto", slots: number): number {
  const plan = { search: { strategy: "tpe", parallel }, instances: [{}] } as Plan;
  const entry = { cores: 1, space: { dimensions: [], forbid: [] } };
  const lane = { entry, durations: { typical: 0.001 } } as unknown as LaneBatcher;
  const pace = new Pace(0);
  pace.record(0, 1000);
  pace.record(2, 2000);
  pace.record(12, 3000);
  return secondsToConfirm(plan, { finalists: 1, seeds: 40 }, [lane], slots, pace);
}

it("expects confirming to go at the search's pace by the clock, on every slot", () => {
  expect(estimate("auto", 2)).toBeCloseTo(6);
  expect(estimate(2, 8)).toBeCloseTo(3);
});

it.each([
  { done: 10, confirming: 10, endsAt: 79 },
  { done: 10, confirming: 40, endsAt: 50 },
  { done: 10, confirming: 60, endsAt: 39 },
  { done: 10, confirming: 500, endsAt: 25 },
  { done: 0, confirming: 500, endsAt: 99 },
])("ends a search of 100 s at $endsAt s, for $confirming s of confirming", ({ done, confirming, endsAt }) => {
  const isUpAt = (seconds: number): boolean => new TimeLimit(100, 0).isUp(done, confirming, seconds * 1000);
  expect([isUpAt(endsAt - 0.1), isUpAt(endsAt + 0.1)]).toEqual([false, true]);
});
