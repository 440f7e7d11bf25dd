import { expect, it } from "vitest";
import { type Costs, dominates, frontOf, spreadOver } from "./front.ts";
import { resolveObjective } from "./objective.ts";
import { Random } from "./random.ts";
import { sharesOf } from "./trade-off.ts";

const itself = (costs: Costs): Costs => costs;

it("needs one strict gain to dominate", () => {
  expect([dominates([1, 2], [1, 3]), dominates([1, 2], [1, 2]), dominates([1, 3], [2, 2])]).toEqual([
    true,
    false,
    false,
  ]);
});

it.each([2, 3, 5])("keeps exactly the undominated points, ties included, with %i objectives", (count) => {
  const random = Random.of("front", count);
  for (let round = 0; round < 50; round++) {
    const points = Array.from({ length: 40 }, () => Array.from({ length: count }, () => random.below(5)));
    const expected = points.filter((point) => !points.some((other) => dominates(other, point)));
    expect(frontOf(points, itself)).toEqual(expected.toSorted());
  }
});

it("spans a front with its ends first, however its points crowd and whatever its units", () => {
  const front = [0, 0.01, 0.02, 0.03, 0.26, 0.5, 0.52, 0.75, 0.99, 1].map((x) => [x, 1000 * (1 - x)]);
  const chosen = (count: number) => spreadOver(front, itself, count).map(([x]) => x);
  expect(chosen(5)).toEqual([0, 1, 0.5, 0.75, 0.26]);
  expect(new Set(chosen(99)).size).toBe(front.length);
  expect(spreadOver([front[0]!, front[0]!], itself, 5)).toHaveLength(2);
});

it("reads a list of objectives, and takes a list of one for that one", () => {
  expect(resolveObjective([{ maximize: "accuracy" }, "size"])).toEqual({
    direction: "maximize",
    weights: { accuracy: 1 },
    others: [{ name: "size", direction: "minimize" }],
  });
  expect(resolveObjective(["loss"])).toStrictEqual(resolveObjective("loss"));
  expect(() => resolveObjective(["loss", { maximize: "loss" }])).toThrow("loss is listed twice");
  expect(() => resolveObjective(["loss", { weights: { a: 1 } }])).toThrow("each of several objectives is one metric");
});

it("gives a later objective its weight, and the earlier ones the rest", () => {
  const objective = resolveObjective(["makespan", "cost", "energy"]);
  expect(sharesOf(objective, {})).toEqual([1, 0, 0]);
  expect(sharesOf(objective, { weight_cost: 0.25, weight_energy: 0.5 })).toEqual([0.375, 0.125, 0.5]);
});
