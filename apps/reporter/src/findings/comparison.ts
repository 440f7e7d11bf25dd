import { type Aggregate, Random } from "@sweeplab/core";
import * as stats from "@sweeplab/stats";
import { type Instance, isFailure, type Metric, type Series, sharedInstances, signOf } from "../results/results.ts";
import { type Conflict, conflictOf } from "./conflict.ts";
import type { Contender } from "./contenders.ts";
import { isControl } from "./control.ts";
import { MAX_DETAILED_FAMILY, pairsAmong, seedFloor, weightOf } from "./family.ts";
import { type Estimate, type PairTest, type Side, testAcrossInstances, testWithinInstances } from "./pair.ts";
import type { Scale } from "./scale.ts";

export interface Pair extends Pick<PairTest, "test" | "unit" | "wins" | "ties" | "losses" | "p" | "exact"> {
  a: string;
  b: string;
  adjustedP: number | null;
  /** The winner's name; null when unresolved. */
  better: string | null;
  /** Present when the test was significant and still names no winner. */
  conflict?: Conflict;
  /** The typical a / b on the ratio scale, else a − b. */
  effect: Estimate | null;
  chance: NonNullable<PairTest["chance"]> | null;
  /** Whether the 90% interval lies inside the declared margin; null without one. */
  equivalent: boolean | null;
}

export interface Comparison {
  /** What is counted as the sample: instances, or for some or all pairs the seeds within each. */
  design: "across-instances" | "within-instances";
  scale: Scale;
  margin: number | null;
  aggregate: Aggregate | null;
  contenders: string[];
  /** With a control: the contenders that stand for it. Only their pairs with the others are tested. */
  controls: string[] | null;
  /** Those that every contender has run, and the fewest seeds of a stochastic contender on one of them. */
  instances: number;
  seeds: number;
  /** The weighted adjustment also covers every configuration that a contender was picked from. */
  adjustment: "holm" | "weighted-holm";
  /** The least with which each pair could be resolved, whatever the other pairs show. */
  needed: { instances: number; seeds: number };
  friedman: stats.FriedmanResult | null;
  pairs: Pair[];
}

export interface ComparisonSetting {
  metric: Metric;
  scale: Scale;
  /** A fraction on the ratio scale, else in the metric's units. */
  margin?: number | undefined;
  control?: string | undefined;
  /** Whether to use only as many seeds as every contender has. */
  shareSeeds: boolean;
}

/** Tests every pair of contenders, or those with the control, on the instances that all of them have run. */
export function compareContenders(contenders: readonly Contender[], setting: ComparisonSetting): Comparison {
  const series = contenders.map((contender) => contender.series);
  const instances = sharedInstances(series);
  const sides = sidesOf(series, instances, setting.shareSeeds);
  const seeds = fewestSeeds(sides);
  const { control, metric } = setting;
  const controls = control === undefined ? undefined : series.filter((one) => isControl(one, control));
  const isTested = (a: Contender, b: Contender): boolean =>
    !controls || controls.includes(a.series) !== controls.includes(b.series);
  const family = controls ? controls.length * (series.length - controls.length) : pairsAmong(series.length);
  const isExact = instances.length === 1 && sides.every(({ deterministic }) => deterministic);

  const random = Random.of("comparison");
  const uniform = (): number => random.float();
  const tested = (instances.length === 0 ? [] : contenders).flatMap((a, first) =>
    contenders.slice(first + 1).flatMap((b, offset) => {
      if (!isTested(a, b)) return [];
      const [one, other] = [sides[first]!, sides[first + 1 + offset]!];
      const weight = weightOf(a, b);
      // A pair that was picked from many needs more instances. With too few, seeds are the sample, if it has any.
      const floor = stats.instancesNeeded(one.deterministic && other.deterministic ? family : family / weight);
      const isWithin = isExact || (seeds > 1 && instances.length < floor);
      const result = (isWithin ? testWithinInstances : testAcrossInstances)(one, other, {
        scale: setting.scale,
        aggregate: metric.aggregate,
        uniform: first === 0 || controls || family <= MAX_DETAILED_FAMILY ? uniform : undefined,
      });
      return { a, b, weight, isWithin, result };
    }),
  );

  const weights = tested.map(({ weight }) => weight);
  const adjusted = stats.holm(
    tested.map(({ result }) => result.p ?? 1),
    weights,
    family,
  );
  const strictest = family / Math.min(1, ...weights);
  const needed = {
    instances: stats.instancesNeeded(strictest),
    seeds: neededSeeds(sides, strictest, instances.length),
  };
  return {
    design: isExact || tested.some(({ isWithin }) => isWithin) ? "within-instances" : "across-instances",
    scale: setting.scale,
    margin: setting.margin ?? null,
    aggregate: metric.aggregate ?? null,
    contenders: series.map(({ configuration }) => configuration.name),
    controls: controls?.map(({ configuration }) => configuration.name) ?? null,
    instances: instances.length,
    seeds,
    adjustment: contenders.some(({ pool }) => pool) ? "weighted-holm" : "holm",
    needed,
    friedman: instances.length > 1 && family > 0 ? stats.friedmanTest(blocksOf(sides), uniform) : null,
    pairs: tested.map(({ a, b, result }, index) => {
      const { test, unit, wins, ties, losses, p, exact, lean, chance = null } = result;
      const [first, second] = [a.series.configuration.name, b.series.configuration.name];
      const adjustedP = p === null ? null : adjusted[index]!;
      // Two deterministic results on one instance differ, or not, for certain.
      const isResolved = adjustedP === null ? instances.length === 1 : adjustedP <= stats.ALPHA;
      const typical = result.shift?.(0.95);
      const conflict = isResolved
        ? conflictOf([a.series, b.series], result, typical?.estimate, instances, metric)
        : null;
      const effects = effectsOf(result, typical, setting);
      const better = isResolved && lean !== 0 && !conflict ? (lean > 0 ? first : second) : null;
      const outcome = { adjustedP, better, ...(conflict && { conflict }) };
      return { a: first, b: second, test, unit, wins, ties, losses, p, exact, ...outcome, chance, ...effects };
    }),
  };
}

function sidesOf(series: readonly Series[], instances: readonly Instance[], shareSeeds: boolean): Side[] {
  const stochastic = series.filter(({ configuration }) => !configuration.deterministic);
  const sharedSeeds = (instance: Instance): number =>
    Math.min(...stochastic.map(({ costs }) => costs.get(instance)!.length));
  const shared = shareSeeds ? instances.map(sharedSeeds) : undefined;
  return series.map(({ configuration, costs }) => ({
    deterministic: configuration.deterministic,
    runs: instances.map((instance, index) =>
      shared ? costs.get(instance)!.slice(0, shared[index]) : costs.get(instance)!,
    ),
  }));
}

function fewestSeeds(sides: readonly Side[]): number {
  let fewest = Infinity;
  for (const { deterministic, runs } of sides) {
    if (!deterministic) for (const { length } of runs) fewest = Math.min(fewest, length);
  }
  return fewest === Infinity ? 1 : fewest;
}

const neededSeeds = (sides: readonly Side[], family: number, instances: number): number =>
  seedFloor(
    family,
    Math.max(1, instances),
    sides.some(({ deterministic }) => deterministic),
  );

function blocksOf(sides: readonly Side[]): number[][] {
  const anyFailure = sides.some(({ runs }) => runs.some((costs) => costs.some(isFailure)));
  const centre = anyFailure ? stats.median : stats.mean;
  return sides[0]!.runs.map((_, instance) => sides.map(({ runs }) => centre(runs[instance]!)));
}

function effectsOf(
  { shift }: PairTest,
  typical: Estimate | undefined,
  { metric, scale, margin }: ComparisonSetting,
): Pick<Pair, "effect" | "equivalent"> {
  if (!shift || !typical) return { effect: null, equivalent: null };
  const unscale = (difference: number): number =>
    scale === "ratio" ? Math.exp(signOf(metric) * difference) : signOf(metric) * difference + 0;
  const { estimate, interval } = typical;
  const ends = interval && [unscale(interval.low), unscale(interval.high)];
  const effect = { estimate: unscale(estimate), interval: ends && { low: Math.min(...ends), high: Math.max(...ends) } };
  if (margin === undefined) return { effect, equivalent: null };
  // Two one-sided tests at 5% each agree with the 90% interval.
  const inner = shift(0.9).interval;
  const limit = scale === "ratio" ? Math.log1p(margin) : margin;
  return { effect, equivalent: inner !== null && inner.low > -limit && inner.high < limit };
}
