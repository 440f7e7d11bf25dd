import { expect, test } from "vitest";
import {
  allowedRate,
  EQUAL_SOLVERS,
  REAL_DIFFERENCES,
  type Scenario,
  shareWon,
  verdictsOf,
  winnerRate,
} from "./support/simulated-sweeps.ts";

// `npm run bench -- verdicts` runs the same scenarios with many more sweeps.

const simulated = new Map<Scenario, boolean[]>();

function verdictsIn(scenario: Scenario): boolean[] {
  if (!simulated.has(scenario)) simulated.set(scenario, verdictsOf(scenario, scenario.configurations ? 40 : 120));
  return simulated.get(scenario)!;
}

// One scenario has so few verdicts that only a gross fault shows.
test.each(EQUAL_SOLVERS)("equal solvers seldom have a winner: $name", (scenario) => {
  const verdicts = verdictsIn(scenario);
  expect(shareWon(verdicts)).toBeLessThanOrEqual(allowedRate(verdicts.length));
});

// Together they have enough to be held to the claim itself. Kinds are kept apart, lest a cautious one hide another.
test.each<[string, (scenario: Scenario) => boolean]>([
  ["one pair on one instance", ({ solvers, instances }) => solvers === 2 && instances === 1],
  ["one pair on several instances", (one) => one.solvers === 2 && one.instances > 1 && !one.configurations],
  ["several pairs", ({ solvers, configurations }) => solvers > 2 && !configurations],
  ["the best of many configurations", ({ configurations }) => configurations !== undefined],
])("equal solvers have a winner in at most 1 verdict of 20: %s", (_, isOfKind) => {
  const verdicts = EQUAL_SOLVERS.filter(isOfKind).flatMap(verdictsIn);
  expect(verdicts.length).toBeGreaterThanOrEqual(500);
  expect(shareWon(verdicts)).toBeLessThanOrEqual(0.05);
});

test.each(REAL_DIFFERENCES)("a real difference is found: $name", (scenario) => {
  expect(winnerRate(scenario, 15, "s0")).toBeGreaterThanOrEqual(0.8);
});
