import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { StatusReader } from "./status-reader.ts";

test("a list of many sweeps with failures counts them a few at a time", async () => {
  const status = { revision: 1, state: "finished", planned: 2, done: 2, failed: 1, failures: [], obstacles: [] };
  const sweeps = Array.from({ length: 150 }, (_, name) => ({ status: { ...status, name }, phase: String(name) }));
  const records = { all: () => sweeps, newestAttempt: () => 1 };
  const counts = { running: 0, most: 0 };
  const statuses = new StatusReader(records, { latest: { running: [], faults: [] } }, async (reference) => {
    counts.most = Math.max(counts.most, ++counts.running);
    await setImmediate();
    counts.running--;
    return { value: [{ ...status, failures: [reference] }], cpuSeconds: 0 };
  });
  expect((await statuses.sweeps()).map(({ failures }) => failures)).toEqual(sweeps.map(({ phase }) => [`${phase}@1`]));
  expect(counts.most).toBe(2);
});
