import { PROTOCOL } from "@sweeplab/queue";
import { expect, it, onTestFinished, vi } from "vitest";
import { KnownRuns } from "./known-runs.ts";

const abilities = { versions: ["scheduling@1", "pso@2"], fingerprint: "x64", allowCode: false };
const manifestOf = (queue, changes = {}) => ({
  protocol: PROTOCOL,
  queue,
  run: queue,
  sweep: queue,
  version: "9.9.9",
  fingerprint: "x64",
  needs: ["scheduling@1", "pso@2"],
  userCode: false,
  ...changes,
});

it.each([
  [{ needs: ["pso@3"] }, "lacks pso@3; install sweeplab 9.9.9"],
  [{ protocol: PROTOCOL + 1 }, "protocol"],
  [{ fingerprint: "arm" }, "floating-point"],
  [{ userCode: true }, "--allow-code"],
])("stays away from a run with %j, and says why once", (changes, reason) => {
  const lines = [];
  const runs = new KnownRuns(abilities, (line) => lines.push(line));
  runs.update([manifestOf("a", changes)]);
  runs.update([manifestOf("a", changes)]);
  expect(runs.leastServedFirst()).toEqual([]);
  expect(runs.describe()).toEqual({ serves: [], refusals: { a: expect.stringContaining(reason) } });
  expect(lines).toEqual([expect.stringContaining(reason)]);
});

it("refuses a batch with code, whatever its manifest said", () => {
  const batch = { solver: { code: { blobs: [], settings: {} } } };
  expect(new KnownRuns(abilities, () => {}).refuseBatch(batch)).toContain("--allow-code");
  expect(new KnownRuns({ ...abilities, allowCode: true }, () => {}).refuseBatch(batch)).toBeUndefined();
});

function runsOf(...queues) {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => vi.useRealTimers());
  const runs = new KnownRuns(abilities, () => {});
  runs.update(queues.map((queue) => manifestOf(queue)));
  /** Gives the next run one batch, which lasts as `msOf` says, and names that run. */
  function serve(msOf, fault) {
    const [{ manifest, usage }] = runs.leastServedFirst();
    const recordEnd = usage.begin(1);
    vi.advanceTimersByTime(msOf[manifest.queue]);
    recordEnd(fault);
    return manifest.queue;
  }
  return { runs, serve };
}

it("shares time rather than turns, and starts a new run level with the others", () => {
  const { runs, serve } = runsOf("S");
  const msOf = { S: 3000, q: 1000 };
  for (let batch = 0; batch < 100; batch++) serve(msOf);
  runs.update([manifestOf("S"), manifestOf("q")]);
  expect(Array.from({ length: 8 }, () => serve(msOf)).join("")).toBe("SqqqSqqq");
});

it("backs off from a run that this host cannot serve, says why, and tries again", () => {
  const { runs, serve } = runsOf("a");
  serve({ a: 1 }, "no python");
  expect(runs.leastServedFirst()).toEqual([]);
  vi.advanceTimersByTime(250);
  serve({ a: 1 }, "no python");
  expect(runs.describe()).toEqual({ serves: [], refusals: { a: "no python" } });
  vi.advanceTimersByTime(500);
  serve({ a: 1 });
  expect(runs.describe()).toEqual({ serves: ["a"], refusals: {} });
});
