import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { Board } from "./board.ts";

test("a list of many sweeps with failures counts them a few at a time", async () => {
  const status = { revision: 1, state: "finished", planned: 2, done: 2, failed: 1, failures: [], obstacles: [] };
  const glances = Array.from({ length: 150 }, (_, name) => ({ status: { ...status, name }, phase: String(name) }));
  const lookout = { all: () => glances, newestAttempt: () => 1 };
  const counts = { running: 0, most: 0 };
  const board = new Board(lookout, { latest: { running: [], faults: [] } }, async (reference) => {
    counts.most = Math.max(counts.most, ++counts.running);
    await setImmediate();
    counts.running--;
    return { value: [{ ...status, failures: [reference] }], cpuSeconds: 0 };
  });
  expect((await board.sweeps()).map(({ failures }) => failures)).toEqual(glances.map(({ phase }) => [`${phase}@1`]));
  expect(counts.most).toBe(2);
});
