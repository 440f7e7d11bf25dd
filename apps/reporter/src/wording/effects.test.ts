import { expect, test } from "vitest";
import { effectCell, effectPhrase } from "./effects.ts";

test.each([
  [0.969, 0.958, 0.981, "3.1% lower (95% interval 1.9% to 4.2%)"],
  [0.99, 0.973, 1.035, "1.0% lower (95% interval 3.5% higher to 2.7% lower)"],
  [1.01, 0.973, 1.035, "1.0% higher (95% interval 2.7% lower to 3.5% higher)"],
  [0.2579, 0.2578, 0.2581, "74.21% lower (95% interval 74.19% to 74.22%)"],
])("a ratio of %d has the decimals and the sides that its interval needs", (estimate, low, high, phrase) => {
  expect(effectPhrase({ estimate, interval: { low, high } }, "ratio")).toBe(phrase);
});

test.each([
  [0.00029, 4e-6, 0.09, "lower by a factor of 3,450 (95% interval 11.1 to 250,000)", "×0.00029 [×4e-6, ×0.09]"],
  [120, 30, 4e12, "higher by a factor of 120 (95% interval 30 to 4e+12)", "×120 [×30, ×4e+12]"],
  [0.5, 0.001, 2, "lower by a factor of 2 (95% interval 0.5 to 1,000)", "×0.5 [×0.001, ×2]"],
])("a ratio of %d, from %d to %d, is told as a factor", (estimate, low, high, phrase, cell) => {
  const effect = { estimate, interval: { low, high } };
  expect([effectPhrase(effect, "ratio"), effectCell(effect, "ratio")]).toEqual([phrase, cell]);
});
