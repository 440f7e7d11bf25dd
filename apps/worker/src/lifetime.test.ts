import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Lifetime } from "./lifetime.ts";

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

const batchOf = (expectedSeconds, solver = {}) => ({ solver, cells: [{ seeds: [1, 2], expectedSeconds }] });

test("only a new worker that will be replaced starts a trial without time to spare", () => {
  const [replaced, plain] = [new Lifetime(100, true), new Lifetime(100)];
  expect([replaced, plain].map((one) => one.deadlineFor(batchOf(80)))).toEqual([140_000, 100_000]);
  vi.setSystemTime(20_000);
  expect(replaced.deadlineFor(batchOf(80))).toBe(100_000);
});

test("a trial is too long if it is expected to outlast a whole job, or has done so", () => {
  const lifetime = new Lifetime(100, true);
  const declined = { attempts: [], outOfTime: true };
  expect(lifetime.tooLongIn(batchOf(101), declined, 0)).toEqual({ trial: 0, seconds: 100 });
  expect(lifetime.tooLongIn(batchOf(99), declined, 0)).toBeUndefined();
  // Cancelled, with time left.
  expect(lifetime.tooLongIn(batchOf(0), { attempts: [] }, 0)).toBeUndefined();
  vi.setSystemTime(99_800);
  expect(lifetime.tooLongIn(batchOf(0), { attempts: [] }, 2000)).toEqual({ trial: 0, seconds: 100 });
  expect(lifetime.tooLongIn(batchOf(0), { attempts: [] }, 50_000)).toBeUndefined();
  expect(lifetime.tooLongIn(batchOf(0), { attempts: [{}] }, 2000)).toBeUndefined();
});

test("a trial with checkpoints may take several jobs", () => {
  const [lifetime, batch] = [new Lifetime(100, true), batchOf(500, { checkpoints: true })];
  expect(lifetime.deadlineFor(batch)).toBe(Infinity);
  vi.setSystemTime(100_000);
  expect(lifetime.tooLongIn(batch, { attempts: [] }, 0)).toBeUndefined();
});
