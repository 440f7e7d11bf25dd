import { readFileSync, writeFileSync } from "node:fs";
import { hashData, Random, resolveObjective } from "@sweeplab/core";
import {
  FEATURES,
  type Feature,
  metricDirections,
  type SchedulingSolver,
  sampleInstance,
  scheduling,
} from "@sweeplab/scheduling";
import { expect, test } from "vitest";
import { solvers } from "./index.ts";
import { type TrialOptions, trial } from "./testing/trial.ts";

const file = new URL("./pinned.json", import.meta.url);
const readPins = (): Record<string, string> => JSON.parse(readFileSync(file, "utf8"));

type Setting = [machines: number, Feature[], NonNullable<TrialOptions["objective"]>];

const settings: Setting[] = [
  [5, ["speeds"], "makespan"],
  [12, [], "makespan"],
  [4, ["edges"], "makespan"],
  [4, ["priority"], "weighted_completion"],
  [4, ["speeds", "release", "priority", "load"], "mean_response"],
  [4, ["price"], { weights: { imbalance: 1, cost: 0.2, count_deviation: 0.1 } }],
  [4, [...FEATURES], "energy"],
];

/** For paths that only one solver has. */
const ownSettings: Record<string, Setting[]> = {
  auto: [
    [4, [], "imbalance"],
    [12, ["load"], "imbalance"],
  ],
};

async function fingerprint(solver: SchedulingSolver): Promise<string> {
  const outcomes = [];
  for (const [machines, features, objective] of [...settings, ...(ownSettings[solver.name] ?? [])]) {
    const instance = sampleInstance(Random.of("pinned"), 41, machines, features);
    if (solver.refuses?.(instance, resolveObjective(objective, metricDirections))) continue;
    const outcome = await trial(solver, instance, { objective, budget: { evaluations: 3000 } });
    const { traceMicroseconds, traceGaps, ...repeatable } = outcome;
    outcomes.push({ ...repeatable, solution: outcome.solution?.() });
  }
  return hashData(outcomes);
}

// Stored trials are reused by version, so a version may only ever have one output. PIN=1 adds pins; it changes none.
test.each(solvers)("$name gives what its version always gave", async (solver) => {
  const key = `${solver.name} ${solver.version}, scheduling ${scheduling.version}`;
  const actual = await fingerprint(solver);
  if (process.env.PIN) {
    const pins = Object.entries({ [key]: actual, ...readPins() }).sort();
    writeFileSync(file, `${JSON.stringify(Object.fromEntries(pins), null, 2)}\n`);
  }
  const pinned = readPins()[key];
  expect(pinned, `"${key}" has no pin; run this test once with PIN=1`).toBeDefined();
  expect(actual, "the output changed; raise the solver's version, or the problem's if scoring changed").toBe(pinned);
});
