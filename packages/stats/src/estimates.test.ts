import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../fixtures/seeded.ts";
import * as stats from "./index.ts";

const uniform = seeded();
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const normals = (count: number, shift = 0) => Array.from({ length: count }, () => shift + normal());
const samples = fc.array(fc.integer({ min: -6, max: 6 }), { minLength: 1, maxLength: 15 });

test("Hodges–Lehmann estimates are the medians of the listed pairs", () => {
  fc.assert(
    fc.property(samples, samples, (a, b) => {
      const walsh = a.flatMap((x, index) => a.slice(index).map((y) => (x + y) / 2));
      expect(stats.signedRankShift(a).estimate).toBeCloseTo(stats.median(walsh), 12);
      expect(stats.rankSumShift(a, b).estimate).toBeCloseTo(stats.median(a.flatMap((x) => b.map((y) => x - y))), 12);
    }),
    { seed: 1 },
  );
});

test.each([6, 11, 30])("intervals from %i values end where their test starts to reject", (count) => {
  const [a, b] = [normals(count, 1), normals(count)];
  const moved = (shift: number) => a.map((value) => value - shift);
  for (const [{ low, high }, p] of [
    [stats.signedRankShift(a).interval!, (shift: number) => stats.signedRankTest(moved(shift)).p],
    [stats.rankSumShift(a, b).interval!, (shift: number) => stats.rankSumTest([[moved(shift), b]]).p],
  ] as const) {
    expect(Math.max(p(low - 1e-6), p(high + 1e-6))).toBeLessThanOrEqual(0.05);
    expect(Math.min(p(low + 1e-6), p(high - 1e-6))).toBeGreaterThan(0.05);
  }
});

test("samples too small to reject anything have no interval", () => {
  expect(stats.signedRankShift([1, 2, 3, 4, 5]).interval).toBeNull();
  expect(stats.rankSumShift([1, 2, 3], [4, 5, 6]).interval).toBeNull();
});

test("identical results give p = 1", () => {
  const ones = new Array(200).fill(1);
  expect(stats.signedRankTest([0, 0, 0]).p).toBe(1);
  expect(stats.rankSumTest([[ones, ones]]).p).toBe(1);
  expect(
    stats.friedmanTest(
      ones.map(() => [2, 2, 2]),
      uniform,
    ),
  ).toMatchObject({ statistic: 0, p: 1 });
});

test("rounding noise is a tie, and failures tie for last", () => {
  expect(stats.midranks([Infinity, 0.1 + 0.2, 0.3, Infinity, 0.31])).toEqual([4.5, 1.5, 1.5, 4.5, 3]);
  expect(stats.median([1, Infinity, Infinity, Infinity])).toBe(Infinity);
});

test("floors", () => {
  expect([1, 10, 45, 1000].map(stats.instancesNeeded)).toEqual([6, 9, 11, 16]);
  expect([stats.seedsNeeded(1), stats.seedsNeeded(3), stats.seedsNeeded(1, 3)]).toEqual([4, 5, 2]);
});

test("Holm's adjustment counts a test that was not made as one with p = 1", () => {
  const [first, second] = stats.holm([0.001, 0.01, 1], [0.5, 1, 0.5]);
  expect([first, second]).toEqual([0.004, 0.015].map((p) => expect.closeTo(p, 12)));
  expect(stats.holm([0.001, 0.01], [0.5, 1], 2)).toEqual([first, second]);
});

test("Holm's adjustment steps down and never reorders", () => {
  expect(stats.holm([0.04, 0.01, 0.03, 0.6])).toEqual([0.09, 0.04, 0.09, 0.6].map((p) => expect.closeTo(p, 12)));
  expect(stats.holm([0.2])).toEqual([0.2]);
});

test("Newcombe's interval for 56/70 against 48/80", () => {
  const { low, high } = stats.newcombe({ successes: 56, total: 70 }, { successes: 48, total: 80 });
  expect([low, high]).toEqual([expect.closeTo(0.0524, 4), expect.closeTo(0.3339, 4)]);
});

test.each([60, 2000])("the bootstrap interval of a mean of %i values is close to Student's", (count) => {
  const values = normals(count);
  const { low, high } = stats.bootstrapInterval([values], ([group]) => stats.mean(group!), uniform);
  const student = stats.meanInterval(values)!;
  expect((high - low) / (student.high - student.low)).toBeCloseTo(1, 0.5);
});

test("top frequencies split between close candidates and leave out a poor one", () => {
  const [first, second, third] = stats.topFrequencies(
    [
      [0, 1.01, 0, 1.003],
      [1, 0, 1.0271, 0],
      [5, 5, 5, 5],
    ],
    1,
    uniform,
  );
  expect(first + second).toBeCloseTo(1, 12);
  expect(Math.min(first, second)).toBeGreaterThan(0.3);
  expect(third).toBe(0);
});

test("a grid's variance splits into its known parts", () => {
  const sign = (level: number) => 2 * level - 1;
  const points = [0, 1].flatMap((a) =>
    [0, 1].map((b) => ({
      levels: [a, b],
      blocks: [0, 1].map((block) =>
        [-1, 1].map(
          (noise) => 100 * block + 4 * sign(a) + 2 * sign(b) + sign(a) * sign(b) + 3 * sign(a) * sign(block) + noise,
        ),
      ),
    })),
  );
  const { effects, higher, byBlock, noise } = stats.decomposeVariance(points);
  expect(effects.map(({ factors }) => factors)).toEqual([[0], [1], [0, 1]]);
  const parts = [...effects.map(({ share }) => share), higher, byBlock, noise];
  expect(parts).toEqual([16, 4, 1, 0, 9, 1].map((variance) => expect.closeTo(variance / 31, 12)));
});

test("a model links blocks of unlike level and scale that share no point", () => {
  const truthOf = ([a, b]: number[]): number => 2 * a + b;
  const observations = Array.from({ length: 120 }, (_, index) => {
    const point = [0, 1, 2].map(() => Math.floor(20 * uniform()));
    return { point, block: index % 3, value: (100 + truthOf(point) + normal()) * [1, 10, 100][index % 3], count: 1 };
  });
  const { process, lines, heldOutFit } = stats.fitBlockedModel(
    Array(3).fill({ levels: 20, ordered: true }),
    observations,
  );
  const predicted = (block: number, point: number[]) =>
    lines[block].offset + lines[block].slope * process.predict(point);
  expect(predicted(0, [15, 3, 9]) / 133).toBeCloseTo(1, 1);
  expect(predicted(2, [2, 3, 9]) / 10_700).toBeCloseTo(1, 1);
  expect(heldOutFit).toBeGreaterThan(0.95);
});
