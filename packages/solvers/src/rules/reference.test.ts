import { readFileSync } from "node:fs";
import { readInstance, type Schedule, timelineOf } from "@sweeplab/scheduling";
import { expect, it } from "vitest";
import { dataPath, describeWithData, referenceRows } from "../../../../test/support/reference-data.ts";
import { indexOf, topcuogluExample, topcuogluInstance } from "../../../../test/support/topcuoglu.ts";
import { solvers } from "../index.ts";
import { trial } from "../testing/trial.ts";

const named = (name: string): (typeof solvers)[number] => solvers.find((solver) => solver.name === name)!;

describeWithData("rules on public instances", () => {
  it("give the reference makespans on the Braun files", async () => {
    const rows = await referenceRows("braun");
    expect(rows).toHaveLength(13);
    for (const row of rows) {
      const { instance } = await readInstance(row.instance!, readFileSync(dataPath("braun", row.instance!)));
      for (const name of ["min-min", "max-min", "sufferage", "mct", "met", "olb"]) {
        const { value } = await trial(named(name), instance);
        expect(Math.abs(value - Number(row[name.replace("-", "_")])), `${name} on ${row.instance}`).toBeLessThan(
          0.00051,
        );
      }
    }
  });

  it.each(["heft", "cpop"] as const)("%s gives its paper's schedule, slot for slot", async (name) => {
    const instance = topcuogluInstance();
    const outcome = await trial(named(name), instance);
    const schedule = outcome.solution!() as Schedule;
    const { start } = timelineOf(instance, schedule);
    expect(outcome.value).toBe({ heft: 80, cpop: 86 }[name]);
    for (const slot of topcuogluExample().expected[name].schedule) {
      const task = indexOf(slot.task);
      expect([schedule.assignment[task], start[task]]).toEqual([indexOf(slot.processor), slot.start]);
    }
  });
});
