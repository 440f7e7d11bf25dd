import { buildSpace, StepJudge } from "@sweeplab/core";
import { describe, expect, it } from "vitest";
import { createStrategy } from "../create.ts";

const STEPS = 32;
const UNIT = { min: 0, max: 1, type: "real" };
const space = (params = { a: UNIT, b: UNIT }) => buildSpace({ params }, undefined, "sampled");

/** The best end is 0, at a = 0.15 and b = 0.3. `t` runs from 0 to 1. */
const floorOf = ({ a, b }) => (a - 0.15) * (a - 0.15) + (b - 0.3) * (b - 0.3);
const CURVES = {
  parallel: (params, t) => floorOf(params) + 0.1 * (1 - Math.sqrt(t)),
  "crossing smoothly": (params, t) => floorOf(params) + 3 * (1 - t) * Math.exp(-t * (1 + 30 * params.a)),
  "crossing after a plateau": (params, t) => floorOf(params) + (t < 0.6 ? 2 * (1 - params.a) : 0),
};

/** Runs a search as the coordinator would, and counts the steps that are really run. */
function search(curveAt, { trials = 20, seed = 1, parallel = 1, past, ...changes } = {}) {
  const settings = { strategy: "auto", trials, seed };
  const scope = { space: space(), instances: 1, deterministic: true, steps: STEPS, ...changes };
  const strategy = createStrategy(settings, scope, past);
  const [asked, untold, latest] = [[], [], new Map()];
  let [heard, work] = [[], 0];
  for (;;) {
    const proposal = untold.length < parallel ? strategy.ask() : undefined;
    if (proposal) {
      asked.push({ ...proposal, heard });
      untold.push(proposal);
      heard = [];
      continue;
    }
    if (untold.length === 0)
      return { settings, scope, strategy, asked, work: work / STEPS, ends: [...latest.values()] };
    const { id, params, instance, seed, limit = {} } = untold.shift();
    const judge = new StepJudge(limit, STEPS);
    const curve = [];
    do curve.push([curve.length + 1, curveAt(params, (curve.length + 1) / STEPS, instance)]);
    while (curve.length < STEPS && !judge.stopsAt(...curve.at(-1)));
    const key = JSON.stringify([params, instance, seed]);
    expect(latest.get(key)?.isCut ?? true, "only a cut trial is asked for again").toBe(true);
    work += curve.length - (scope.checkpoints ? (latest.get(key)?.step ?? 0) : 0);
    const seen = { cost: curve.at(-1)[1], isCut: curve.length < STEPS, step: curve.length, curve };
    latest.set(key, { params, instance, seed, ...seen });
    strategy.tell(id, seen);
    heard.push([id, seen]);
  }
}

const bestEnd = ({ ends }) => Math.min(...ends.flatMap(({ isCut, cost }) => (isCut ? [] : cost)));

describe("stopping on one task", () => {
  it.each([
    [1, false],
    [8, true],
  ])("tries far more configurations than its trials, within their work (parallel %d)", (parallel, checkpoints) => {
    const outcome = search(CURVES.parallel, { parallel, checkpoints });
    expect(outcome.ends.length).toBeGreaterThan(40);
    expect(outcome.work).toBeGreaterThan(19);
    expect(outcome.work).toBeLessThanOrEqual(20);
    expect(bestEnd(outcome)).toBeLessThan(0.005);
    expect(floorOf(outcome.strategy.finalists(1)[0])).toBe(bestEnd(outcome));
  });

  it.each(["crossing smoothly", "crossing after a plateau"])("lets a slow starter win on curves %s", (kind) => {
    // Going by early costs alone ends above 0.1.
    for (const seed of [1, 2, 3]) expect(bestEnd(search(CURVES[kind], { seed, trials: 25 }))).toBeLessThan(0.03);
  });

  it.each([1, 2, 3, 4, 6])("finishes a trial, and never overspends, with trials: %d", (trials) => {
    for (const parallel of [1, 16]) {
      const outcome = search(CURVES.parallel, { trials, parallel });
      expect([outcome.work <= trials, bestEnd(outcome) < Infinity]).toEqual([true, true]);
    }
  });

  it("finishes all of a small space when it can afford to", () => {
    const { ends } = search(CURVES.parallel, { space: space({ a: [0, 0.2, 0.5], b: [0.3, 1] }), parallel: 4 });
    expect(ends.map(({ isCut }) => isCut)).toEqual(Array(6).fill(false));
  });

  it("carries on from what it adopts, and counts that work", () => {
    const { ends } = search(CURVES.parallel, { trials: 8 });
    const spent = ends.reduce((sum, { step }) => sum + step / STEPS, 0);
    const { work } = search(CURVES.parallel, { trials: 12, past: { adopted: ends } });
    expect(work + spent).toBeGreaterThan(11);
    expect(work + spent).toBeLessThanOrEqual(12);
  });
});

describe("stopping on many instances", () => {
  const scaled = (kind) => (params, t, instance) => (1 + 10 * instance) * (1 + CURVES[kind](params, t));

  it.each(Object.keys(CURVES))("finds the best within the work, on curves %s", (kind) => {
    const { strategy, work, ends } = search(scaled(kind), { trials: 150, instances: 4, parallel: 4 });
    expect(work).toBeLessThanOrEqual(150);
    expect(floorOf(strategy.finalists(1)[0])).toBeLessThan(0.03);
    if (kind === "parallel") expect(ends.length).toBeGreaterThan(160);
  });
});

it.each([1, 3])("is restored from any point of its history, on %d instances", (instances) => {
  const { settings, scope, asked } = search(CURVES.parallel, { trials: 40, instances, parallel: 3 });
  for (const count of [5, Math.floor(asked.length / 2), asked.length - 1]) {
    const restored = createStrategy(settings, scope, { asked: asked.slice(0, count) });
    const { heard, ...next } = asked[count];
    for (const [id, seen] of heard) restored.tell(id, seen);
    expect(restored.ask()).toEqual(next);
  }
});
