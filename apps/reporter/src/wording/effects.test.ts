import { expect, test } from "vitest";
import { effectPhrase } from "./effects.ts";

test.each([
  [0.969, 0.958, 0.981, "3.1% lower (95% interval 1.9% to 4.2%)"],
  [0.2579, 0.2578, 0.2581, "74.21% lower (95% interval 74.19% to 74.22%)"],
])("a ratio of %d has the decimals that its interval needs", (estimate, low, high, phrase) => {
  expect(effectPhrase({ estimate, interval: { low, high } }, "ratio")).toBe(phrase);
});
