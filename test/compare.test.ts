import { readFileSync } from "node:fs";
import { signedRankTest } from "@sweeplab/stats";
import { expect, test } from "vitest";
import { project } from "./support/product.ts";
import { dataPath, describeWithData } from "./support/reference-data.ts";

async function compare(file: string, ...flags: string[]) {
  const { stdout } = await project().sweeplab("compare", dataPath("statistics", file), "--format", "json", ...flags);
  return JSON.parse(stdout);
}

test("compare needs no database, and names the line of a bad cell", async () => {
  const rows = [1, 2, 3, 4, 5, 6].map((size) => `p${size};${size},5;${size + 1}`);
  const { sweeplab } = project({
    "good.csv": ["Problem;A;B", ...rows].join("\r\n"),
    "bad.csv": "instance,A,B\nx,1,2\ny,1,slow",
  });
  expect((await sweeplab("compare", "good.csv")).stdout).toMatch(
    /lower is assumed.*A\sis\sbest,\swith\sa\smean\svalue\sof\s4\./s,
  );
  expect((await sweeplab("compare", "good.csv", "--maximize")).stdout).toContain("B is best");
  expect(await sweeplab("compare", "bad.csv")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('bad.csv:3: received "slow"'),
  });
});

describeWithData("published tables", () => {
  test.each([
    ["demsar-2006-ranks.csv", [], 2],
    ["garcia-herrera-2008-accuracy.csv", ["--maximize"], 3],
  ])("%s gives the printed mean ranks and Friedman statistic", async (file, flags, digits) => {
    const { published, computed } = JSON.parse(readFileSync(dataPath("statistics", "reference.json"), "utf8"))[file];
    const { ranking, comparison } = await compare(file, ...flags);
    for (const { name, score } of ranking) expect(score).toBeCloseTo(published.meanRanks[name], 3);
    // The papers print the statistic without the correction for ties.
    expect(comparison.friedman.uncorrected).toBeCloseTo(published.friedman, digits);
    expect(comparison.friedman.statistic).toBeCloseTo(computed.friedmanTieCorrected, 5);
    expect(comparison.friedman.p / computed.friedmanTieCorrectedP).toBeCloseTo(1, 6);
  });

  test("Demšar's Wilcoxon example finds C4.5+m better than C4.5", async () => {
    const table = readFileSync(dataPath("statistics", "demsar-2006-auc.csv"), "utf8").split("\n");
    const { sweeplab } = project({ "two.csv": table.map((line) => line.split(",").slice(0, 3)).join("\n") });
    const { stdout } = await sweeplab("compare", "two.csv", "--maximize", "--scale", "difference", "--format", "json");
    expect(JSON.parse(stdout).comparison.pairs).toMatchObject([{ wins: 10, ties: 2, losses: 2, better: "C4.5+m" }]);

    // He shares the ranks of the two zeros, 1 and 2, between the sides.
    const cells = table.slice(1, 15).map((line) => line.split(",").map(Number));
    const { positive, negative } = signedRankTest(cells.map(([, plain, tuned]) => tuned - plain));
    expect([positive + 1.5, negative + 1.5]).toEqual([93, 12]);
  });
});
