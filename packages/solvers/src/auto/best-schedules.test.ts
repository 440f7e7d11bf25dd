import { readFileSync } from "node:fs";
import { metricsOf, readInstance } from "@sweeplab/scheduling";
import { expect, test } from "vitest";
import { dataPath, describeWithData, referenceRows } from "../../../../test/support/reference-data.ts";

const kept = (name: string): string =>
  readFileSync(new URL(`../../../../examples/best-schedules/${name}`, import.meta.url), "utf8");

describeWithData("the kept Braun schedules", () => {
  test("beat the published ones, by what their table says", async () => {
    const rows = (await referenceRows("braun")).filter(({ instance }) => instance!.startsWith("u_"));
    expect(rows).toHaveLength(12);
    const table = kept("README.md").replaceAll(" ", "");
    for (const { instance: name, best_known, lp_bound } of rows) {
      const { instance } = await readInstance(name!, readFileSync(dataPath("braun", name!)));
      const { makespan } = metricsOf(instance, { assignment: kept(`${name}.sol`).split(" ").map(Number) });
      expect(makespan, name).toBeLessThan(Number(best_known));
      expect(table).toContain(`|\`${name}\`|${makespan!.toFixed(3)}|${best_known}|${lp_bound}|`);
    }
  });
});
