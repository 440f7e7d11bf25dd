import { PROTOCOL } from "@sweeplab/queue";
import { expect, it } from "vitest";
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
  expect(roster.refusals).toEqual({ a: expect.stringContaining(reason) });
  expect(lines).toEqual([expect.stringContaining(reason)]);
});

it("refuses a batch with code, whatever its manifest said", () => {
  const batch = { solver: { code: { blobs: [], settings: {} } } };
  expect(new Roster(abilities, () => {}).refuseBatch(batch)).toContain("--allow-code");
  expect(new Roster({ ...abilities, allowCode: true }, () => {}).refuseBatch(batch)).toBeUndefined();
});

it("puts each run first in turn", () => {
  const roster = new Roster(abilities, () => {});
  roster.update(["a", "b", "c"].map((queue) => manifestOf(queue)));
  const turn = () => roster.inTurn().map(({ queue }) => queue);
  expect([turn(), turn(), turn()].map((order) => order.join(""))).toEqual(["abc", "bca", "cab"]);
});
