import { buildSpace } from "@sweeplab/core";
import { expect, it } from "vitest";
import { Candidates } from "../candidates.ts";
import { blendsOf } from "./blends.ts";

it("averages the leaders that have the first one's parameters, and keeps its choices", () => {
  const params = { mode: ["flat", "tree"], x: { min: 0, max: 8 }, depth: { min: 0, max: 8, when: "mode == 'tree'" } };
  const candidates = new Candidates(buildSpace({ params }, undefined, "sampled"));
  const leaders = [
    [0.75, 0.25, 0.5],
    [0.25, 1, 0],
    [0.75, 0.5, 1],
  ].map((point) => candidates.takeAt(point)!.point);
  expect(blendsOf(leaders, candidates).map((blend) => blend.params)).toEqual([{ mode: "tree", x: 3, depth: 6 }]);
});
