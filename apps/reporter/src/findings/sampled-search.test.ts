import type { Params, SpaceEntry } from "@sweeplab/core";
import { mean, square } from "@sweeplab/stats";
import { describe, expect, test } from "vitest";
import { type Simulation, simulateSearch } from "../../fixtures/simulated-search.ts";
import type { Figure } from "../figures/figure.ts";
import { renderReport } from "../render.ts";
import type { Results } from "../results/results.ts";
import { analyse, findingsOf } from "./analysis.ts";

const UNIT = { min: 0, max: 1 };
const CUBE: SpaceEntry = { params: { x: UNIT, y: UNIT, unused: UNIT } };

function study(results: Results) {
  const findings = findingsOf(analyse(results), { versions: [], definition: null });
  const [parameters] = findings.parameters;
  return {
    ...parameters,
    findings,
    shareOf: (name: string) => parameters.importance?.shares.find(({ source }) => source === name)?.share,
    figure: <Kind extends Figure["kind"]>(kind: Kind) =>
      findings.figures.find((one) => one.kind === kind) as Figure & { kind: Kind },
  };
}

const search = (simulation: Partial<Simulation> & Pick<Simulation, "loss">) =>
  study(simulateSearch({ strategy: "tpe", trials: 120, entry: CUBE, ...simulation }));

/** Over the unit cube, x causes 97% of its variance. */
const bowl = ({ x, y }: Params): number => square(Number(x) - 0.3) + 0.176 * square(Number(y) - 0.7);

const within = (value: number, reach: number) => expect.toSatisfy((found) => Math.abs(found - value) <= reach);

describe.each([
  ["tpe", 900, 6],
  ["race", 300, 12],
  ["random", 240, 4],
] as const)("after %s", (strategy, trials, instances) => {
  test.each([
    ["add to", (value: number, instance: number) => 100 + value + (instance % 5)],
    ["multiply", (value: number, instance: number) => (1 + value) * (1 + 9 * (instance % 5))],
  ])("importance and main effects hold on instances that %s the loss", (_, onInstance) => {
    const loss: Simulation["loss"] = (params, instance, random) =>
      onInstance(bowl(params) + 0.01 * random.normal(), instance);
    const { shareOf, figure, edges } = search({ strategy, trials, instances, loss });
    expect(["x", "y", "unused"].map(shareOf)).toEqual([within(0.97, 0.04), within(0.03, 0.03), within(0, 0.02)]);
    const spans = Object.fromEntries(
      figure("effects").panels.map(({ name, points }) => [
        name,
        Math.max(...points.map((one) => one.mean)) - Math.min(...points.map((one) => one.mean)),
      ]),
    );
    expect([spans.y / spans.x, spans.unused / spans.x]).toEqual([within(0.176, 0.1), within(0, 0.08)]);
    expect(edges).toEqual([]);
  });
});

test("a choice gets the credit for switching a parameter on, and that for what it does then", () => {
  const entry: SpaceEntry = {
    params: { mode: ["flat", "tree"], depth: { ...UNIT, when: "mode == 'tree'" }, unused: UNIT },
  };
  const { shareOf } = search({
    strategy: "race",
    entry,
    loss: ({ mode, depth }) => (mode === "tree" ? 3 * Number(depth) : 2.5),
  });
  // Variances of 0.25 between the modes, and 0.75 in one half.
  expect(["mode", "depth", "unused"].map(shareOf)).toEqual([within(0.4, 0.05), within(0.6, 0.05), within(0, 0.01)]);
});

test("failures, at random or in a region, do not pass for importance", () => {
  const loss: Simulation["loss"] = (params, _, random) =>
    Number(params.unused) > 0.7 || random.float() < 0.1 ? Infinity : bowl(params);
  const { shareOf } = search({ strategy: "race", trials: 200, loss });
  expect(["x", "unused"].map(shareOf)).toEqual([within(0.97, 0.05), within(0, 0.02)]);
});

test.each([1, 2, 3])("pure noise gives no importance, main effect, edge or progress (seed %i)", async (seed) => {
  const { importance, edges, progress, figure, findings } = search({
    seed,
    loss: (_, __, random) => 10 + random.normal(),
  });
  expect([importance, edges, figure("effects")]).toEqual([null, [], undefined]);
  expect(progress?.trend).not.toBe("improving");
  expect(await renderReport(findings, "text")).toMatch(/cannot\s+tell\s+how\s+much/);
});

describe("a race on instances whose accuracies lie between 20% and 99%", () => {
  const accuracy = (params: Params, instance: number): number =>
    [0.99, 0.2, 0.6, 0.9, 0.35][instance % 5] * (1 - bowl(params) / 2);
  const truthOf = (params: Params): number => -mean([0, 1, 2, 3, 4].map((instance) => accuracy(params, instance)));
  const steps = { min: 0, max: 1, step: 0.125 };

  test.each([1, 2])("has no cell, dot or point that shows the instance drawn (seed %i)", (seed) => {
    const loss: Simulation["loss"] = (params, instance, random) =>
      -accuracy(params, instance) + 0.002 * random.normal();
    const results = simulateSearch({
      strategy: "race",
      trials: 200,
      instances: 10,
      seed,
      entry: { params: { x: steps, y: steps } },
      loss,
    });
    const { figure } = study(results);
    const paramsOf = (id: number): Params => results.search[id].configuration.params;
    const map = figure("heat-map");
    expect(map.caption).toMatch(/estimate/i);
    for (const { value, configurations } of map.cells)
      expect(value).toEqual(within(truthOf(paramsOf(configurations[0])), 0.02));
    for (const { x, y } of figure("slices").panels[0].points) expect(y).toEqual(within(truthOf({ x, y: 0.4 }), 0.04));

    const medians = figure("boxes").boxes.map(({ quantiles }) => quantiles[2]);
    expect(Math.max(...medians) - Math.min(...medians)).toBeLessThan(0.03);

    const points = figure("scatter").points;
    const errors = points.map(
      ({ name, y }) => y - truthOf(results.search.find((one) => one.configuration.name === name).configuration.params),
    );
    expect(Math.max(...errors) - Math.min(...errors)).toBeLessThan(0.02);
  });

  test.each([1, 2, 3])("has true cells also when it is too small to tell importance (seed %i)", (seed) => {
    const entry = { params: { x: [0, 0.4, 1], y: [0, 0.6, 1] } };
    const loss: Simulation["loss"] = (params, instance) => -accuracy(params, instance);
    const results = simulateSearch({ strategy: "race", trials: 60, instances: 15, seed, entry, loss });
    const { cells, caption } = study(results).figure("heat-map");
    expect(caption).toMatch(/^Estimated/);
    const errors = cells.map(
      ({ value, configurations: [id] }) => value - truthOf(results.search[id].configuration.params),
    );
    expect(Math.max(...errors) - Math.min(...errors)).toBeLessThan(0.04);
  });
});

describe("results that span orders of magnitude, on instances of unlike scales", () => {
  const loss: Simulation["loss"] = (params, instance, random) =>
    Math.exp(2 * (instance % 4) + (1 + (instance % 3)) * (18 * Math.sqrt(bowl(params)) - 9) + random.normal());

  test.each([
    ["race", 1],
    ["race", 2],
    ["tpe", 1],
  ] as const)(
    "give no impossible value after %s, and a trajectory near the winner's mean (seed %i)",
    (strategy, seed) => {
      const results = simulateSearch({ strategy, trials: 300, instances: 6, seed, entry: CUBE, loss });
      const { figure, progress, findings } = study(results);
      const { cells } = figure("heat-map");
      const dots = figure("slices").panels[0].points;
      const steps = figure("bands").lines.flatMap(({ points }) => points.map(({ middle }) => middle));
      expect(Math.min(...cells.map(({ value }) => value), ...dots.map(({ y }) => y), ...steps)).toBeGreaterThan(0);
      expect(figure("slices").isLinear).toBe(figure("slices").measure === "percentile on instance");
      const meanNear = (x: number): number => mean(dots.filter((dot) => Math.abs(dot.x - x) < 0.15).map(({ y }) => y));
      expect(meanNear(0.3)).toBeLessThan(meanNear(0.85) / 2);
      const { measure } = analyse(results);
      const { costs } = results.search.find(({ configuration }) => configuration.name === findings.ranking[0].name);
      const worst = Math.max(...Array.from(costs, ([instance, cell]) => measure.of(mean(cell), instance)));
      expect(progress.after).toBeLessThanOrEqual(worst);
      const [other] = findingsOf(analyse(results, { aggregate: "geomean" }), findings.provenance).parameters;
      expect(other.progress).toEqual(progress);
    },
  );
});

describe("advice to widen a range", () => {
  const slope: Simulation["loss"] = ({ x }, _, random) => 1 + Number(x) + 0.01 * random.normal();

  test.each([1, 2, 3, 4])("does not rest on four samples (seed %i)", (seed) => {
    expect(search({ strategy: "random", trials: 4, seed, entry: { params: { x: UNIT } }, loss: slope }).edges).toEqual(
      [],
    );
  });

  test.each(["random", "tpe", "race"] as const)(
    "follows a trend to the end after %s, unless that is a legal limit",
    (strategy) => {
      const results = simulateSearch({ strategy, trials: 60, entry: CUBE, loss: slope });
      expect(study(results).edges).toMatchObject([{ parameter: "x", side: "lowest" }]);
      for (const { configuration } of results.search)
        configuration.declared = { x: { type: "number", min: 0, default: 0.5 } };
      expect(study(results).edges).toEqual([]);
    },
  );

  test("is not given for a best value just inside the range", () => {
    expect(search({ loss: ({ x }) => 1 + square(Number(x) - 0.08) }).edges).toEqual([]);
  });
});

describe("a search's trajectory", () => {
  test("is the running minimum where there is no noise", () => {
    const results = simulateSearch({
      strategy: "tpe",
      trials: 80,
      entry: CUBE,
      deterministic: true,
      loss: (params) => 1 + bowl(params),
    });
    const { figure, progress } = study(results);
    const costs = results.search.map(({ configuration }) => 1 + bowl(configuration.params));
    const [line, ...others] = figure("bands").lines;
    expect(others).toEqual([]);
    for (const { x, middle } of line.points) expect(middle).toBe(Math.min(...costs.slice(0, x)));
    expect(progress).toMatchObject({ trials: 80, after: Math.min(...costs), trend: "levelled off" });
  });

  test.each(["tpe", "race"] as const)("says that a short %s in many dimensions was still improving", (strategy) => {
    const names = [..."abcdefghij"];
    const entry = { params: Object.fromEntries(names.map((name) => [name, { ...UNIT, default: 0.9 }])) };
    const loss = (params: Params): number => mean(names.map((name) => square(Number(params[name]) - 0.2)));
    expect(search({ strategy, trials: 70, entry, deterministic: true, loss }).progress?.trend).toBe("improving");
  });

  test.each([1, 2, 3])("ends near the truth after a noisy race, and not at a lucky trial (seed %i)", (seed) => {
    const loss: Simulation["loss"] = (params, instance, random) =>
      50 + instance + bowl(params) + 0.05 * random.normal();
    const { progress } = search({ strategy: "race", trials: 300, instances: 5, seed, loss });
    expect(progress).toMatchObject({ after: within(52, 0.03), trend: "levelled off" });
  });
});
