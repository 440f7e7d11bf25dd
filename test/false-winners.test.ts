import { expect, test } from "vitest";
import { allowedRate, EQUAL_SOLVERS, REAL_DIFFERENCES, winnerRate } from "./support/simulated-sweeps.ts";

// `npm run bench -- verdicts` runs the same scenarios with many more sweeps.

test.each(EQUAL_SOLVERS)("equal solvers seldom have a winner: $name", (scenario) => {
  const sweeps = scenario.configurations ? 40 : 120;
  expect(winnerRate(scenario, sweeps)).toBeLessThanOrEqual(allowedRate(sweeps));
});

test.each(REAL_DIFFERENCES)("a real difference is found: $name", (scenario) => {
  expect(winnerRate(scenario, 15, "s0")).toBeGreaterThanOrEqual(0.8);
});
