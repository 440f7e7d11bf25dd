import { groupBy } from "@sweeplab/core";
import * as stats from "@sweeplab/stats";
import { type Series, sharedInstances } from "../results/results.ts";
import { type Factor, factorOf } from "./factors.ts";
import type { Measure } from "./measure.ts";
import type { Surface } from "./surface.ts";

export interface Importance {
  /** "means" splits the variance between the means of a grid that has holes. */
  method: "exact" | "means" | "model";
  /** The model's R² on results that it was not fitted to. */
  heldOutFit: number | null;
  /** Largest first. A source is a parameter, two that interact, or what is left over. */
  shares: { source: string; kind: "parameter" | "interaction" | "other"; share: number }[];
}

/** A model's predictions over its whole population, once it has proved good enough. */
export interface ModelledEffects {
  importance: Importance;
  /** Their `levels` follow the population. */
  factors: Factor[];
  /** The mean prediction at each combination of these parameters' levels, under the key that joining the levels gives. */
  averages(names: readonly string[]): Map<string, number>;
  /** The nearest value to an estimate within what was observed. */
  possible(estimate: number): number;
  /** The standard error of a parameter's main effect at a level. */
  errorAt(name: string, level: number): number;
}

const SHOWN_LEVELS = 8;
const MAIN_EFFECT_LEVELS = 32;

/** Within these limits, simulated searches had all shares right to 10 points in about 99 cases of 100. */
export const MIN_HELD_OUT_FIT = 0.3;
const MAX_UNKNOWN_SHARE = 0.12;
const ERROR_SAMPLE = 64;
const MISS_SAMPLE = 256;

const activeLevels = ({ levels, inactive }: Factor): number[] =>
  levels.map((level) => (level === inactive ? -1 : level));

/** Null when the results leave too much of the variance over the population undetermined. */
export function modelledEffects(surface: Surface, sign: number): ModelledEffects | null {
  const { population, axes, heldOutFit } = surface;
  if (!(heldOutFit >= MIN_HELD_OUT_FIT)) return null;
  const points = population.map((params) => surface.pointOf(params));
  const predicted = points.map((point) => surface.trend(point));
  if (!(unknownShare(surface, points, predicted) <= MAX_UNKNOWN_SHARE)) return null;

  // Settings that always fail keep levels of their own, and count as the worst where choices are ordered.
  const settings = [...population, ...surface.failing];
  const worst = Math.max(...predicted.map((value) => sign * value));
  const costs = settings.map((_, index) => (index < predicted.length ? sign * predicted[index]! : worst));
  const factorsWith = (maxLevels: number): Factor[] =>
    axes
      .map(({ name }) => factorOf(name, settings, costs, maxLevels))
      .map((factor) => ({ ...factor, levels: factor.levels.slice(0, population.length) }));
  const factors = factorsWith(SHOWN_LEVELS);
  const { effects, mains } = stats.decomposeSample(
    factorsWith(MAIN_EFFECT_LEVELS).map(activeLevels),
    factors.map(activeLevels),
    predicted,
  );
  const axisNamed = (name: string): number => axes.findIndex((axis) => axis.name === name);
  return {
    importance: { method: "model", heldOutFit, shares: withRest(effects, factors) },
    factors,
    averages(names) {
      const own = names.map((name) => factors[axisNamed(name)]!);
      const others = mains.filter((_, index) => !own.includes(factors[index]!));
      const removed = Float64Array.from(predicted, (_, index) => stats.sum(others.map((effect) => effect[index]!)));
      // Without the others' effects, a few points give a steady mean. A parent's effect must stay with its child,
      // so what is removed averages to nothing both where that is active and where it is not.
      const patterns = groupBy(population.keys(), (index) =>
        own.map(({ levels, inactive }) => levels[index] === inactive).join(),
      );
      for (const members of patterns.values()) {
        const centre = stats.mean(members.map((index) => removed[index]!));
        for (const index of members) removed[index]! -= centre;
      }
      const cells = groupBy(population.keys(), (index) => own.map(({ levels }) => levels[index]).join());
      const without = (index: number): number => predicted[index]! - removed[index]!;
      return new Map(Array.from(cells, ([key, members]) => [key, surface.possible(stats.mean(members.map(without)))]));
    },
    possible: (estimate) => surface.possible(estimate),
    errorAt(name, level) {
      const axis = axisNamed(name);
      const fine = stats.sorted(
        points.filter((_, index) => factors[axis]!.levels[index] === level).map((point) => point[axis]!),
      );
      // An inactive factor has no effect, so this is the one factor's alone.
      const alone = axes.map(({ levels }) => levels);
      return surface.error(alone.with(axis, fine[fine.length >> 1]!));
    },
  };
}

/** How much of the variance the model may have wrong, by its own account and by how it misses results left out. */
function unknownShare(surface: Surface, points: readonly stats.Point[], predicted: readonly number[]): number {
  // Of differences between points, since an error that all share changes no variance.
  const errors = points.slice(1, ERROR_SAMPLE).map((point, before) => surface.error(point, points[before]));
  const misses = points.slice(0, MISS_SAMPLE).map((point) => surface.missNear(point));
  const expected = stats.mean(errors.map(stats.square)) / 2;
  // Half, since a result that is left out is missed by more than the whole model errs.
  const observed = Math.max(0, stats.mean(misses.map(stats.square)) - surface.scatter) / 2;
  // With few configurations both estimates are too low, which the last term makes up for.
  return (expected + observed) / stats.square(stats.standardDeviation(predicted)) + 2 / surface.configurations;
}

function withRest(effects: readonly stats.Effect[], factors: readonly Factor[]): Importance["shares"] {
  const share = Math.max(0, 1 - stats.sum(effects.map((effect) => effect.share)));
  const rest = { source: "other interactions", kind: "other", share } as const;
  return [...named(effects, factors), ...(factors.length > 2 ? [rest] : [])];
}

/** Each level needs this many configurations on average, or its effect would be mostly their own. */
const MIN_PER_LEVEL = 2;

/** For a grid with conditions or failures. `means` follow the factors' levels. Null when too few are finite. */
export function gridImportance(factors: readonly Factor[], means: readonly number[]): Importance | null {
  const isKept = (_: number, index: number): boolean => Number.isFinite(means[index]);
  const kept = means.filter(isKept);
  const effectCount = stats.sum(factors.map(({ labels }) => labels.length - 1));
  if (kept.length < MIN_PER_LEVEL * effectCount || factors.length < 2) return null;
  const levels = factors.map((factor) => activeLevels(factor).filter(isKept));
  return {
    method: "means",
    heldOutFit: null,
    shares: withRest(stats.decomposeSample(levels, levels, kept).effects, factors),
  };
}

function named(effects: readonly stats.Effect[], factors: readonly Factor[]): Importance["shares"] {
  return effects
    .map(({ factors: indexes, share }) => ({
      source: indexes.map((index) => factors[index]!.name).join(" × "),
      kind: indexes.length === 1 ? ("parameter" as const) : ("interaction" as const),
      share,
    }))
    .sort((a, b) => b.share - a.share);
}

/** Null unless every combination of levels ran the same trials. */
export function exactImportance(
  series: readonly Series[],
  factors: readonly Factor[],
  measure: Measure,
): Importance | null {
  const instances = sharedInstances(series);
  const combinations = factors.reduce((product, { labels }) => product * labels.length, 1);
  const isBalanced = ({ costs }: Series): boolean =>
    costs.size === instances.length &&
    instances.every((one) => costs.get(one)!.length === series[0]!.costs.get(one)!.length);
  if (combinations !== series.length || !series.every(isBalanced)) return null;
  const { effects, higher, byBlock, noise } = stats.decomposeVariance(
    series.map(({ costs }, index) => ({
      levels: factors.map(({ levels }) => levels[index]!),
      blocks: instances.map((instance) => costs.get(instance)!.map((cost) => measure.of(cost, instance))),
    })),
  );
  const hasSeeds = series[0]!.costs.get(instances[0]!)!.length > 1;
  const isNoisy = !hasSeeds && !series[0]!.configuration.deterministic;
  const rest = [
    factors.length > 2 && { source: "higher interactions", share: higher },
    instances.length > 1 && {
      source: isNoisy ? "configuration × instance, or noise" : "configuration × instance",
      share: byBlock,
    },
    hasSeeds && { source: "seeds", share: noise },
  ].flatMap((part) => (part ? [{ ...part, kind: "other" as const }] : []));
  return { method: "exact", heldOutFit: null, shares: [...named(effects, factors), ...rest] };
}
