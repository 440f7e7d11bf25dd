import { readFileSync } from "node:fs";
import { Random } from "@sweeplab/core";
import { type Instance, readInstance, runTrial } from "@sweeplab/scheduling";
import { expect, it } from "vitest";
import { dataPath, describeWithData } from "../../../../test/support/reference-data.ts";
import { solvers } from "../index.ts";

function makespanOf(name: string, instance: Instance): number {
  const solver = solvers.find((candidate) => candidate.name === name)!;
  const objective = { direction: "minimize", weights: { makespan: 1 } } as const;
  const outcome = runTrial(solver, { instance, params: {}, objective, budget: {}, seed: 1, random: Random.of() });
  return (outcome as { value: number }).value;
}

describeWithData("rules on the Braun files", () => {
  it("give the reference makespans", async () => {
    const lines = readFileSync(dataPath("braun", "reference.csv"), "utf8").trim().split("\n");
    const [header, ...rows] = lines.map((line) => line.replace(/".*"/, "").trim().split(","));
    expect(rows).toHaveLength(13);
    for (const row of rows) {
      const { instance } = await readInstance(row[0]!, readFileSync(dataPath("braun", row[0]!)));
      for (const name of ["min-min", "max-min", "sufferage", "mct", "met", "olb"]) {
        const expected = Number(row[header!.indexOf(name.replace("-", "_"))]);
        expect(Math.abs(makespanOf(name, instance) - expected), `${name} on ${row[0]}`).toBeLessThan(0.00051);
      }
    }
  });
});
