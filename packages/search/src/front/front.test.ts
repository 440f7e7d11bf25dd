import { buildSpace, type Costs, dominates, frontOf, type Params, Random } from "@sweeplab/core";
import { hypervolume, mean, square } from "@sweeplab/stats";
import { expect, it } from "vitest";
import { createStrategy } from "../create.ts";
import type { AskedTrial, Observation, Proposal, SearchScope, SearchSettings } from "../strategy.ts";
import { undominatedBoxes } from "./boxes.ts";
import { expectedGain } from "./gain.ts";

const UNIT = { min: 0, max: 1 };
const space = buildSpace({ params: { x: UNIT, y: UNIT, z: UNIT } }, undefined, "sampled");
const scopeOf = (more: Partial<SearchScope> = {}): SearchScope => ({
  space,
  instances: 1,
  seeds: undefined,
  deterministic: false,
  objectives: 2,
  ...more,
});

const volumeOf = (points: readonly Costs[], reference: Costs): number => hypervolume(points, reference, () => 0).volume;

/** Its front is where y is 0.3 and z is 0.7, and has a hypervolume of 2/3 against (1, 1). */
function planted(params: Params): Costs {
  const [x, y, z] = [params.x, params.y, params.z] as [number, number, number];
  const excess = 3 * (square(y - 0.3) + square(z - 0.7));
  return [x + excess, 1 - Math.sqrt(x) + excess];
}

/** Keeps `slots` trials untold. `run` gives no costs for a failure. */
function search(settings: SearchSettings, scope: SearchScope, run: (trial: Proposal) => Costs | undefined, slots = 1) {
  const strategy = createStrategy(settings, scope);
  const asked: (AskedTrial & Proposal)[] = [];
  for (let told = 0; ; ) {
    const heard: [number, Observation][] = [];
    for (; asked.length - told >= slots; told++) {
      const [cost = Infinity, ...otherCosts] = run(asked[told]!) ?? [];
      heard.push([told, cost === Infinity ? { cost } : { cost, otherCosts }]);
      strategy.tell(...heard.at(-1)!);
    }
    const proposal = strategy.ask();
    if (!proposal) return asked;
    asked.push({ ...proposal, heard });
  }
}

it.each([2, 3, 4])("expects the gain in hypervolume that sampling finds, with %i objectives", (count) => {
  const random = Random.of("gain", count);
  const draw = (): number[] => Array.from({ length: count }, () => random.float());
  const points = frontOf(Array.from({ length: 8 }, draw), (costs) => costs);
  const reference = points[0]!.map(() => 1);
  const scales = reference.map(() => ({ warp: (cost: number) => 2 * cost, bends: [], lowSlope: 0.5 }));
  const gainOf = expectedGain(undominatedBoxes(points, reference, Infinity), scales);
  const before = volumeOf(points, reference);
  const sampled = Array.from({ length: 4000 }, () => {
    const point = reference.map(() => 0.3 + 0.1 * random.normal());
    return volumeOf([...points, point], reference) - before;
  });
  expect(gainOf(reference.map(() => ({ mean: 0.6, deviation: 0.2 }))) / mean(sampled)).toBeCloseTo(1, 1);
});

it.each([
  { name: "one trial at a time", slots: 1, noise: 0, least: 0.62 },
  { name: "8 at a time", slots: 8, noise: 0, least: 0.6 },
  { name: "noise", slots: 1, noise: 0.03, least: 0.59 },
])("finds a planted front beside a region that fails, with $name", ({ slots, noise, least }) => {
  const random = Random.of("noise");
  const run = ({ params }: Proposal): Costs | undefined =>
    Number(params.y) > 0.7 ? undefined : planted(params).map((cost) => cost + noise * random.normal());
  const asked = search({ strategy: "auto", trials: 50, seed: 1 }, scopeOf(), run, slots);
  expect(
    volumeOf(
      asked.map(({ params }) => planted(params)),
      [1, 1],
    ),
  ).toBeGreaterThan(least);
  expect(asked.filter(({ params }) => Number(params.y) > 0.7).length).toBeLessThan(12);
});

it("keeps filling in a front that is too large to model at once, and is restored exactly", () => {
  const settings = { strategy: "auto", trials: 130, seed: 1 } as const;
  const scope = scopeOf({ space: buildSpace({ params: { x: UNIT } }, undefined, "sampled") });
  const asked = search(settings, scope, ({ params: { x } }) => [Number(x), 1 - Number(x)]);
  const xs = asked.map(({ params }) => Number(params.x)).sort((a, b) => a - b);
  expect(Math.max(...[...xs, 1].map((x, at) => x - (xs[at - 1] ?? 0)))).toBeLessThan(0.03);
  expect(() => createStrategy(settings, scope, { asked: asked.slice(0, 30) })).not.toThrow();
});

it("screens on a few of many instances, and runs a spread of the front on all", () => {
  const instances = 20;
  const run = ({ params, instance }: Proposal): Costs => planted(params).map((cost) => cost * (1 + instance));
  const asked = search({ strategy: "auto", trials: 300, seed: 1 }, scopeOf({ instances }), run, 4);
  const counts = new Map<Params, number>();
  for (const { params } of asked) counts.set(params, (counts.get(params) ?? 0) + 1);
  const whole = [...counts].flatMap(([params, count]) => (count === instances ? [planted(params)] : []));
  expect(asked.length).toBeGreaterThan(295);
  expect(counts.size).toBeGreaterThan(50);
  expect(whole.filter((costs) => !whole.some((other) => dominates(other, costs))).length).toBeGreaterThanOrEqual(6);
  expect(volumeOf(whole, [1, 1])).toBeGreaterThan(0.53);
});

it("refuses too few trials for a front", () => {
  const create = () => createStrategy({ strategy: "race", trials: 30, seed: 1 }, scopeOf({ instances: 20 }));
  expect(create).toThrow("give at least 40");
});
