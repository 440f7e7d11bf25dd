import type { Direction } from "@sweeplab/core";
import { areTied, mean, median } from "@sweeplab/stats";
import { bySolver, type Instance, isFailure, type Results, type Series, signOf } from "../results/results.ts";
import { metricWord } from "../wording/numbers.ts";
import type { Scale } from "./scale.ts";
import { gapOf } from "./score.ts";

/** How figures put different instances on one axis. */
export interface Measure {
  label: string;
  /** The configuration that values are divided by, if they are. */
  baseline?: string;
  direction: Direction;
  /** Infinite, towards the worse end, for a failure. */
  of(cost: number, instance: Instance): number;
}

/** Instances whose values differ by less than this factor can share an axis as they are. */
const COMPARABLE_LEVELS = 2;

/** The reference is a bound or a baseline, never the best result seen, which would move as results arrive. */
export function chooseMeasure({ metric, search, instances, sampled }: Results, scale: Scale): Measure {
  const { direction } = metric;
  const name = metricWord(metric);
  if (metric.bounded) {
    // A gap that is only rounding noise would stretch a log scale over a dozen decades.
    const of = (cost: number, instance: Instance): number =>
      areTied(cost, instance.lowerBound!) ? 0 : 100 * gapOf(cost, instance);
    return { label: "gap to lower bound (%)", direction, of };
  }
  const plain: Measure = { label: name, direction, of: (cost) => signOf(metric) * cost };
  const searched = instances.filter(({ heldOut }) => !heldOut);
  // An untuned solver makes the most natural baseline.
  const pools = [...bySolver(search).values()].sort((a, b) => a.length - b.length);
  // In a sample, so does the default, which runs first. Any other would be a stranger to the reader.
  const candidates = pools.flatMap((pool) =>
    sampled && pool.length > 1 ? pool.filter(({ configuration }) => configuration.position === 1) : pool,
  );
  const baseline = candidates.find(({ costs }) => searched.every((one) => costs.get(one)?.some(isFailure) === false));
  if (!baseline || scale !== "ratio") return plain;
  const levels = new Map(searched.map((one) => [one, Math.abs(median(baseline.costs.get(one)!))]));
  const ordered = [...levels.values()].sort((a, b) => a - b);
  if (ordered.at(-1)! < COMPARABLE_LEVELS * ordered[0]!) return plain;
  return {
    label: `${name} / ${baseline.configuration.name.length > 14 ? "baseline" : baseline.configuration.name}`,
    baseline: baseline.configuration.name,
    direction,
    of: (cost, instance) => (signOf(metric) * cost) / levels.get(instance)!,
  };
}

/** From this many instances on, they and not the seeds are what intervals and resampling count. */
const MIN_INSTANCE_UNITS = 5;

export interface UnitScores {
  unit: "instances" | "seeds";
  /** A row per series, with its mean measure on each unit. */
  scores: number[][];
}

/** Every series must have run all of `instances`. */
export function unitScores(series: readonly Series[], instances: readonly Instance[], measure: Measure): UnitScores {
  const cellsOf = ({ costs }: Series): number[][] => instances.map((instance) => costs.get(instance)!);
  const stochastic =
    instances.length < MIN_INSTANCE_UNITS ? series.filter((one) => !one.configuration.deterministic) : [];
  const seeds = stochastic.flatMap(cellsOf).reduce((fewest, { length }) => Math.min(fewest, length), Infinity);
  if (seeds === 1 || seeds === Infinity) {
    const scores = series.map((one) => cellsOf(one).map((costs, index) => measure.of(mean(costs), instances[index]!)));
    return { unit: "instances", scores };
  }
  const scoreOf = (cells: number[][], seed: number): number =>
    mean(cells.map((costs, index) => measure.of(costs[seed] ?? costs[0]!, instances[index]!)));
  return {
    unit: "seeds",
    scores: series.map(cellsOf).map((cells) => Array.from({ length: seeds }, (_, seed) => scoreOf(cells, seed))),
  };
}

/**
 * A series' mean measure on the instances of `reference`. Where it ran only some of them, as in a race or
 * an unfinished sweep, its distance from the reference on those stands in, so that easy instances flatter nobody.
 */
export function adjustedMeans(series: readonly Series[], reference: Series, measure: Measure): number[] {
  const levels = new Map(Array.from(reference.costs, ([one, costs]) => [one, measure.of(mean(costs), one)]));
  const isUsable = [...levels.values()].every(Number.isFinite);
  const overall = isUsable ? mean([...levels.values()]) : 0;
  return series.map(({ costs }) => {
    const distances = Array.from(
      costs,
      ([one, cell]) => measure.of(mean(cell), one) - (isUsable ? (levels.get(one) ?? overall) : 0),
    );
    return overall + mean(distances);
  });
}
