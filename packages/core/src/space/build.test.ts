import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../errors.ts";
import type { Parameters, Params } from "../parameters.ts";
import { buildSpace, type SpaceEntry } from "./build.ts";
import { positionOf, valueAt } from "./dimension.ts";
import { gridPoints, gridSize } from "./grid.ts";
import type { SpaceMode } from "./read-dimension.ts";
import { SpaceRules } from "./space.ts";
import type { WrittenParameter } from "./written.ts";

const declared: Parameters = {
  lambda: { type: "real", description: "", default: 2, above: 1, tune: { min: 1.01, max: 4, log: true } },
  population: { type: "integer", description: "", default: 20, min: 2, tune: { min: 5, max: 100 } },
  start: { type: "choice", description: "", default: "random", choices: ["greedy", "random"] },
};

const grid = (entry: SpaceEntry): Params[] => [...gridPoints(buildSpace(entry, undefined, "grid"))];
const defaultOf = (entry: SpaceEntry, parameters?: Parameters): Params | undefined =>
  new SpaceRules(buildSpace(entry, parameters, "sampled")).assemble((dimension) => dimension.default);

describe("grids", () => {
  it.each<[WrittenParameter, unknown[]]>([
    [{ min: -0.3, max: 0.3, step: 0.1 }, [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]],
    [{ min: 10, max: 45, step: 10 }, [10, 20, 30, 40]],
    [{ min: 1, max: 2, step: 5 }, [1]],
    [{ min: 1e-8, max: 3e-8, step: 1e-8 }, [1e-8, 2e-8, 3e-8]],
    [{ min: 0.0001, max: 0.1, points: 4, log: true }, [0.0001, 0.001, 0.01, 0.1]],
    [{ min: -0.1, max: 0.2, points: 4 }, [-0.1, 0, 0.1, 0.2]],
    [{ min: 0, max: 1, points: 4 }, [0, 0.333333333333, 0.666666666667, 1]],
    [{ min: 1, max: 3, points: 9, type: "integer" }, [1, 2, 3]],
    [
      [1, "a", 1, true],
      [1, "a", true],
    ],
  ])("lists the values of %j", (x, values) => {
    expect(grid({ params: { x } }).map((params) => params.x)).toEqual(values);
  });

  it("leaves out inactive parameters and forbidden points, whatever the written order", () => {
    const depth = { choices: [1, 2, 3], when: "mode == 'tree'" };
    const prune = { choices: [true, false], when: "depth > 2" };
    expect(grid({ params: { prune, depth, mode: ["flat", "tree"] }, forbid: ["depth == 2"] })).toEqual([
      { mode: "flat" },
      { mode: "tree", depth: 1 },
      { mode: "tree", depth: 3, prune: true },
      { mode: "tree", depth: 3, prune: false },
    ]);
  });

  it("counts without listing, and does not multiply exclusive branches", () => {
    const wide = { min: 1, max: 100_000, step: 1 };
    expect(gridSize(buildSpace({ params: { a: wide, b: wide, c: wide } }, undefined, "grid"))).toBe(1e15);
    const params = { mode: [1, 2], a: { ...wide, when: "mode == 1" }, b: { ...wide, when: "mode == 2" } };
    expect(gridSize(buildSpace({ params }, undefined, "grid"))).toBe(200_000);
  });

  it("fills in declared defaults", () => {
    expect([...gridPoints(buildSpace({ params: { lambda: 1.5 } }, declared, "grid"))]).toEqual([
      { lambda: 1.5, population: 20, start: "random" },
    ]);
  });
});

describe("sampled spaces", () => {
  it("starts from the solver's defaults, or the nearest values that the entry allows", () => {
    expect(defaultOf({ params: "tune" }, declared)).toEqual({ lambda: 2, population: 20, start: "random" });
    const params = { lambda: { min: 1.1, max: 1.5 }, population: [5, 30, 90], start: "greedy" };
    expect(defaultOf({ params }, declared)).toEqual({ lambda: 1.5, population: 30, start: "greedy" });
  });

  it("moves a forbidden default, except where the user chose it", () => {
    const params = { a: { min: 0, max: 1, default: 0.2 }, b: { min: 0, max: 1 } };
    const moved = defaultOf({ params, forbid: ["b > a"] })!;
    expect(moved.a).toBe(0.2);
    expect(moved.b).toBeLessThanOrEqual(0.2);
  });

  it("keeps values in range and rounded, and finds their positions again", () => {
    const params = {
      whole: { min: 1, max: 64, type: "integer", log: true },
      rounded: { min: 0.004, max: 0.996, digits: 2 },
      narrow: { min: 1e6, max: 1e6 + 1 },
      signed: { min: -1, max: 1 },
    } as const;
    const { dimensions } = buildSpace({ params }, undefined, "sampled");
    const valuesAt = (position: number): unknown[] => dimensions.map((dimension) => valueAt(dimension, position));
    expect(valuesAt(0)).toEqual([1, 0.01, 1e6, -1]);
    expect(valuesAt(0.5)).toEqual([6, 0.5, 1e6 + 0.5, 0]);
    expect(valuesAt(1)).toEqual([64, 0.99, 1e6 + 1, 1]);
    const roundTrip = fc.property(fc.double({ min: 0, max: 1, noNaN: true }), (position) => {
      for (const dimension of dimensions) {
        const value = valueAt(dimension, position);
        expect(valueAt(dimension, positionOf(dimension, value))).toBeCloseTo(Number(value), 9);
      }
    });
    fc.assert(roundTrip, { seed: 1 });
  });
});

describe("bad input", () => {
  const range = { min: 2, max: 3 };
  it.each<[SpaceEntry, SpaceMode, string, RegExp]>([
    [{ params: { lamda: 2 } }, "grid", "params.lamda", /did you mean lambda\?/],
    [{ params: { lambda: [2, 1] } }, "grid", "params.lambda", /received 1; .* above 1/],
    [{ params: { lambda: { min: 0.5, max: 2 } } }, "sampled", "params.lambda", /received 0.5/],
    [{ params: { lambda: range } }, "grid", "params.lambda", /add step or points/],
    [{ params: "tune" }, "grid", "params", /add search/],
    [{ params: { lambda: { min: 3, max: 2 } } }, "sampled", "params.lambda.max", /below min/],
    [{ params: { lambda: { ...range, default: 4 } } }, "sampled", "params.lambda.default", /from 2 to 3/],
    [{ params: { lambda: { ...range, step: 1e-20 } } }, "grid", "params.lambda", /too fine/],
    [{ params: { population: { ...range, step: 0.5 } } }, "grid", "params.population.step", /whole/],
    [{ params: { start: range } }, "sampled", "params.start", /greedy, random/],
    [{ params: { lambda: { ...range, when: "strat == 1" } } }, "sampled", "params.lambda.when", /mean start\?/],
    [{ params: { lambda: { ...range, when: "lambda > 2" } } }, "sampled", "params.lambda.when", /lambda → lambda/],
    [{ forbid: ["lambda > 9", "start == greedy"] }, "grid", "forbid.1", /text needs quotes/],
    [{ forbid: ["lambda > 0"] }, "grid", "forbid", /every configuration/],
    [{ params: "tune", forbid: ["lambda > 0"] }, "sampled", "forbid", /every configuration/],
  ])("refuses %j under %s", (entry, mode, path, message) => {
    expect.assertions(3);
    try {
      buildSpace(entry, declared, mode);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      expect((error as InputError).message).toMatch(message);
      expect((error as InputError).path?.join(".")).toBe(path);
    }
  });
});

it("samples a log range by its distance from the bound that it must exceed", () => {
  const declared = { rate: { type: "real", description: "", default: 1.5, above: 1 } };
  const [rate] = buildSpace({ params: { rate: { min: 1.01, max: 2, log: true } } }, declared, "sampled").dimensions;
  expect([0, 0.5, 1].map((position) => valueAt(rate, position))).toEqual([1.01, 1.1, 2]);
  expect(positionOf(rate, 1.1)).toBeCloseTo(0.5);
});
