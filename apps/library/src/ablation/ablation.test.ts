import { buildSpace, fits, Random } from "@sweeplab/core";
import { expect, it } from "vitest";
import { Gains } from "./gains.ts";
import { measurePath } from "./measure.ts";
import { defaultOf, nextStops } from "./path.ts";

function pathTo(entry, target) {
  const space = buildSpace(entry, undefined, "grid");
  const source = defaultOf(space);
  const path = [{ params: source, changed: [] }];
  for (;;) {
    const stops = nextStops(space, source, target, path.at(-1));
    for (const { params } of stops) expect(fits(space, params)).toBe(true);
    if (stops.length === 0) return path.map(({ params }) => params);
    path.push(stops[0]);
  }
}

it("changes parameters together where no single change is allowed", () => {
  const flag = { choices: [0, 1], default: 0 };
  const entry = { params: { a: flag, b: flag, c: flag }, forbid: ["a != b"] };
  expect(pathTo(entry, { a: 1, b: 1, c: 1 })).toEqual([
    { a: 0, b: 0, c: 0 },
    { a: 0, b: 0, c: 1 },
    { a: 1, b: 1, c: 1 },
  ]);
});

it("keeps a value within a range that depends on another", () => {
  const params = { size: { choices: [8, 2], default: 8 }, elite: { min: 1, max: "size", step: 1, default: 6 } };
  expect(pathTo({ params }, { size: 2, elite: 1 })).toEqual([
    { size: 8, elite: 6 },
    { size: 8, elite: 1 },
    { size: 2, elite: 1 },
  ]);
});

it("drops a parameter that goes out of use, and starts from an allowed configuration", () => {
  const params = { mode: ["a", "b", "c"], rate: { choices: [1, 2], when: "mode != 'c'" } };
  expect(pathTo({ params, forbid: ["mode == 'a'"] }, { mode: "c" })).toEqual([{ mode: "b", rate: 1 }, { mode: "c" }]);
});

it.each([
  ["mean", "instances", 8, 3, 0.75],
  ["mean", "seeds", 2, 10, 0.75],
  ["geometric mean", "seeds", 2, 10, Math.log(0.7) / Math.log(0.6)],
])("covers the true share of a %s over %s about 95 times in 100", (average, unit, instances, seeds, truth) => {
  const random = Random.of("coverage");
  const table = (level) =>
    Array.from({ length: instances }, () => Array.from({ length: seeds }, () => level + 5 * random.normal()));
  const gains = new Gains(average, "minimize", unit);
  const covered = Array.from({ length: 2000 }, () => {
    const [first, middle, last] = [100, 70, 60].map(table);
    const { low, high } = gains.shareOf([first, middle], [first, last]).interval;
    return low <= truth && truth <= high;
  }).filter(Boolean);
  expect(covered.length / 2000).toBeGreaterThan(0.93);
  expect(covered.length / 2000).toBeLessThan(0.97);
});

it.each(["minimize", "maximize"])("scales each instance where values have no ratios, to %s", (direction) => {
  const sign = direction === "maximize" ? -1 : 1;
  const path = [
    [4, 4e9],
    [1, 3e9],
    [0, 0],
  ].map((values) => values.map((value) => [sign * value]));
  const { average, tables } = measurePath(path, undefined, direction);
  expect(average).toBe("mean scaled");
  const gains = new Gains(average, direction, "instances");
  expect(gains.shareOf([tables[0], tables[1]], [tables[0], tables[2]]).estimate).toBe(0.5);
  const ranks = measurePath(path, "mean rank", direction).tables;
  expect(new Gains("mean rank", direction, "instances").between(ranks[0], ranks[2]).estimate).toBe(2);
});
