import { readFileSync } from "node:fs";
import { buildInstance, readInstance, type Schedule, timelineOf } from "@sweeplab/scheduling";
import { expect, it } from "vitest";
import { dataPath, describeWithData, referenceRows } from "../../../../test/support/reference-data.ts";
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

  it.each(["heft", "cpop"])("%s gives its paper's schedule, slot for slot", async (name) => {
    const example = JSON.parse(readFileSync(dataPath("workflows", "topcuoglu-2002-example.json"), "utf8"));
    const index = (id: string): number => Number(id.slice(1)) - 1;
    const instance = buildInstance({
      work: { times: example.tasks.flatMap(({ cost }) => cost), machines: 3 },
      edges: example.edges.map(({ from, to, cost }) => ({ from: index(from), to: index(to), cost })),
    });
    const outcome = await trial(named(name), instance);
    const schedule = outcome.solution!() as Schedule;
    const { start } = timelineOf(instance, schedule);
    expect(outcome.value).toBe({ heft: 80, cpop: 86 }[name]);
    for (const slot of example.expected[name].schedule) {
      const task = index(slot.task);
      expect([schedule.assignment[task], start[task]]).toEqual([index(slot.processor), slot.start]);
    }
  });
});
