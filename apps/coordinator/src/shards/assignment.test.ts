import { describe, expect, it } from "vitest";
import { type Assignment, balancedAssignment, type Factors, rotatingAssignment } from "./assignment.ts";

type Sizes = Record<string, number>;

/** Every combination, with the last factor changing fastest. */
const productOf = (sizes: Sizes): Factors[] =>
  Object.entries(sizes).reduce<Factors[]>(
    (rows, [name, size]) =>
      rows.flatMap((row) => Array.from({ length: size }, (_, level) => ({ ...row, [name]: level }))),
    [{}],
  );

function sharesOf(trials: Factors[], shards: number, assignment: Assignment): Factors[][] {
  const rounds = Array.from({ length: Math.ceil(trials.length / shards) }, (_, round) => round);
  return Array.from({ length: shards }, (_, shard) =>
    rounds.flatMap((round) => trials[round * shards + assignment(round, shard)] ?? []),
  );
}

/** The dearest shard's cost over the mean, when the cost rises a hundredfold along the worst factor. */
function unevenness(sizes: Sizes, shares: Factors[][]): number {
  const ratios = Object.entries(sizes).map(([name, size]) => {
    const costOf = (trial: Factors): number => Math.exp((Math.log(100) * Number(trial[name])) / Math.max(1, size - 1));
    const costs = shares.map((share) => share.reduce((sum, trial) => sum + costOf(trial), 0));
    return (Math.max(...costs) * costs.length) / costs.reduce((a, b) => a + b);
  });
  return Math.max(...ratios);
}

describe("assigning trials to shards", () => {
  it.each<[Sizes, number]>([
    [{ x: 4, y: 4 }, 4],
    [{ x: 8, instance: 4, seed: 4 }, 4],
    [{ x: 16, instance: 3 }, 4],
    [{ entry: 2, budget: 2, x: 2, y: 2, instance: 2 }, 2],
    [{ entry: 2, budget: 2, x: 2, y: 2, instance: 2 }, 4],
    [{ x: 6, y: 3, instance: 6 }, 3],
    [{ x: 5, y: 5, instance: 5, seed: 2 }, 5],
    [{ x: 20, y: 10, instance: 20 }, 20],
    [{ x: 7, y: 9, instance: 5, seed: 3 }, 8],
    [{ x: 200 }, 4],
  ])("is even along every factor of %o in %i shards", (sizes, shards) => {
    const trials = productOf(sizes);
    const shares = sharesOf(trials, shards, balancedAssignment(trials, shards));
    expect(new Set(shares.flat()).size).toBe(trials.length);
    expect(shares.flat()).toHaveLength(trials.length);
    expect(unevenness(sizes, shares)).toBeLessThan(1.05);
  });

  it("is even in a large sweep whose factors are in step with the shards", () => {
    const sizes = { x: 20, y: 20, instance: 20, seed: 4 };
    expect(unevenness(sizes, sharesOf(productOf(sizes), 20, rotatingAssignment(20)))).toBeLessThan(1.05);
  });

  it("stays as it is, since shards that differ in it would overlap", () => {
    const trials = productOf({ x: 5, instance: 3 });
    const picks = (assignment: Assignment): string =>
      [0, 1, 2, 3].map((round) => [0, 1, 2, 3].map((shard) => assignment(round, shard)).join("")).join(" ");
    expect([picks(balancedAssignment(trials, 4)), picks(rotatingAssignment(4))]).toMatchInlineSnapshot(`
      [
        "0123 3102 3012 1032",
        "0123 2301 0123 3012",
      ]
    `);
  });
});
