import { PROTOCOL } from "@sweeplab/queue";
import { expect, it, onTestFinished, vi } from "vitest";
import { Roster } from "./roster.ts";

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
  const roster = new Roster(abilities, (line) => lines.push(line));
  roster.update([manifestOf("a", changes)]);
  roster.update([manifestOf("a", changes)]);
  expect(roster.inTurn()).toEqual([]);
  expect(roster.describe()).toEqual({ serves: [], refusals: { a: expect.stringContaining(reason) } });
  expect(lines).toEqual([expect.stringContaining(reason)]);
});

it("refuses a batch with code, whatever its manifest said", () => {
  const batch = { solver: { code: { blobs: [], settings: {} } } };
  expect(new Roster(abilities, () => {}).refuseBatch(batch)).toContain("--allow-code");
  expect(new Roster({ ...abilities, allowCode: true }, () => {}).refuseBatch(batch)).toBeUndefined();
});

function rosterOf(...queues) {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => vi.useRealTimers());
  const roster = new Roster(abilities, () => {});
  roster.update(queues.map((queue) => manifestOf(queue)));
  /** Gives the next run one batch, which lasts as `msOf` says, and names that run. */
  function serve(msOf, fault) {
    const [{ manifest, account }] = roster.inTurn();
    const settle = account.begin(1);
    vi.advanceTimersByTime(msOf[manifest.queue]);
    settle(fault);
    return manifest.queue;
  }
  return { roster, serve };
}

it("shares time rather than turns, and starts a newcomer level with the others", () => {
  const { roster, serve } = rosterOf("S");
  const msOf = { S: 3000, q: 1000 };
  for (let batch = 0; batch < 100; batch++) serve(msOf);
  roster.update([manifestOf("S"), manifestOf("q")]);
  expect(Array.from({ length: 8 }, () => serve(msOf)).join("")).toBe("SqqqSqqq");
});

it("rests from a run that this host cannot serve, says why, and tries again", () => {
  const { roster, serve } = rosterOf("a");
  serve({ a: 1 }, "no python");
  expect(roster.inTurn()).toEqual([]);
  vi.advanceTimersByTime(250);
  serve({ a: 1 }, "no python");
  expect(roster.describe()).toEqual({ serves: [], refusals: { a: "no python" } });
  vi.advanceTimersByTime(500);
  serve({ a: 1 });
  expect(roster.describe()).toEqual({ serves: ["a"], refusals: {} });
});
