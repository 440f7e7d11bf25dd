import { buildSpace } from "@sweeplab/core";
import { expect, it } from "vitest";
import { Parzen } from "./parzen.ts";

it("gives a density that is too large for a number", () => {
  const params = Object.fromEntries(Array.from({ length: 500 }, (_, axis) => [`p${axis}`, { min: 0, max: 1 }]));
  const { dimensions } = buildSpace({ params }, undefined, "sampled");
  const centre = new Float64Array(500).fill(0.5);
  const parzen = new Parzen(dimensions, [centre], new Array(500).fill(0.02));
  const logPeak = -500 * Math.log(0.02 * Math.sqrt(2 * Math.PI));
  expect(parzen.logDensity(centre)).toBeCloseTo(logPeak - Math.LN2);
  expect(parzen.logDensity(centre.with(0, 0.52))).toBeCloseTo(logPeak - 0.5 - Math.LN2);
  expect(parzen.logDensity(centre.with(0, 1))).toBeCloseTo(-Math.LN2);
});
