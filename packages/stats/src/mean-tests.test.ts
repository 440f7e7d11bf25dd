import { expect, test } from "vitest";
import { seeded } from "../fixtures/seeded.ts";
import { meanShift, medianShift, signFlipTest, sum, welchTest } from "./index.ts";

const IDENTITY = { of: (value: number) => value, slope: () => 1 };

/** Their long tail lies on the side of their mean, so that no correction for skewness applies. */
const DIFFERENCES = [1.2, -0.7, 2.9, 0.4, 11.3, 1.7, 0, 3.1, -0.25, 5.6];

test("the sign-flip test counts the patterns of signs whose sum is as extreme", () => {
  const sums = Array.from({ length: 1024 }, (_, signs) =>
    sum(DIFFERENCES.map((value, index) => ((signs >> index) & 1 ? value : -value))),
  );
  const extreme = sums.filter((total) => Math.abs(total) >= sum(DIFFERENCES) - 1e-9).length;
  expect(signFlipTest(DIFFERENCES)).toEqual({ p: expect.closeTo(extreme / 1024, 12), exact: true });
  expect(signFlipTest([0, 0, 0]).p).toBe(1);
  expect(signFlipTest([1e-9, 1, 2, 3, 4, 1e9]).p).toBe(2 / 64);
});

test("the interval of a mean ends where the sign-flip test starts to reject", () => {
  const { low } = meanShift(DIFFERENCES, seeded()).interval;
  const pAt = (shift: number) => signFlipTest(DIFFERENCES.map((value) => value - shift)).p;
  expect(pAt(low - 0.01)).toBeLessThanOrEqual(0.05);
  expect(pAt(low + 0.01)).toBeGreaterThan(0.05);
  expect(meanShift([1, 2, 3, 4, 5], seeded())).toEqual({ estimate: 3, interval: null });
});

test("many small gains do not outweigh the hint of a rare large loss", () => {
  const differences = [...Array(19).fill(-4), 20];
  expect(signFlipTest(differences).p).toBeGreaterThan(0.05);
  expect(meanShift(differences, seeded()).interval.high).toBeGreaterThan(0);
});

test("the median's interval is that of the sign test's tables: the 2nd to the 9th of ten", () => {
  expect(medianShift([9, 1, 8, 2, 7, 3, 6, 4, 5, 10])).toEqual({ estimate: 5.5, interval: { low: 2, high: 9 } });
});

test("Welch's test of symmetric samples agrees with SciPy's ttest_ind", () => {
  const { p, shift } = welchTest(
    [
      [
        [1, 2, 3, 4, 5, 6, 7],
        [2, 5, 8, 11, 14],
      ],
    ],
    IDENTITY,
  );
  expect(p).toBeCloseTo(0.13654172622, 9);
  expect(shift(0.95)).toEqual({
    estimate: -4,
    interval: { low: expect.closeTo(-9.77703669, 6), high: expect.closeTo(1.77703669, 6) },
  });
});

test("Welch's test claims no more than the orders of so few values can show", () => {
  expect(
    welchTest(
      [
        [
          [1, 1, 1],
          [2, 2, 2],
        ],
      ],
      IDENTITY,
    ).p,
  ).toBeCloseTo(2 / 20, 12);
  expect(welchTest([[[1], [2, 2.001, 2.002, 2.003]]], IDENTITY).p).toBeCloseTo(2 / 16, 12);
});
