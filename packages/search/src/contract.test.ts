import { buildSpace, gridPoints, hashData, type Params, Random, type SpaceEntry } from "@sweeplab/core";
import { median, square } from "@sweeplab/stats";
import { describe, expect, it } from "vitest";
import {
  checkSearch,
  createStrategy,
  maxUntold,
  type SearchScope,
  type SearchSettings,
  type SearchTrial,
  STRATEGY_VERSIONS,
} from "./index.ts";

/** Not a snapshot file, which `vitest -u` would rewrite under the same version. Change both fields, or neither. */
const PINNED = {
  auto: { version: 1, output: "a8de70594b383163508e22f4b6a803ca" },
  random: { version: 1, output: "7dfa37d19de7bf74672153f02be779aa" },
  race: { version: 7, output: "d258c371b85b8c01243348c9e126ffaf" },
  tpe: { version: 5, output: "50b6cb8607321d03ae663a64e2372d34" },
};

const conditional: SpaceEntry = {
  params: {
    mode: ["flat", "tree"],
    depth: { min: 1, max: 64, type: "integer", log: true, default: 2, when: "mode == 'tree'" },
    x: { min: -5, max: 5, default: -4 },
    y: { min: -5, max: 5, default: -4 },
  },
  forbid: ["x > y + 4"],
};

/** 0 at mode tree, depth 8, x 1, y 2. */
const loss = ({ mode, depth, x, y }: Params): number =>
  (mode === "tree" ? square(Math.log(Number(depth) / 8)) : 5) + square(Number(x) - 1) + square(Number(y) - 2);

const noisy = ({ params, instance, seed }: SearchTrial): number =>
  loss(params) + 0.3 * Random.of(params, instance, seed).normal();

interface Case extends Partial<SearchSettings>, Partial<Omit<SearchScope, "space">> {
  entry?: SpaceEntry;
  parallel?: number;
  cost?: (proposal: SearchTrial) => number;
  /** Asks for finalists after every result. */
  peeks?: boolean;
}

/** Each proposal of `auto` takes milliseconds, and it needs fewer. */
const usualTrials = (strategy: Case["strategy"]): number => (strategy === "auto" ? 70 : 200);

/** Drives a strategy as the coordinator does. `untold` is the number outstanding before each result. */
function search(options: Case): { proposals: SearchTrial[]; untold: number[]; finalists: Params[] } {
  const { entry = conditional, cost = noisy, instances = 2, seeds, deterministic = false } = options;
  const settings = {
    strategy: "race" as const,
    trials: usualTrials(options.strategy),
    seed: 1,
    parallel: 4,
    ...options,
  };
  const strategy = createStrategy(settings, {
    space: buildSpace(entry, undefined, "sampled"),
    instances,
    seeds,
    deterministic,
  });
  const proposals: SearchTrial[] = [];
  const untold: number[] = [];
  for (let told = 0; ; told++) {
    while (proposals.length - told < maxUntold(settings)) {
      const proposal = strategy.ask();
      if (!proposal) break;
      proposals.push({ params: proposal.params, instance: proposal.instance, seed: proposal.seed });
    }
    if (told === proposals.length) return { proposals, untold, finalists: strategy.finalists(3) };
    untold.push(proposals.length - told);
    strategy.tell(told, { cost: cost(proposals[told]!) });
    if (options.peeks) strategy.finalists(1);
  }
}

const distinct = (items: unknown[]): number => new Set(items.map(hashData)).size;

describe.each(["random", "tpe", "race", "auto"] as const)("%s", (strategy) => {
  it.each<Case>([
    {},
    { seeds: 2 },
    { deterministic: true, instances: 1 },
    { deterministic: true, instances: 5, seeds: 9 },
    { instances: 50 },
    { parallel: 1 },
    { parallel: 500 },
    { trials: 4 },
    { cost: () => 0 },
    { cost: () => Infinity },
  ])("spends its trials on allowed, distinct trials, starting with the default: %o", (options) => {
    const { trials = usualTrials(strategy), instances = 2, parallel = 4, seeds = Infinity, deterministic } = options;
    const { proposals, untold, finalists } = search({ strategy, ...options });
    expect(proposals).toHaveLength(trials);
    expect(distinct(proposals)).toBe(trials);
    expect(proposals[0]!.params).toEqual({ mode: "flat", x: -4, y: -4 });
    const isAllowed = ({ params: { mode, depth, x, y }, instance, seed }: SearchTrial): boolean =>
      (mode === "tree" ? Number.isInteger(depth) : depth === undefined) &&
      Math.max(Math.abs(Number(x)), Math.abs(Number(y))) <= 5 &&
      Number(x) <= Number(y) + 4 &&
      Number.isInteger(instance) &&
      instance < instances &&
      seed >= 1 &&
      seed <= (deterministic ? 1 : seeds);
    expect(proposals.filter((proposal) => !isAllowed(proposal))).toEqual([]);
    const limit = strategy === "random" ? Infinity : { 1: 1, 4: strategy === "race" ? 6 : 5, 500: 500 }[parallel]!;
    expect(untold).toEqual(proposals.map((_, told) => Math.min(limit, trials - told)));
    expect(distinct(finalists)).toBeGreaterThan(1);
    expect(proposals.map(({ params }) => params)).toEqual(expect.arrayContaining(finalists));
  });

  it("follows its seed alone, even when asked for finalists on the way", () => {
    const first = search({ strategy, trials: 60 });
    expect(search({ strategy, trials: 60, peeks: true })).toEqual(first);
    expect(search({ strategy, trials: 60, seed: 2 }).proposals).not.toEqual(first.proposals);
  });

  it("keeps the output of its version, on which resuming depends; a change needs a new version", () => {
    const searches = [
      {},
      { trials: 2 * usualTrials(strategy), instances: 7, parallel: 16 },
      { deterministic: true, instances: 1 },
    ];
    const cost = (proposal: SearchTrial): number => (Number(proposal.params.x) > 1 ? Infinity : noisy(proposal));
    const output = hashData([...searches, { cost }].map((options) => search({ strategy, ...options })));
    expect({ version: STRATEGY_VERSIONS[strategy], output }).toEqual(PINNED[strategy]);
  });

  it("ignores each instance's scale and sign", () => {
    const cost = (proposal: SearchTrial): number =>
      proposal.instance ? 1024 * noisy(proposal) : noisy(proposal) - 1000;
    expect(search({ strategy, cost })).toEqual(search({ strategy }));
  });

  it("finds a good configuration", () => {
    const losses = [1, 2, 3, 4, 5].map((seed) =>
      loss(search({ strategy, seed, trials: 1.5 * usualTrials(strategy) }).finalists[0]!),
    );
    expect(median(losses)).toBeLessThan(strategy === "random" ? 3 : 0.2);
  });

  it("names the best that it ran, when one trial tells all", () => {
    const { proposals, finalists } = search({ strategy, deterministic: true, instances: 1 });
    expect(finalists[0]).toEqual(proposals.toSorted((a, b) => noisy(a) - noisy(b))[0]!.params);
  });

  it("does not pick a configuration that fails on one instance, however well it does on the others", () => {
    const cost = (proposal: SearchTrial): number =>
      proposal.instance === 0 && Number(proposal.params.x) > 0 ? Infinity : noisy(proposal);
    for (const seed of [1, 2, 3]) {
      expect(search({ strategy, cost, instances: 4, seed }).finalists[0]!.x).toBeLessThanOrEqual(0);
    }
  });

  it.each<Case>([{ seeds: 2 }, { deterministic: true }, { parallel: 100 }])("covers a small space: %o", (options) => {
    const entry = { params: { a: [1, 2, 3, 4], b: ["x", "y", "z"] }, forbid: ["a == 2 & b == 'x'"] };
    const cost = ({ params }: SearchTrial): number => Math.abs(Number(params.a) - 3) + (params.b === "z" ? 0 : 0.5);
    const { proposals, finalists } = search({ strategy, entry, cost, ...options });
    const grid = [...gridPoints(buildSpace(entry, undefined, "grid"))];
    expect(new Set(proposals.map(({ params }) => hashData(params)))).toEqual(new Set(grid.map(hashData)));
    expect(distinct(proposals)).toBe(proposals.length);
    expect(finalists[0]).toEqual({ a: 3, b: "z" });
  });

  it("runs a lone configuration once on each instance and seed", () => {
    const { proposals, finalists } = search({ strategy, entry: { params: { a: 1 } }, cost: () => 1, seeds: 3 });
    expect(proposals).toHaveLength(6);
    expect(finalists).toEqual([{ a: 1 }]);
  });
});

it("random puts one configuration in each slice of every range", () => {
  const entry = { params: { x: { min: 0, max: 50 }, y: { min: 0, max: 50 } } };
  const { proposals } = search({ strategy: "random", entry, cost: () => 0, trials: 51, instances: 1 });
  for (const name of ["x", "y"]) {
    expect(distinct(proposals.slice(1).map(({ params }) => Math.floor(Number(params[name]))))).toBe(50);
  }
});

it("race drops most configurations after one trial, and runs its winner many times", () => {
  const { proposals, finalists } = search({ trials: 400, instances: 10 });
  expect(distinct(proposals.map(({ params }) => params))).toBeGreaterThan(300);
  expect(proposals.filter(({ params }) => params === finalists[0]).length).toBeGreaterThanOrEqual(5);
});

it("race tells close choices apart by giving the contenders most of the trials", () => {
  const entry = { params: { choice: [..."abcdefghijklmnopqrst"] } };
  const winners = Array.from({ length: 20 }, (_, run) => {
    const cost = ({ params, seed }: SearchTrial): number =>
      (params.choice === "k" ? -0.7 : 0) + Random.of(params, seed, run).normal();
    return search({ entry, cost, trials: 1000, instances: 1, seed: run }).finalists[0]!.choice;
  });
  expect(winners.filter((choice) => choice === "k").length).toBeGreaterThanOrEqual(18);
});

it.each([
  ["race", 1000, 24],
  ["tpe", 1000, 20],
  ["race", 100, 18],
] as const)("%s with %i trials and parallel 16 keeps %i under way", (strategy, trials, expected) => {
  expect(Math.max(...search({ strategy, trials, parallel: 16 }).untold)).toBe(expected);
});

it("race does not name a configuration that has only failed ahead of one that works", () => {
  const entry = { params: { x: { min: 0, max: 1, type: "real" } } } as const;
  const cost = ({ params }: SearchTrial): number => (Random.of(params).float() < 0.4 ? Infinity : Number(params.x));
  for (let seed = 1; seed <= 200; seed++) {
    const { finalists } = search({ entry, cost, trials: 13, parallel: 2, instances: 10, seed });
    expect(cost({ params: finalists[0]!, instance: 0, seed: 1 })).toBeLessThan(Infinity);
  }
});

it("race has a finalist near an optimum that borders on failure", () => {
  const entry = { params: { x: { min: 0, max: 1, type: "real", default: 0.9 } } } as const;
  const cost = ({ params: { x } }: SearchTrial): number => (Number(x) < 0.85 ? Infinity : Number(x));
  const bests = [1, 2, 3, 4, 5].map((seed) => {
    const { finalists } = search({ entry, cost, trials: 100, parallel: 16, seed });
    return Math.min(...finalists.map((params) => cost({ params, instance: 0, seed: 1 })));
  });
  expect(median(bests)).toBeLessThan(0.9);
});

it("race drops nobody before it has heard results", () => {
  const entry = { params: { choice: [..."abcdefghij"] } };
  const { proposals } = search({ entry, cost: () => 0, trials: 200, instances: 1, parallel: 200 });
  const runs = [..."abcdefghij"].map((choice) => proposals.filter(({ params }) => params.choice === choice).length);
  expect(Math.min(...runs)).toBeGreaterThanOrEqual(19);
});

it("tpe comes close in few trials, even with many of them untold", () => {
  const cost = ({ params }: SearchTrial): number => loss(params);
  const options = { strategy: "tpe", cost, trials: 150, parallel: 16, deterministic: true, instances: 1 } as const;
  expect(median([1, 2, 3, 4, 5].map((seed) => loss(search({ ...options, seed }).finalists[0]!)))).toBeLessThan(0.005);
});

it("refuses trials that cannot compare two configurations, unless they are raced", () => {
  const scope = { space: buildSpace(conditional, undefined, "sampled"), instances: 10, seeds: 3, deterministic: false };
  const settings = { trials: 59, seed: 1, parallel: 16 };
  expect(() => checkSearch({ ...settings, strategy: "tpe" }, scope)).toThrow(/received 59.*at least 60/);
  expect(() => checkSearch({ ...settings, strategy: "race" }, scope)).not.toThrow();
  expect(() => checkSearch({ ...settings, strategy: "race", trials: 1e9 }, scope)).toThrow(/at most 1000000/);
});
