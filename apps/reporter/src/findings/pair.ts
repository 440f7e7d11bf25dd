import { type Aggregate, roundForRanking } from "@sweeplab/core";
import * as stats from "@sweeplab/stats";
import { isFailure } from "../results/results.ts";
import { type Scale, scaled, scaledDifference } from "./scale.ts";

/** One configuration's costs on each shared instance. */
export interface Side {
  runs: number[][];
  deterministic: boolean;
}

export interface Estimate {
  estimate: number;
  /** 95%, not adjusted for the number of comparisons; null when the sample is too small to give one. */
  interval: stats.Interval | null;
}

export interface PairTest {
  test: "signed-rank" | "sign" | "sign-flip" | "rank-sum" | "welch" | "fisher" | "none";
  /** What wins, ties and losses count. */
  unit: "instances" | "runs";
  wins: number;
  ties: number;
  losses: number;
  p: number | null;
  /** False when the sample was large enough for the normal limit to stand in. */
  exact: boolean;
  /** Positive when the test favours the first side, negative when the second. */
  lean: number;
  /** The typical scaled difference at a confidence level. Absent where failures leave it undefined. */
  shift?(level: number): Estimate;
  chance?: Estimate & { kind: "A12" | "win share" | "rate difference" };
}

type RunsTest = Omit<PairTest, "unit" | "wins" | "ties" | "losses">;

export interface PairSetting {
  scale: Scale;
  aggregate: Aggregate | undefined;
  /** Absent for the pairs that a large family does not list. They get no bootstrap, and the normal limit sooner. */
  uniform: stats.Uniform | undefined;
}

const hasFailures = (...sides: Side[]): boolean =>
  sides.some(({ runs }) => runs.some((costs) => costs.some(isFailure)));

const isConstant = ({ runs }: Side): boolean =>
  runs.every((costs) => costs.every((cost) => stats.areTied(cost, costs[0]!)));

function tally(differences: readonly number[]): Pick<PairTest, "wins" | "ties" | "losses"> {
  const wins = differences.filter((difference) => difference < 0).length;
  const losses = differences.filter((difference) => difference > 0).length;
  return { wins, ties: differences.length - wins - losses, losses };
}

/** One difference per instance, between means; between medians once a failure has no value to average. */
function instanceDifferences(a: Side, b: Side, scale: Scale): number[] {
  const centre = hasFailures(a, b) ? stats.median : stats.mean;
  return a.runs.map((costs, instance) => scaledDifference(centre(costs), centre(b.runs[instance]!), scale));
}

function signTest(differences: readonly number[], unit: PairTest["unit"]): PairTest {
  const { wins, ties, losses } = tally(differences);
  const total = wins + losses;
  const test: PairTest = {
    test: "sign",
    unit,
    wins,
    ties,
    losses,
    p: stats.signTest(wins, losses),
    exact: true,
    lean: wins - losses,
  };
  if (total === 0) return test;
  const interval = stats.clopperPearson({ successes: wins, total });
  return { ...test, chance: { kind: "win share", estimate: wins / total, interval } };
}

const isOfMeans = ({ aggregate }: PairSetting): boolean => aggregate === "mean" || aggregate === "geomean";

/** An instance on which every run of both failed favours neither, and would leave their means undefined. */
function withoutSharedFailures(a: Side, b: Side): [Side, Side] {
  const isKept = (_: unknown, at: number): boolean => !(a.runs[at]!.every(isFailure) && b.runs[at]!.every(isFailure));
  const without = (side: Side): Side => ({ ...side, runs: side.runs.filter(isKept) });
  return a.runs.some(isKept) ? [without(a), without(b)] : [a, b];
}

/** Instances are the sample, so the claim reaches to others like them. */
export function testAcrossInstances(first: Side, second: Side, setting: PairSetting): PairTest {
  const { scale, aggregate, uniform } = setting;
  const [a, b] = isOfMeans(setting) ? withoutSharedFailures(first, second) : [first, second];
  const differences = instanceDifferences(a, b, scale);
  if (hasFailures(a, b)) return signTest(differences, "instances");
  if (aggregate === "rank")
    return { ...signTest(differences, "instances"), shift: (level) => stats.medianShift(differences, level) };
  if (aggregate) {
    const estimate = stats.mean(differences);
    const shift = (level: number): Estimate =>
      uniform ? stats.meanShift(differences, uniform, level) : { estimate, interval: null };
    const test = { test: "sign-flip", unit: "instances", lean: -estimate, shift } as const;
    return { ...test, ...tally(differences), ...stats.signFlipTest(differences) };
  }
  const { p, exact, positive, negative } = stats.signedRankTest(differences);
  const shift = (level: number): Estimate => stats.signedRankShift(differences, level);
  return { test: "signed-rank", unit: "instances", ...tally(differences), p, exact, lean: negative - positive, shift };
}

/** Seeds are the sample, so the claim is about these instances only. */
export function testWithinInstances(a: Side, b: Side, setting: PairSetting): PairTest {
  const differences = instanceDifferences(a, b, setting.scale);
  const observed = { unit: "instances", ...tally(differences) } as const;
  if (a.deterministic && b.deterministic) {
    const shift = (): Estimate => ({ estimate: stats.mean(differences), interval: null });
    const lean = isOfMeans(setting) && !hasFailures(a, b) ? -stats.mean(differences) : observed.wins - observed.losses;
    return { ...observed, test: "none", p: null, exact: true, lean, ...(hasFailures(a, b) ? {} : { shift }) };
  }
  const isFixed = a.deterministic || b.deterministic;
  const areRates = !isFixed && a.runs.length === 1 && [a, b].every(({ runs }) => runs[0]!.every(isZeroOrOne));
  if (areRates) return { ...observed, ...testRates(a.runs[0]!, b.runs[0]!) };
  const solvable = isOfMeans(setting) && withoutSharedFailures(a, b);
  if (solvable && !hasFailures(...solvable)) return { ...observed, ...testMeans(...solvable, setting) };
  if (isFixed) return testAgainstValue(a, b, a.deterministic, setting);
  // Copies of one value are not a sample: ranking them as one would double the false findings.
  if (isConstant(a) !== isConstant(b)) return testAgainstValue(a, b, isConstant(a), setting);
  return { ...observed, ...testRankSums(a, b, setting) };
}

function testMeans(a: Side, b: Side, { scale }: PairSetting): RunsTest {
  const { p, shift } = stats.welchTest(
    a.runs.map((costs, instance) => [costs, b.runs[instance]!]),
    {
      of: (cost) => scaled(roundForRanking(cost), scale),
      slope: (cost) => (scale === "ratio" ? 1 / Math.abs(cost) : 1),
    },
  );
  return { test: "welch", p, exact: false, lean: -shift(0.95).estimate, shift };
}

const isZeroOrOne = (cost: number): boolean => cost === 0 || Math.abs(cost) === 1;

function testRates(a: readonly number[], b: readonly number[]): RunsTest {
  const best = Math.min(stats.sorted(a)[0]!, stats.sorted(b)[0]!);
  const rateOf = (costs: readonly number[]): stats.Proportion => ({
    successes: costs.filter((cost) => cost === best).length,
    total: costs.length,
  });
  const [first, second] = [rateOf(a), rateOf(b)];
  const estimate = first.successes / first.total - second.successes / second.total;
  const chance = { kind: "rate difference", estimate, interval: stats.newcombe(first, second) } as const;
  return { test: "fisher", p: stats.fisherExact(first, second), exact: true, lean: estimate, chance };
}

function testAgainstValue(a: Side, b: Side, isFirstFixed: boolean, { scale, uniform }: PairSetting): PairTest {
  const differences = a.runs.map((costs, instance) => {
    const others = b.runs[instance]!;
    return isFirstFixed
      ? others.map((other) => scaledDifference(costs[0]!, other, scale))
      : costs.map((cost) => scaledDifference(cost, others[0]!, scale));
  });
  const test = signTest(differences.flat(), "runs");
  if (hasFailures(a, b)) return test;
  const typical = (groups: readonly (readonly number[])[]): number => stats.mean(groups.map(stats.median));
  return { ...test, shift: (level) => bootstrapped(differences, typical, uniform, level) };
}

/** Pairs of runs. An exact test with ties takes under a millisecond at this size. */
const MAX_QUICK_EXACT_PAIRS = 500;

function testRankSums(a: Side, b: Side, { scale, uniform }: PairSetting): RunsTest {
  const strata = a.runs.map((costs, instance): stats.Stratum => [costs, b.runs[instance]!]);
  const groups = strata.flat().map((costs) => costs.map((cost) => scaled(cost, scale)));
  const meanOverInstances =
    (compare: (first: readonly number[], second: readonly number[]) => number) =>
    (samples: readonly (readonly number[])[]): number =>
      stats.mean(strata.map((_, instance) => compare(samples[2 * instance]!, samples[2 * instance + 1]!)));
  const meanDifference = meanOverInstances((first, second) => stats.mean(first) - stats.mean(second));
  const shift = (level: number): Estimate =>
    strata.length === 1
      ? stats.rankSumShift(groups[0]!, groups[1]!, level)
      : bootstrapped(groups, meanDifference, uniform, level);
  return {
    test: "rank-sum",
    ...stats.rankSumTest(strata, uniform ? undefined : MAX_QUICK_EXACT_PAIRS),
    lean: stats.sum(strata.map(([x, y]) => (stats.chanceOfLower(x, y) - 0.5) * x.length * y.length)),
    chance: { kind: "A12", ...bootstrapped(strata.flat(), meanOverInstances(stats.chanceOfLower), uniform) },
    ...(hasFailures(a, b) ? {} : { shift }),
  };
}

/** With fewer runs than this, resampling says next to nothing. */
const MIN_RUNS_TO_RESAMPLE = 5;

function bootstrapped(
  groups: readonly (readonly number[])[],
  statistic: (groups: readonly (readonly number[])[]) => number,
  uniform: stats.Uniform | undefined,
  level?: number,
): Estimate {
  const isEnough = groups.every(({ length }) => length >= MIN_RUNS_TO_RESAMPLE);
  const interval = isEnough && uniform ? stats.bootstrapInterval(groups, statistic, uniform, level) : null;
  // When every resample agrees, as after a clean sweep of wins, a range of no width would claim certainty.
  return { estimate: statistic(groups), interval: interval && interval.low < interval.high ? interval : null };
}
