import { describe, expect, it } from "vitest";
import type { Parameters, Params } from "../parameters.ts";
import { Random } from "../random.ts";
import { buildSpace, type SpaceEntry } from "./build.ts";
import { valueAt } from "./dimension.ts";
import { gridPoints, gridSize } from "./grid.ts";
import { fits, SpaceRules } from "./space.ts";

const sampled = (entry: SpaceEntry, declared?: Parameters) => buildSpace(entry, declared, "sampled");
const grid = (entry: SpaceEntry, declared?: Parameters): string[] =>
  [...gridPoints(buildSpace(entry, declared, "grid"))].map((params) => Object.values(params).join(" "));

const chain = {
  c: { min: "b", max: "b + 5", type: "integer" },
  b: { min: "a", max: "a + 5", type: "integer" },
  a: { min: 1, max: 10_000, type: "integer" },
} as const;

describe("dependent ranges", () => {
  it("cover every offset evenly, and give back the position of each", () => {
    const space = sampled({ params: chain });
    const [rules, random, seen] = [new SpaceRules(space), Random.of("chain"), new Map<string, number>()];
    for (let draw = 0; draw < 3600; draw++) {
      const params = rules.assemble((dimension) => valueAt(dimension, random.float()))!;
      const offsets = `${Number(params.b) - Number(params.a)} ${Number(params.c) - Number(params.b)}`;
      seen.set(offsets, (seen.get(offsets) ?? 0) + 1);
      const point = rules.pointOf(params);
      expect(rules.assemble((dimension, index) => valueAt(dimension, point[index]!))).toEqual(params);
      expect(fits(rules, params)).toBe(true);
    }
    expect(seen.size).toBe(36);
    expect(Math.min(...seen.values())).toBeGreaterThan(60);
    expect(gridSize(space)).toBe(360_000);
  });

  it("leave out the combinations whose range is empty", () => {
    const entry = { params: { a: [1, 3, 4], b: { min: "a", max: 3, step: 1 } } };
    expect(grid(entry)).toEqual(["1 1", "1 2", "1 3", "3 3"]);
    expect(gridSize(buildSpace(entry, undefined, "grid"))).toBe(4);
  });

  it("are inactive with their parent", () => {
    const params = { on: [false, true], a: { choices: [2], when: "on" }, b: { min: 0, max: "a", points: 2 } };
    expect(grid({ params })).toEqual(["false", "true 2 0", "true 2 2"]);
  });

  it("stay within what the solver declares", () => {
    const declared: Parameters = {
      a: { type: "integer", description: "", default: 2 },
      b: { type: "real", description: "", default: 1, above: 0, max: 3 },
    };
    expect(grid({ params: { b: { min: "a - 2", max: "a + 5", step: 1 } } }, declared)).toEqual(["2 1", "2 2", "2 3"]);
  });

  it("move a default whose range is empty", () => {
    const space = sampled({ params: { a: { min: 0, max: 10 }, b: { min: 9, max: "a" } } });
    expect(new SpaceRules(space).assemble((dimension) => dimension.default)!.a).toBeGreaterThanOrEqual(9);
  });

  it("are plain ranges when their formulas read no parameter", () => {
    expect(sampled({ params: { a: { min: 1, max: "2^10" } } })).toEqual(
      sampled({ params: { a: { min: 1, max: 1024 } } }),
    );
  });

  it.each<[SpaceEntry["params"], RegExp]>([
    [{ size: [1], b: { min: 0, max: "sise" } }, /"sise", which is no parameter; did you mean size/],
    [{ a: { min: 0, max: "b" }, b: { min: 0, max: "a" } }, /ranges depend on each other \(a → b → a\)/],
    [{ a: [1, 2], b: { min: "a + 1", max: "a" } }, /the range of b is empty/],
    [{ b: { min: 0, max: "10k" } }, /cannot read "10k"/],
  ])("refuse %j", (params, message) => {
    expect(() => sampled({ params })).toThrow(message);
  });
});

describe("start", () => {
  const params = { mode: ["flat", "tree"], depth: { min: 2, max: 6, step: 2, when: "mode == 'tree'" } };

  it("is completed with defaults, which follow the values given", () => {
    expect(sampled({ params: chain, start: [{ a: 7 }, { a: 7, b: 10 }] }).starts).toEqual([{ a: 7, b: 10, c: 13 }]);
    expect(sampled({ params, start: [] })).not.toHaveProperty("starts");
  });

  it("comes first in a grid, once, also from off the grid", () => {
    const entry = { params, start: [{ mode: "tree", depth: 9 }, { mode: "tree" }] as Params[] };
    expect(grid(entry)).toEqual(["tree 9", "tree 4", "flat", "tree 2", "tree 6"]);
    expect(gridSize(buildSpace(entry, undefined, "grid"))).toBe(5);
  });

  it.each<[Params, RegExp]>([
    [{ dept: 2 }, /did you mean depth/],
    [{ mode: "tre" }, /not among the choices.*did you mean tree/],
    [{ depth: 2 }, /depth is not used in this configuration: it needs mode == 'tree'/],
    [{ mode: "tree", depth: 8 }, /give a value from 2 to 6/],
    [{ mode: "tree", depth: 2.5 }, /whole numbers/],
    [{ mode: "tree", depth: 6 }, /forbid excludes/],
  ])("refuses %j", (start, message) => {
    expect(() => sampled({ params, forbid: ["depth == 6"], start: [start] })).toThrow(message);
  });

  it.each<[Params, boolean]>([
    [{ mode: "flat" }, true],
    [{ depth: 2, mode: "tree" }, true],
    [{ depth: 3, mode: "tree" }, true],
    [{ mode: "tree", depth: 5 }, false],
    [{ mode: "tree", depth: 6 }, false],
    [{ mode: "tree", depth: 8 }, false],
    [{ mode: "tree", depth: "2" }, false],
    [{ mode: "tree" }, false],
    [{ mode: "flat", depth: 2 }, false],
    [{ mode: "flat", other: 2 }, false],
    [{ mode: "ring" }, false],
  ])("counts towards what fits: %j is %s", (stored, expected) => {
    const space = sampled({ params, forbid: ["depth == 6"], start: [{ mode: "tree", depth: 3 }] });
    expect(fits(space, stored)).toBe(expected);
  });
});

it("moves a forbidden default that was left undefined", () => {
  const space = sampled({ params: { a: { choices: [1, 2], default: undefined } }, forbid: ["a == 2"] });
  expect(space.dimensions[0]!.default).toBe(1);
});
