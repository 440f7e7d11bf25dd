import { expect, test } from "vitest";
import { analyse, findingsOf } from "../findings/analysis.ts";
import { withNames } from "../results/names.ts";
import { type Results, typicalTime } from "../results/results.ts";
import { convergenceFigures } from "./convergence.ts";
import { qualityAgainstCost } from "./quality-against-cost.ts";

const instances = Array.from({ length: 24 }, (_, index) => ({
  name: `i${index}`,
  group: null,
  size: { tasks: index < 12 ? 10 : 200 },
  heldOut: false,
  lowerBound: null,
}));

/** The best x is 3 with 10 tasks, and 1, the lowest, with 200. The best y is 2, by a wide margin. */
function planted(): Results {
  const settings = [1, 2, 3, 4].flatMap((x) => [1, 2, 3].map((y) => ({ x, y })));
  const configurations = withNames(
    settings.map((params, id) => ({ id, hash: String(id), solver: "s", params, budget: {}, deterministic: false })),
  );
  const costOf = ({ x, y }: (typeof settings)[number], tasks: number, index: number): number =>
    100 + index + (tasks === 10 ? 3 * Math.abs(x - 3) : x) + 20 * Math.abs(y - 2);
  return {
    name: "planted",
    metric: { name: "loss", direction: "minimize", bounded: false },
    instances,
    search: configurations.map((configuration, id) => ({
      configuration,
      costs: new Map(instances.map((one, index) => [one, [costOf(settings[id], one.size.tasks, index)]])),
      evaluations: null,
      seconds: 1,
    })),
    confirm: [],
    sampled: false,
    unfinished: false,
    caveats: [],
  };
}

test("a group's map marks only what was tested, and its edge gets a warning", () => {
  const { figures, caveats } = findingsOf(analyse(planted(), { by: ["tasks"] }), { versions: [], definition: null });
  const { panels, caption } = figures.find((figure) => figure.kind === "heat-maps");
  expect(panels.map(({ cells }) => cells.filter(({ isBeaten, isRival }) => isBeaten || isRival).length)).toEqual([
    2, 2,
  ]);
  expect(caption).toContain("Unmarked cells were not tested");
  expect(caveats).toEqual([expect.stringContaining("range: x=1 (low end) for tasks=200. ")]);
});

test("one start-up does not move a configuration's cost", () => {
  expect([[0.6, 0.01], [0.01, 0.6, 0.01], [0.2]].map(typicalTime)).toEqual([0.01, 0.01, 0.2]);
  const results = planted();
  for (const [id, series] of results.search.entries()) {
    const secondsOn = (index: number): number[] => [id === 0 && index === 0 ? 0.6 : 0.01];
    series.efforts = new Map(instances.map((one, index) => [one, { evaluations: 0, seconds: secondsOn(index) }]));
  }
  expect(qualityAgainstCost(analyse(results))).toMatchObject([{ points: results.search.map(() => ({ x: 0.01 })) }]);
});

test("an instance with more seeds has no more weight in a convergence curve", () => {
  const traces = [0, 0, 0, 0, 0, 1, 2].map((position, trial) => {
    const effort = { evaluations: 10, iterations: null, seconds: 1 };
    const cost = 1 + position;
    return { ...effort, trial, cost, instance: instances[position], steps: [{ ...effort, cost, followsGap: false }] };
  });
  const [figure] = convergenceFigures([{ name: "s", colour: 0, traces }], analyse(planted()).measure, "", false);
  expect(figure).toMatchObject({ lines: [{ points: [{ x: 10, middle: 2 }] }] });
});
