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
