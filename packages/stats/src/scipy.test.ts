import { describe, expect, test } from "vitest";
import scipy from "../fixtures/scipy.json";
import { seeded } from "../fixtures/seeded.ts";
import * as stats from "./index.ts";

const expectClose = (actual: number, expected: number) =>
  expect(Math.abs(actual - expected)).toBeLessThanOrEqual(1e-9 * Math.abs(expected) + 1e-300);

describe(`agrees with SciPy ${scipy.scipy}`, () => {
  test.each(scipy.signedRank)("signed-rank test %#", ({ differences, p, statistic }) => {
    const result = stats.signedRankTest(differences);
    expectClose(result.p, p);
    expect(Math.min(result.positive, result.negative)).toBe(statistic);
  });

  test.each(scipy.rankSum)("rank-sum test %#", ({ a, b, p, lower }) => {
    expectClose(stats.rankSumTest([[a, b]]).p, p);
    expect(stats.chanceOfLower(a, b)).toBeCloseTo(lower, 12);
  });

  test.each(scipy.stratified)("rank-sum test within strata %#", ({ strata, p }) => {
    expectClose(stats.rankSumTest(strata).p, p);
  });

  test.each(scipy.friedman)("Friedman test %#", ({ blocks, statistic, p }) => {
    const result = stats.friedmanTest(blocks, seeded());
    expectClose(result.statistic, statistic);
    expectClose(result.p, p);
  });

  test("Friedman test by random permutation", () => {
    const { blocks, p } = scipy.sampledFriedman;
    const result = stats.friedmanTest(blocks, seeded());
    expect(result.method).toBe("random permutation");
    expect(Math.abs(result.p - p)).toBeLessThan(4 * Math.sqrt((p * (1 - p)) / 9999));
  });

  test.each(scipy.sign)("sign test of $wins to $losses", ({ wins, losses, p, low, high }) => {
    expectClose(stats.signTest(wins, losses), p);
    const interval = stats.clopperPearson({ successes: wins, total: wins + losses });
    expectClose(interval.low, low);
    expectClose(interval.high, high);
  });

  test.each(scipy.fisher)("Fisher's test %#", ({ a, b, p }) => expectClose(stats.fisherExact(a, b), p));

  test.each(scipy.describe)(
    "descriptive statistics %#",
    ({ values, quartiles, interquartileMean, ranks, low, high }) => {
      expect(stats.quantiles(values, [0.25, 0.5, 0.75])).toEqual(quartiles.map((value) => expect.closeTo(value, 12)));
      expect(stats.interquartileMean(values)).toBeCloseTo(interquartileMean, 12);
      expect(stats.midranks(values)).toEqual(ranks);
      expect(stats.meanInterval(values)).toEqual({ low: expect.closeTo(low, 9), high: expect.closeTo(high, 9) });
    },
  );
});
