import { type Params, Random } from "@sweeplab/core";
import { expect, test } from "vitest";
import { explainFailures, type TrialFacts } from "./failure-rules.ts";

const INSTANCES = [10, 20, 40].map((tasks) => ({ name: `i${tasks}`, group: null, features: { tasks } }));

const GRID = [1, 2, 3, 4].flatMap((depth) => ["a", "b", "c"].map((mode) => ({ depth, mode })));

function sample(random: Random): Params[] {
  return Array.from({ length: 80 }, () => ({ x: random.float(), y: random.float(), mode: "abc"[random.below(3)] }));
}

type Trial = Omit<TrialFacts, "failed">;

function trialsOf(settings: Params[]): Trial[] {
  return settings.flatMap((params, configuration) =>
    INSTANCES.flatMap((instance) =>
      [1, 2].map((seed) => ({ configuration, params, budget: {}, instance, seed, position: null, weight: 1 })),
    ),
  );
}

function predictorOf(trials: Trial[], fails: (trial: Trial) => boolean) {
  const facts = trials.map((trial) => ({ ...trial, failed: fails(trial) }));
  return explainFailures(facts)(facts.map(({ failed }) => failed));
}

test.each<[string, (trial: Trial) => boolean]>([
  ["mode = b", ({ params }) => params.mode === "b"],
  ["depth ≥ 3 and mode = a", ({ params }) => Number(params.depth) > 2 && params.mode === "a"],
  ["depth = 2 and mode = c", ({ params }) => params.depth === 2 && params.mode === "c"],
  ["mode = a, or depth = 4", ({ params }) => params.depth === 4 || params.mode === "a"],
  ["depth ≥ 3 and tasks = 40", ({ params, instance }) => Number(params.depth) > 2 && instance.name === "i40"],
])("a grid fails when %s", (when, fails) => {
  expect(predictorOf(trialsOf(GRID), fails)).toEqual({ when, rate: 1, rateElsewhere: 0 });
});

test("a sample's threshold is the roundest that fits, also among failures at random", () => {
  const random = Random.of(1);
  const found = predictorOf(trialsOf(sample(random)), ({ params }) => Number(params.x) > 0.7 || random.float() < 0.05);
  expect(found).toEqual({ when: "x ≥ 0.7", rate: 1, rateElsewhere: expect.closeTo(0.05, 1) });
});

test.each<[string, (trial: Trial, seed: number) => boolean]>([
  ["trials", (trial, seed) => Random.of(seed, trial.params, trial.instance, trial.seed).float() < 0.2],
  ["whole configurations", ({ params }, seed) => Random.of(seed, params).float() < 0.1],
])("failures that strike %s at random get no predictor", (_, fails) => {
  const found = Array.from({ length: 100 }, (_, seed) =>
    predictorOf(trialsOf(sample(Random.of(seed))), (trial) => fails(trial, seed)),
  );
  expect(found.filter(Boolean).length).toBeLessThanOrEqual(2);
});

test("a race's leaders are not blamed for a seed that only they got", () => {
  const trials = trialsOf(sample(Random.of(2)))
    .filter(({ seed, params }) => seed === 1 || Number(params.x) < 0.4)
    .map((trial, index) => ({ ...trial, position: index + 1 }));
  expect(predictorOf(trials, ({ seed }) => seed === 2)).toBeNull();
});
