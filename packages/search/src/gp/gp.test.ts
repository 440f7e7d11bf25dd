import { buildSpace, Random } from "@sweeplab/core";
import { square } from "@sweeplab/stats";
import { expect, it } from "vitest";
import { Candidates } from "../candidates.ts";
import { axesOf, Covariance } from "./covariance.ts";
import { logExpectedImprovement } from "./improvement.ts";
import { takeHighest } from "./maximise.ts";
import { Model } from "./model.ts";
import { Posterior } from "./posterior.ts";
import { warpOf } from "./warp.ts";

const params = { mode: ["a", "b", "c"], x: { min: 0, max: 1 }, y: { min: 0, max: 1, when: "mode != 'a'" } };
const space = buildSpace({ params, forbid: ["x > 0.9"] }, undefined, "sampled");

function samplesOf(count: number, noise: number) {
  const [candidates, random] = [new Candidates(space), Random.of("samples")];
  return Array.from({ length: count }, () => {
    const { point } = candidates.takeAny(random)!;
    return { point, value: Math.sin(6 * point[1]!) + noise * random.normal() };
  });
}

it("has the gradient of its misfit", () => {
  const samples = samplesOf(15, 0.1).map((sample, row) => ({
    ...sample,
    repeats: 1 + (row % 3),
    extraVariance: row / 100,
  }));
  const misfit = (at: Float64Array) => new Posterior(new Covariance(axesOf(space.dimensions), at), samples).misfit();
  const at = Float64Array.of(0.2, -0.3, -2, 1, 0.5, -1);
  const slopes = [...at].map((value, index) => (misfit(at.with(index, value + 1e-6)).value - misfit(at).value) / 1e-6);
  expect([...misfit(at).gradient()]).toEqual(slopes.map((slope) => expect.closeTo(slope, 4)));
});

it.each([0, 0.3])("learns a noise of %f, and the curve under it", (noise) => {
  const samples = samplesOf(80, noise);
  const posterior = new Model(space.dimensions).learn(samples).given(samples);
  expect(Math.abs(Math.sqrt(posterior.noise) - noise)).toBeLessThan(0.08);
  expect(Math.abs(posterior.mean(Float64Array.of(0.5, 0.26, 0.5)) - 1)).toBeLessThan(0.02 + noise);
});

it("keeps its prediction where a trial is running, and loses its uncertainty", () => {
  const [samples, point] = [samplesOf(5, 0), Float64Array.of(0.5, 0.5, 1)];
  const [before, after] = [[], [point]].map((running) =>
    new Model(space.dimensions).given(samples, running).predict(point),
  );
  expect(after.mean).toBe(before.mean);
  expect(after.deviation).toBeLessThan(before.deviation / 10);
});

it("gives the expected improvement, also far beyond where it would round to 0", () => {
  const at = (mean: number): number => logExpectedImprovement({ mean, deviation: 1 }, 0);
  expect(Math.exp(at(0))).toBeCloseTo(1 / Math.sqrt(2 * Math.PI), 12);
  expect(Math.exp(at(1))).toBeCloseTo(0.0833155, 6);
  expect(at(19.999999)).toBeCloseTo(at(20.000001), 3);
  expect(at(1000)).toBeGreaterThan(at(1001));
});

it.each([[[1, 2, 3, 1e300, Infinity]], [[-5, -5, -5, 0, Infinity]], [[7, Infinity]]])("warps %j in order", (costs) => {
  const values = [...new Set(costs)].map(warpOf(costs));
  expect(values.every((value, index) => Math.abs(value) < 3 && !(value <= values[index - 1]))).toBe(true);
});

it("finds the highest score that is allowed", () => {
  const score = ([mode, x, y]: Float64Array): number => x - Number(mode !== 0.5) - (square(y - 0.3) || 0) * 10;
  const { params } = takeHighest(new Candidates(space), { score, leaders: [] }, Random.of(1))!;
  expect({ mode: params.mode, x: Number(params.x), y: Number(params.y) }).toEqual({
    mode: "b",
    x: expect.closeTo(0.9, 1),
    y: expect.closeTo(0.3, 1),
  });
});

it("predicts the same in a wide space, whether a point follows a nearby one or is asked about first", () => {
  const wide = Object.fromEntries(
    Array.from({ length: 120 }, (_, axis) => [`p${axis}`, axis % 2 ? ["a", "b"] : { min: 0, max: 1 }]),
  );
  const { dimensions } = buildSpace({ params: wide }, undefined, "sampled");
  const [candidates, random] = [new Candidates({ dimensions, forbid: [] }), Random.of("wide")];
  const samples = [0, 1, -1].map((value) => ({ point: candidates.takeAny(random)!.point, value }));
  const walking = new Model(dimensions).given(samples);
  let { point } = samples[0];
  for (let axis = 0; axis < 6; axis++) {
    point = point.with(axis, 1 - point[axis]);
    const { mean, deviation } = new Model(dimensions).given(samples).predict(point);
    expect(walking.predict(point)).toEqual({ mean: expect.closeTo(mean, 9), deviation: expect.closeTo(deviation, 9) });
  }
});
