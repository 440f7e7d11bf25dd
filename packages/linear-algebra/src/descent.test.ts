import { expect, it } from "vitest";
import { descend } from "./descent.ts";

it("follows Rosenbrock's curved valley to its end", () => {
  const evaluate = ([x, y]: Float64Array) => ({
    value: 100 * (y - x * x) * (y - x * x) + (1 - x) * (1 - x),
    gradient: () => Float64Array.of(-400 * x * (y - x * x) - 2 * (1 - x), 200 * (y - x * x)),
  });
  const end = descend({ evaluate, maxEvaluations: 200, tolerance: 1e-14 }, Float64Array.of(0, 1));
  expect([...end]).toEqual([expect.closeTo(1, 4), expect.closeTo(1, 4)]);
});

it("steps back from where the function is undefined", () => {
  const evaluate = ([x]: Float64Array) => ({
    value: 10 * x - Math.log(x),
    gradient: () => Float64Array.of(10 - 1 / x),
  });
  expect(descend({ evaluate, maxEvaluations: 50, tolerance: 1e-12 }, Float64Array.of(0.5))[0]).toBeCloseTo(0.1, 4);
});
