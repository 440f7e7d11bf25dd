import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { BatchesAhead } from "./batches-ahead.ts";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const batchOf = (seconds) => ({ cells: [{ expectedSeconds: seconds / 2, seeds: [1, 2] }] });

function queueAt(distanceMs) {
  const [taken, handedBack] = [[], []];
  const take = async () => taken[taken.push({ held: { interruption: new AbortController() } }) - 1];
  const ahead = new BatchesAhead(take, (taking) => handedBack.push(taking));
  ahead.recordTake(distanceMs);
  return { ahead, taken, handedBack };
}

test("the next batch is taken shortly before the present one should end, and goes to one slot", async () => {
  const { ahead, taken, handedBack } = queueAt(100);
  ahead.follow(batchOf(2));
  await vi.advanceTimersByTimeAsync(1700);
  expect(taken).toEqual([]);
  await vi.advanceTimersByTimeAsync(200);
  expect(await Promise.all([ahead.claim(), ahead.claim()])).toEqual([taken[0], undefined]);
  await vi.runAllTimersAsync();
  expect([taken.length, handedBack.length]).toEqual([1, 0]);
});

test.each([
  ["the queue is near", 1, 0.05],
  ["the batch is so long that a round trip does not matter", 100, 3600],
  ["nobody knows how long the batch takes", 100, 0],
])("nothing is fetched ahead when %s", async (_, distanceMs, seconds) => {
  const { ahead, taken } = queueAt(distanceMs);
  ahead.follow(batchOf(seconds));
  await vi.runAllTimersAsync();
  expect(taken).toEqual([]);
});

test.each([
  ["the present batch runs on", () => vi.advanceTimersByTimeAsync(1000)],
  ["its run is withdrawn", ({ taken }) => taken[0].held.interruption.abort()],
  ["the worker stops", ({ ahead }) => ahead.handBackAll()],
])("it is handed back, once, when %s", async (_, happen) => {
  const queue = queueAt(100);
  queue.ahead.follow(batchOf(0.25));
  await vi.advanceTimersByTimeAsync(1);
  await happen(queue);
  expect(await queue.ahead.claim()).toBeUndefined();
  await vi.runAllTimersAsync();
  expect(queue.handedBack).toEqual([queue.taken[0]]);
});
