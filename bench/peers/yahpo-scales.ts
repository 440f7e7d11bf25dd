// Writes curves/yahpo-scales.jsonl, which turns every tuner's costs into regrets.
import { rmSync } from "node:fs";
import { Random, SpaceRules, valueAt } from "@sweeplab/core";
import { median } from "@sweeplab/stats";
import { appendLine } from "../support/contests/curves.ts";
import { modelOf, predict, SCALES_FILE, type Scales, yahpoNames } from "../support/contests/yahpo.ts";
import { times } from "../support/tuning/scenario.ts";

const SAMPLE = 3000;
/** Each of the sample's best points is then improved by a search of its own, in ever smaller moves. */
const [STARTS, ROUNDS, MOVES] = [6, 50, 16];

async function scalesOf(task: string): Promise<Scales> {
  const { space } = modelOf(task);
  const [rules, random] = [new SpaceRules(space), Random.of("scales", task)];
  async function evaluate(points: number[][]) {
    const configurations = points.map((point) => rules.assemble((domain, axis) => valueAt(domain, point[axis]!))!);
    return (await predict(task, configurations)).map((costs, index) => ({ ...costs, point: points[index]! }));
  }
  const moved = (point: number[], reach: number): number[] =>
    point.map((at) => (random.float() < 0.5 ? at : Math.min(1, Math.max(0, at + reach * random.normal()))));

  const sample = await evaluate(times(SAMPLE, () => space.dimensions.map(() => random.float())));
  const objectives: Scales[1] = [];
  for (const cost of ["error", "second"] as const) {
    const bestFirst = (found: typeof sample) => found.toSorted((a, b) => a[cost] - b[cost]);
    let best = Infinity;
    for (let leader of bestFirst(sample).slice(0, cost === "error" ? STARTS : 1)) {
      for (let round = 0; round < ROUNDS; round++) {
        const reach = 0.4 * Math.exp((-4 * round) / ROUNDS);
        leader = bestFirst([leader, ...(await evaluate(times(MOVES, () => moved(leader.point, reach))))])[0]!;
      }
      best = Math.min(best, leader[cost]);
    }
    objectives.push([best, median(sample.map((found) => found[cost]))]);
  }
  return [task, objectives];
}

rmSync(SCALES_FILE, { force: true });
for (const task of yahpoNames("all")) appendLine(SCALES_FILE, await scalesOf(task));
