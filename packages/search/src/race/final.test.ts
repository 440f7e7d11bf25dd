import { expect, it } from "vitest";
import type { Candidate } from "../candidates.ts";
import { Final } from "./final.ts";

const candidate = (name: string, costs: number[]): Candidate => ({
  params: { name },
  point: new Float64Array(),
  costs: new Map(costs.entries()),
  told: costs.length,
});

/** The leader is rated above the blend, which has cost 1 on each of its blocks. */
function winner(leaderCosts: number[], hasBlendFailed = false): unknown {
  const [leader, blend] = [
    candidate("leader", leaderCosts),
    candidate(
      "blend",
      leaderCosts.map(() => 1),
    ),
  ];
  const standings = { order: [leader, blend], failed: new Set(hasBlendFailed ? [blend] : []) };
  const final = new Final(80, Infinity, [blend]);
  final.narrow(1, standings);
  return final.placings(standings)[0].params.name;
}

it("keeps the favourite ahead of a leader that may only have been lucky", () => {
  expect(winner([0, 0, 2, 0, 0, 2])).toBe("blend");
});

it("displaces a favourite that was clearly beaten, failed, or ran too little to be beaten", () => {
  expect(winner([0, 0, 0, 0])).toBe("leader");
  expect(winner([0, 0, 2, 0, 0, 2], true)).toBe("leader");
  expect(winner([0, 0, 0])).toBe("leader");
});

it("drops nobody while the final's results are still out", () => {
  const order = [..."abcdefghij"].map((name) => candidate(name, [0]));
  const final = new Final(80, Infinity, []);
  const sizes = [80, 60, 20].map((unrated) => final.narrow(unrated, { order, failed: new Set() }).length);
  expect(sizes).toEqual([8, 6, 3]);
});

it.each([
  [[0, 0, 0, 2, 2], "optimum"],
  [[0, 0, 2, 2, 2], "blend"],
])("lets a model's optimum displace the favourite by a bare majority: %j", (costs, expected) => {
  const [optimum, blend] = [candidate("optimum", costs), candidate("blend", [1, 1, 1, 1, 1])];
  const standings = { order: [optimum, blend], failed: new Set<Candidate>() };
  const final = new Final(80, Infinity, [blend], optimum);
  final.narrow(1, standings);
  expect(final.placings(standings)[0].params.name).toBe(expected);
});
