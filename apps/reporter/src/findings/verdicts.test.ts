// Each sweep's truth is planted in its table of costs.
import { describe, expect, test } from "vitest";
import { renderReport } from "../render.ts";
import { analyse, findingsOf } from "./analysis.ts";

const range = (count: number) => Array.from({ length: count }, (_, index) => index);

/** A table gives each configuration's runs on an instance, or nothing. "a#2" is a configuration of the solver a. */
function find({ count, search, confirm = {}, heldOut = 0, metric = {}, fixed = [], sampled = false }, options = {}) {
  const instances = range(count + heldOut).map((index) => ({
    name: `i${index}`,
    group: `g${index % 2}`,
    size: {},
    heldOut: index >= count,
    lowerBound: 1,
  }));
  const configurations = Object.keys(search).map((name, id) => {
    const [solver, x] = name.split("#");
    return { id, name, solver, params: x ? { x: Number(x) } : {}, budget: {}, deterministic: fixed.includes(name) };
  });
  const sign = metric.direction === "maximize" ? -1 : 1;
  const seriesOf = (table, own) =>
    configurations
      .filter(({ name }) => table[name])
      .map((configuration) => {
        const cells = own.map((one, at) => [one, [table[configuration.name](at) ?? []].flat().map((v) => sign * v)]);
        const costs = new Map(cells.filter(([, cell]) => cell.length > 0));
        return { configuration, costs, evaluations: null, seconds: null };
      });
  const results = {
    name: "planted",
    metric: { name: "cost", direction: "minimize", bounded: false, ...metric },
    instances,
    search: seriesOf(search, instances.slice(0, count)),
    confirm: seriesOf(confirm, instances),
    sampled,
    unfinished: false,
    caveats: [],
  };
  return findingsOf(analyse(results, options), { versions: [], definition: null }, { figures: false, ...options });
}

const safe = () => 5;
const risky = (at: number) => (at % 10 === 9 ? 200 : 1);
const SAFE_AND_RISKY = { count: 100, search: { safe, risky } };

describe("where mean and rank disagree", () => {
  test("there is no winner, and the answer states both", () => {
    const { winner, answer, comparison, groups } = find(SAFE_AND_RISKY, { by: ["group"] });
    expect([winner, comparison.pairs[0].better]).toEqual([null, null]);
    expect(answer[0]).toContain(
      "safe has the better mean cost (5 against 20.9), and risky the better mean rank (1.10 against 1.90)",
    );
    expect(answer.join()).not.toMatch(/is best|beats/);
    expect(groups.map(({ winner }) => winner)).toEqual(["risky", null]);
  });

  test.each([
    ["mean", "safe", "sign-flip", 5],
    ["rank", "risky", "sign", 1.1],
    ["geomean", "risky", "sign-flip", Math.exp(Math.log(200) / 10)],
  ])("aggregate %s decides for %s", (aggregate, winner, test, score) => {
    expect(find(SAFE_AND_RISKY, { aggregate })).toMatchObject({
      winner,
      ranking: { 0: { name: winner, score: expect.closeTo(score, 9) } },
      comparison: { pairs: [{ test }] },
    });
  });

  test("the same holds where higher is better", () => {
    const maximized = { ...SAFE_AND_RISKY, metric: { direction: "maximize" } };
    const winners = [undefined, "mean", "rank", "geomean"].map((aggregate) => find(maximized, { aggregate }).winner);
    expect(winners).toEqual([null, "risky", "safe", "safe"]);
    expect(find(maximized).disagreement).toMatchObject({ byMean: { name: "risky", mean: 20.9 } });
  });

  test("and for a mean gap", () => {
    const { winner, disagreement } = find({ ...SAFE_AND_RISKY, metric: { bounded: true } });
    expect([winner, disagreement.byMean.mean, disagreement.byRank.name]).toEqual([null, 4, "risky"]);
  });

  test("and among the seeds of one instance", () => {
    const seeds = { count: 1, search: { safe: () => range(100).map(safe), risky: () => range(100).map(risky) } };
    const { winner, answer, comparison } = find(seeds);
    expect([winner, comparison.pairs[0].better]).toEqual([null, null]);
    expect(answer.join()).toContain("mean cost 5 against 20.9");
    expect(find(seeds, { aggregate: "mean" }).winner).toBe("safe");
  });

  test("and when everyone fails on one instance", () => {
    const failing = (costOf) => (at) => (at === 0 ? Infinity : costOf(at));
    const sweep = { count: 100, search: { safe: failing(safe), risky: failing(risky) } };
    expect([find(sweep).winner, find(sweep, { aggregate: "mean" }).winner]).toEqual([null, "safe"]);
  });

  test("and when the best by mean is no finalist", () => {
    const confirm = { "a#1": risky, "a#2": (at) => risky(at) + 1 };
    const { winner, answer } = find({ count: 20, search: { ...confirm, "a#3": safe }, confirm });
    expect(winner).toBe(null);
    expect(answer[0]).toMatch(/disagree in the search.* a#3 has the better mean/);
    const byMean = find({ count: 20, search: { ...confirm, "a#3": safe }, confirm }, { aggregate: "mean" });
    expect(byMean).toMatchObject({
      best: { name: "a#3" },
      basis: "all",
      caveats: [expect.stringContaining("left out")],
    });
  });

  test("nothing beats what it is typically worse than", () => {
    // Ahead in two thirds of the runs by a hair, and behind in the rest by more.
    const sweep = {
      count: 3,
      search: {
        a: (at) => range(30).map((seed) => [999, 9999, 100.5][at] + seed / 1000),
        b: (at) => [1000, 10_000, 100][at],
      },
      fixed: ["b"],
    };
    for (const aggregate of [undefined, "rank", "mean", "geomean"]) {
      const [{ a, better, effect }] = find(sweep, { aggregate }).comparison.pairs;
      const isLower = effect.estimate < (aggregate === "mean" ? 0 : 1);
      expect(better === null || (better === a) === isLower, aggregate).toBe(true);
    }
    expect(find(sweep).comparison.pairs[0].conflict).toBeDefined();
  });
});

test("an aggregate that cannot apply is refused", () => {
  const sweep = { count: 2, search: { safe, zero: (at) => at } };
  expect(() => find(sweep, { aggregate: "geomean" })).toThrow("zero has a mean cost of 0 on i0; use mean or rank");
  expect(() => find(SAFE_AND_RISKY, { aggregate: "mean", scale: "ratio" })).toThrow("leave out --scale ratio");
});

describe("after a race", () => {
  test("the search and fresh seeds are compared on the same instances", async () => {
    const search = { "a#1": (at) => (at < 6 ? risky(at) : undefined), "a#2": (at) => (at < 6 ? 2 : undefined) };
    const findings = find({
      count: 10,
      search,
      confirm: { "a#1": risky, "a#2": (at) => risky(at) + 1 },
      sampled: true,
    });
    expect(findings.confirmed[0]).toMatchObject({
      optimistic: 1,
      freshSeeds: 1,
      comparedInstances: 6,
      allSearched: 20.9,
    });
    expect(findings.answer.join()).toContain(
      "the 6 instances that the search ran it on, it scored 1 in the search (optimistic) and 1 on",
    );
    expect(await renderReport(findings, "text")).toMatch(/All instances +Searched/);
  });

  test("a lucky configuration of few trials is not recommended, even if those that lasted once failed", () => {
    const lasted = (cost) => () => [...Array(12).fill(cost), Infinity];
    const search = { "a#1": () => [1, 1, 1], "a#2": lasted(2), "a#3": lasted(3) };
    expect(find({ count: 1, search, sampled: true })).toMatchObject({
      best: { name: "a#2" },
      tuned: [{ params: { x: 2 } }],
    });
  });
});

test("finalists are listed as the verdict ranks them, on the held-out instances", async () => {
  const search = { fitted: () => 1, general: () => 5 };
  const confirm = { fitted: (at) => (at < 8 ? 1 : 3), general: (at) => (at < 8 ? 5 : 2) };
  const findings = find({ count: 8, heldOut: 2, search, confirm });
  expect(findings.best.name).toBe("general");
  expect(findings.confirmed.map(({ rank, name }) => `${rank} ${name}`)).toEqual(["1 general", "2 fitted"]);
  expect(await renderReport(findings, "markdown")).toContain("Rank goes by the held-out instances.");
});

describe("a confirmation that fails", () => {
  const search = { good: () => 1, bad: () => 2 };

  test("throughout leaves the search's ranking, and no winner", () => {
    const { best, winner, answer } = find({ count: 8, search, confirm: { good: () => Infinity, bad: () => Infinity } });
    expect([best.name, winner]).toEqual(["good", null]);
    expect(answer[0]).toMatch(/^Every confirming trial failed.* good ranks first/);
  });

  test("on the held-out instances leaves the fresh seeds", () => {
    const upTo8 = (cost) => (at) => (at < 8 ? cost : Infinity);
    const { best, winner, basis, answer } = find({
      count: 8,
      heldOut: 8,
      search,
      confirm: { good: upTo8(1), bad: upTo8(2) },
    });
    expect([best.name, winner, basis]).toEqual(["good", null, "fresh-seeds"]);
    expect(answer[0]).toMatch(/^Every trial on the held-out instances failed/);
  });
});

describe("a control", () => {
  const level = (cost) => (at) => cost + at / 100;
  const FIVE = { count: 8, search: { a: level(1), b: level(2), c: level(3), d: level(4), e: level(5) } };

  test("makes fewer tests, which show what all pairs cannot", () => {
    expect(find(FIVE).comparison.pairs.filter(({ better }) => better)).toEqual([]);
    const { comparison, answer, winner } = find(FIVE, { control: "c" });
    expect(comparison.pairs.map(({ a, b, adjustedP }) => [a + b, adjustedP])).toEqual(
      ["ac", "bc", "cd", "ce"].map((pair) => [pair, (4 * 2) / 256]),
    );
    expect(answer[0]).toContain("Against the control c: a and b are better; d and e are worse.");
    expect([winner, find(FIVE, { control: "a" }).winner]).toEqual([null, "a"]);
  });

  test("joins a shortlist that it did not reach", () => {
    const search = Object.fromEntries(range(20).map((x) => [`a#${x}`, level(x + 1)]));
    const { pairs } = find({ count: 12, search }, { control: "a#15" }).comparison;
    expect(pairs.map(({ b, better }) => [b, better])).toEqual(range(3).map((x) => ["a#15", `a#${x}`]));
    expect(() => find({ count: 12, search }, { control: "a" })).toThrow("leaves none to test");
  });

  test("must exist", () => expect(() => find(FIVE, { control: "z" })).toThrow('no solver or configuration named "z"'));
});
