import { buildSpace } from "@sweeplab/core";
import { square } from "@sweeplab/stats";
import { expect, test } from "vitest";
import { checkSearch, createStrategy } from "./index.ts";

const space = buildSpace({ params: { kind: ["risky", "safe"], x: { min: 0, max: 1 } } }, undefined, "sampled");
const scopeOf = (aggregate) => ({ space, instances: 10, seeds: undefined, deterministic: false, aggregate });

function winner(strategy, aggregate, costOf) {
  const search = createStrategy({ strategy, trials: strategy === "auto" ? 150 : 400, seed: 1 }, scopeOf(aggregate));
  for (let trial = search.ask(); trial; trial = search.ask()) search.tell(trial.id, { cost: costOf(trial) });
  return search.finalists(1)[0];
}

const risking =
  (disaster) =>
  ({ params: { kind, x }, instance }) =>
    (kind === "safe" ? 5 : instance === 9 ? disaster : 1) + square(x - 0.3);

test.each(["random", "race", "tpe", "auto"])("%s finds the best by the aggregate that it is given", (strategy) => {
  const kinds = (disaster) =>
    [undefined, "geomean", "mean"].map((one) => winner(strategy, one, risking(disaster)).kind);
  expect(kinds(200)).toEqual(["risky", "risky", "safe"]);
  expect(kinds(1e9)).toEqual(["risky", "safe", "safe"]);
});

test.each(["race", "tpe"])("%s closes in on the lowest mean, past an instance that always fails", (strategy) => {
  // The mean is lowest at (72 × 0.8 + 8 × 0.2) / 80, and the ranks at 0.2.
  const costOf = ({ params: { x }, instance }) =>
    instance === 0 ? Infinity : instance === 9 ? 72 * square(x - 0.8) : square(x - 0.2);
  expect(winner(strategy, "mean", costOf).x).toBeCloseTo(0.74, 2);
});

test("a geometric mean that is maximised keeps its direction", () => {
  expect(winner("tpe", "geomean", (trial) => -risking(200)(trial)).kind).toBe("safe");
});

test("a race by mean needs trials for two configurations on every instance", () => {
  expect(() => checkSearch({ strategy: "race", trials: 19, seed: 1 }, scopeOf("mean"))).toThrow("give at least 20");
});
