import { defineSolver } from "@sweeplab/scheduling";
import { describe, expect, test } from "vitest";
import { solverContract, solvers } from "./index.ts";

describe.each(solvers)("$name", (solver) => {
  for (const { name, run } of solverContract(solver)) test(name, run);
});

test.each([
  [
    "draws from Math.random",
    /two results/,
    ({ instance: { tasks, machines } }) => ({
      assignment: Array.from({ length: tasks }, () => Math.floor(Math.random() * machines)),
    }),
  ],
  ["overspends", /used 99 of 1/, ({ instance }) => ({ assignment: new Int32Array(instance.tasks), evaluations: 99 })],
  [
    "assumes two machines",
    /expected a whole number/,
    ({ instance }) => ({ assignment: new Int32Array(instance.tasks).fill(1) }),
  ],
])("the contract catches a solver that %s", async (name, complaint, solve) => {
  const cases = solverContract(defineSolver({ name, description: name, solve }));
  await expect(Promise.all(cases.map(({ run }) => run()))).rejects.toThrow(complaint);
});
