import { Random } from "@sweeplab/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { renderReport } from "../render.ts";
import { withNames } from "../results/names.ts";
import type { Results } from "../results/results.ts";
import { analyse, findingsOf } from "./analysis.ts";

type Params = { rate: number; depth: number };

function resultsOf(
  settings: Params[],
  cellOf: (index: number, instance: number) => number[],
  changes = {},
  count = 3,
): Results {
  const instances = Array.from({ length: count }, (_, index) => ({
    name: `i${index}`,
    group: null,
    size: { tasks: 10 * (index + 1) },
    heldOut: false,
    lowerBound: 1,
  }));
  const configurations = withNames(
    settings.map((params, id) => ({
      id,
      hash: String(id),
      solver: id < 12 ? "a" : `b${id}`,
      params,
      budget: {},
      deterministic: false,
    })),
  );
  const search = configurations
    .map((configuration, index) => ({
      configuration,
      costs: new Map(
        instances
          .map((instance, position) => [instance, cellOf(index, position)] as const)
          .filter(([, costs]) => costs.length > 0),
      ),
      evaluations: index,
      seconds: 0,
    }))
    .filter(({ costs }) => costs.size > 0);
  const metric = { name: "loss", direction: "minimize", bounded: false } as const;
  return {
    name: "r",
    metric,
    instances,
    search,
    confirm: [],
    sampled: false,
    unfinished: false,
    caveats: [],
    ...changes,
  };
}

const GRID = [1, 2, 3].flatMap((rate) => [1, 2, 3, 4].map((depth) => ({ rate, depth })));
const find = (results: Results) => findingsOf(analyse(results, { by: ["tasks"] }), { versions: [], definition: null });

test("a grid's findings name the parameter that matters, and the best value on an edge", () => {
  const lossOf = ({ rate, depth }: Params) => 100 + 30 * Math.abs(rate - 2) - depth;
  const { parameters, figures } = find(resultsOf(GRID, (index, instance) => [lossOf(GRID[index]) + instance]));
  expect(parameters).toMatchObject([
    {
      best: { rate: 2, depth: 4 },
      swept: ["rate", "depth"],
      edges: [{ parameter: "depth", value: 4, side: "highest" }],
      importance: { method: "exact", shares: { 0: { share: expect.closeTo(200 / 201.25, 9) } } },
    },
  ]);
  const { x, y, cells } = figures.find((figure) => figure.kind === "heat-map");
  for (const cell of cells)
    expect(cell.value).toBe(lossOf({ depth: Number(x.labels[cell.x]), rate: Number(y.labels[cell.y]) }) + 1);
});

test("a grid with a failed configuration gets its importance from the others", () => {
  const cellOf = (index: number) => [index === 5 ? Infinity : 100 + 30 * GRID[index].rate + GRID[index].depth];
  const [{ importance }] = find(resultsOf(GRID, cellOf)).parameters;
  expect(importance).toMatchObject({ method: "means", shares: { 0: { source: "rate", share: expect.closeTo(1, 2) } } });
});

test("however patchy, tied or failed the results, every number in the report is one", async () => {
  const cell = fc.array(fc.constantFrom(1, 1, 1, 2, 1.5, 1e6, Infinity), { maxLength: 6, size: "max" });
  const sweeps = fc.record({
    configurations: fc.integer({ min: 0, max: 14 }),
    instances: fc.constantFrom(1, 2, 12),
    cells: fc.array(cell, { minLength: 1, maxLength: 7 }),
    kind: fc.constantFrom("gap", "ratio", "zero", "maximize"),
    sampled: fc.boolean(),
    unfinished: fc.boolean(),
    confirmed: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(sweeps, async ({ configurations, instances, cells, kind, sampled, unfinished, confirmed }) => {
      const costOf = (value: number) =>
        kind === "zero" ? value - 1 : kind === "maximize" && value < Infinity ? -value : value;
      const metric = {
        name: "loss",
        direction: kind === "maximize" ? "maximize" : "minimize",
        bounded: kind === "gap",
      };
      const cellOf = (index: number, instance: number) => cells[(3 * index + instance) % cells.length].map(costOf);
      const results = resultsOf(
        [...GRID, ...GRID].slice(0, configurations),
        cellOf,
        { metric, sampled, unfinished },
        instances,
      );
      const findings = find({ ...results, confirm: confirmed ? results.search.slice(-3) : [] });
      JSON.stringify(findings, (key, value) => {
        if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${key} is ${value}`);
        return value;
      });
      expect((await renderReport(findings, "html")).match(/.{0,80}(NaN|undefined|Infinity|⚠)/)?.[0]).toBeUndefined();
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("the table by instance has each solver's best, and tells a failure from a value", async () => {
  const cellOf = (index: number, instance: number): number[] =>
    index < 12 ? [index + instance + 1, index + instance + 2] : [instance === 1 ? Infinity : 50];
  const findings = find(resultsOf([...GRID, { rate: 9, depth: 9 }], cellOf));
  expect(findings.byInstance?.columns.map(({ solver }) => solver)).toEqual(["a", "b12"]);
  expect(findings.byInstance?.rows.map(({ means }) => means)).toEqual([
    [1.5, 50],
    [2.5, null],
    [3.5, 50],
  ]);
  expect(await renderReport(findings, "latex")).toContain(String.raw`2.5000 $\pm$ 0.7071} & failed`);
});

test.each([
  [{ type: "integer", max: 4 }, []],
  [{ type: "choice", choices: [1, 2, 3, 4] }, []],
  [{ type: "integer", min: 1, max: 5 }, ["depth"]],
])("a best value is on an edge only if the solver allows others beyond it: %j", (depth, expected) => {
  const results = resultsOf(GRID, (index) => [100 + 30 * Math.abs(GRID[index].rate - 2) - GRID[index].depth]);
  for (const { configuration } of results.search) configuration.declared = { depth };
  expect(find(results).parameters[0].edges.map(({ parameter }) => parameter)).toEqual(expected);
});

test("a grid's best value that lies on an edge by luck is no reason to widen the range", () => {
  const edgesWith = (seed: number, slope: number) => {
    const random = Random.of(seed);
    const cellOf = (index: number): number[] => [1, 2, 3].map(() => 100 + slope * GRID[index].depth + random.normal());
    return find(resultsOf(GRID, cellOf)).parameters[0].edges.filter(({ parameter }) => parameter === "depth");
  };
  const seeds = [...Array(20).keys()];
  expect(seeds.flatMap((seed) => edgesWith(seed, 0)).length).toBeLessThanOrEqual(2);
  expect(seeds.flatMap((seed) => edgesWith(seed, 2)).length).toBeGreaterThanOrEqual(18);
});

describe("a winner picked from 12, against a far worse solver on 8 instances", () => {
  const findingsWith = (seeds: number) => {
    const cellOf = (index: number, instance: number): number[] =>
      Array.from({ length: seeds }, (_, seed) => (index < 12 ? 10 + index : 100) + instance + seed / 10);
    return find(resultsOf([...GRID, { rate: 9, depth: 9 }], cellOf, {}, 8));
  };

  test("beats it on those instances, where seeds can show that", () => {
    const { answer, comparison } = findingsWith(3);
    expect(comparison).toMatchObject({ design: "within-instances", needed: { instances: 9 } });
    expect(answer[0]).toMatch(/unconfirmed. It beats b12.$/);
    expect(answer.join(" ")).toContain("hold on these 8 instances only");
  });

  test("is said to lead everywhere, with what a proof would take, where they cannot", () => {
    const { answer, comparison } = findingsWith(1);
    expect(comparison.pairs).toMatchObject([{ better: null, adjustedP: expect.closeTo((12 * 2) / 256, 12) }]);
    expect(answer[0]).toContain("It is ahead of b12 on every instance, but these are too few to rule out luck.");
    expect(answer.at(-1)).toContain("fewer than 9 instances");
  });
});

test("a race's ranking shows how many trials each row rests on, and puts those that lasted first", async () => {
  const textWith = (seedsOf: (index: number) => number) =>
    renderReport(find(resultsOf(GRID, (index) => Array(seedsOf(index)).fill(1 + index), { sampled: true })), "text");
  expect(await textWith((index) => (index === 1 ? 5 : 1))).toMatch(/Trials.*\n.* 15 .*\n.* 3 /);
  expect(await textWith(() => 2)).not.toContain("few trials");
});

test("a group that is too small to show a difference says so", async () => {
  expect(await renderReport(find(resultsOf(GRID, (index) => [1 + index])), "text")).toContain("too few results");
});
