import { expect, it } from "vitest";
import { describeObjective, expandBudgets, resolveObjective } from "./index.ts";

const known = { makespan: "minimize", cost: "minimize", utilisation: "maximize" };

it("takes a metric's own direction", () => {
  expect(resolveObjective("utilisation", known)).toEqual({ direction: "maximize", weights: { utilisation: 1 } });
  expect(() => resolveObjective({ maximize: "makespan" }, known)).toThrow("a metric to minimize");
});

it("subtracts a weighted metric where higher is better", () => {
  const objective = resolveObjective({ weights: { utilisation: 2, makespan: 1, cost: 0 } }, known);
  expect(objective).toEqual({ direction: "minimize", weights: { makespan: 1, utilisation: -2 } });
  expect(describeObjective(objective)).toBe("makespan - 2 × utilisation");
});

it("gives one identity to each way of writing one objective", () => {
  const ways = ["makespan", { minimize: "makespan" }, { weights: { makespan: 1 } }];
  expect(new Set(ways.map((way) => JSON.stringify(resolveObjective(way, known)))).size).toBe(1);
});

it("sweeps budgets written as a list in either place", () => {
  const both = [{ evaluations: 10 }, { evaluations: 20 }];
  expect(expandBudgets({ evaluations: [10, 20, 10], restart: false })).toEqual(both);
  expect(expandBudgets(both)).toEqual(both);
});
