import { buildSpace } from "@sweeplab/core";
import { expect, it } from "vitest";
import { createStrategy } from "../create.ts";

const runtime = { cutoff: 100, penalty: 10 };
const space = buildSpace({ params: { x: { min: 0, max: 1, type: "real" } } }, undefined, "sampled");

function search(timeOf, settings, instances = 5) {
  const scope = { space, instances, deterministic: true, aggregate: "mean", runtime };
  const strategy = createStrategy({ strategy: "auto", seed: 1, trials: 100, ...settings }, scope);
  const totals = { spent: 0, uncapped: 0, trials: 0, cutoffs: new Set() };
  for (let asked = strategy.ask(); asked; asked = strategy.ask()) {
    const [time, cutoff] = [timeOf(asked.params.x, asked.instance), asked.limit?.cutoff ?? runtime.cutoff];
    const isCut = time >= cutoff && cutoff < runtime.cutoff;
    strategy.tell(asked.id, { cost: time < cutoff ? time : isCut ? cutoff : runtime.penalty * cutoff, isCut });
    totals.spent += Math.min(time, cutoff);
    totals.uncapped += Math.min(time, runtime.cutoff);
    totals.trials++;
    totals.cutoffs.add(cutoff);
  }
  return { ...totals, x: strategy.finalists(1)[0].x };
}

const bowl = (x, instance) => (1 + instance) * (1 + 300 * (x - 0.3) * (x - 0.3));

it("saves run time by capping, and still finds the quickest", () => {
  const { spent, uncapped, trials, x } = search(bowl, {});
  expect([trials > 90, trials <= 100]).toEqual([true, true]);
  expect(spent).toBeLessThan(0.8 * uncapped);
  expect(Math.abs(x - 0.3)).toBeLessThan(0.05);
});

it.each(["auto", "random", "tpe", "race"])("keeps %s to its spend", (strategy) => {
  const { spent } = search(bowl, { strategy, spend: 3000, trials: 60 });
  expect([spent > 2400, spent <= 3000]).toEqual([true, true]);
});

it("prefers a steady configuration to one that is quicker on most instances and times out on one", () => {
  const timeOf = (x, instance) => (x > 0.7 ? 20 : instance === 4 ? Infinity : 1);
  for (const seed of [1, 2, 3]) expect(search(timeOf, { seed, spend: 4000 }).x).toBeGreaterThan(0.7);
});

it("goes by the mean where most instances are easy and would choose otherwise", () => {
  const timeOf = (x, instance) => (instance % 4 === 0 ? 20 + 70 * Math.abs(x - 0.8) : 1 + Math.abs(x - 0.2));
  for (const seed of [1, 2, 3]) expect(Math.abs(search(timeOf, { seed, spend: 5000 }, 12).x - 0.8)).toBeLessThan(0.15);
});

it("caps a count at whole numbers", () => {
  const cutoffs = [...search((x, instance) => Math.round(bowl(x, instance)), {}).cutoffs];
  expect([cutoffs.length > 2, cutoffs.every(Number.isInteger)]).toEqual([true, true]);
});
