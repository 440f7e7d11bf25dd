import { clamp } from "@sweeplab/core";
import { mean, median, square, standardDeviation, sum } from "@sweeplab/stats";
import { isFailure, pruningOf, type Results, type Series, signOf, trialCount } from "../results/results.ts";
import { comparable } from "./comparable.ts";
import type { Measure } from "./measure.ts";
import type { Surface } from "./surface.ts";

/** How a sampled search fared towards its end. Values are in the figures' measure, with luck taken out where a model allows. */
export interface SearchProgress {
  measure: string;
  trials: number;
  /** Present when trials were pruned: `trials` and `since` then count work, in full trials. */
  countsWork?: true;
  /** The setting that gives their number: an irace scenario has its own. */
  limitedBy: "search.trials" | "search.spend" | "maxExperiments" | "maxTime";
  /** The trial with which the last third of its configurations began. */
  since: number;
  /** Present while trials are missing. */
  unfinished?: true;
  /** The best before `since`, and in the end. */
  before: number;
  after: number;
  /** "unclear" when the configurations are too few, or noise hides their differences. */
  trend: "improving" | "levelled off" | "unclear";
  /** After a race that no model describes: the values are observed means of this many, on instances that they share. */
  among: { configurations: number; instances: number } | null;
}

export interface TrajectoryPoint {
  trial: number;
  value: number;
  /** Its id in the store. */
  configuration: number;
}

/** How the best result of a sampled search improved, trial by trial. */
export interface Trajectory {
  progress: SearchProgress;
  /** Each configuration's own mean, in the order of the search. */
  tried: TrajectoryPoint[];
  /** The best mean so far, as it was observed; empty after a race that has estimates. */
  observed: TrajectoryPoint[];
  /** The best estimate so far; empty where the results have no noise, or no model predicts them. */
  estimated: TrajectoryPoint[];
}

export const MIN_CONFIGURATIONS = 9;
/** A late gain counts if it is this share of the whole gain, or of the value reached. */
export const MATERIAL_GAIN = { ofGain: 0.02, ofValue: 0.1 };
/** A late gain of this share is no sign of levelling off, even if noise may explain it. */
const LARGE_GAIN = 0.15;
/** In a long search, only the best few of each stretch are estimated. */
const SHORTLIST = { stretches: 400, best: 5 };
const NOISE_SAMPLE = 30;

interface Entrant {
  series: Series;
  trial: number;
  /** Lower is better. */
  cost: number;
}

interface Searched {
  /** One solver's configurations. */
  series: readonly Series[];
  /** Their mean measure, which after a race is read only if `isPredicted`. */
  means: readonly number[];
  /** Whether the model's estimates can be relied on. Otherwise the trajectory is of observed means alone. */
  isPredicted: boolean;
}

/** Null without the configurations' places in the search, or without two whose results compare. */
export function trajectoryOf(
  { series, means, isPredicted }: Searched,
  surface: Surface,
  results: Results,
  measure: Measure,
): Trajectory | null {
  const sign = signOf(results.metric);
  const pruning = pruningOf(results, series[0]!.configuration);
  const placeOf = ({ configuration: { id, position } }: Series): number | undefined =>
    pruning ? pruning.workUntil.get(id) : position;
  const all = entrantsOf(series, placeOf, (_, index) => sign * means[index]!);
  // Without a model, a race's configurations compare only on instances that they share.
  const shared = surface.isAdjusted && !isPredicted ? comparable(all.map((one) => one.series)) : null;
  const entrants = shared
    ? entrantsOf(
        shared.members,
        placeOf,
        ({ costs }) => sign * mean(shared.instances.map((on) => measure.of(mean(costs.get(on)!), on))),
      )
    : all;
  if (entrants.length < 2) return null;

  const noise = noiseOf(entrants, surface, surface.isAdjusted && isPredicted, results, measure);
  const isEstimated = isPredicted && noise > 0;
  const estimates = isEstimated ? withoutLuck(shortlist(entrants), surface, noise, sign) : entrants;
  const records = recordsOf(estimates);
  const since = all[Math.floor((2 * all.length) / 3)]!.trial;
  const [before, after] = [(records.findLast(({ trial }) => trial < since) ?? records[0]!).cost, records.at(-1)!.cost];
  // The whole gain is counted from a typical early configuration, since the first may be the default, and good.
  const typical = median(estimates.slice(0, clamp(entrants.length / 10, 5, 50)).map(({ cost }) => cost));
  const luck = Math.sqrt(noise / trialCount(records.at(-1)!.series));
  // A model pools many trials. The best of n plain means gains about √(2 ln n) standard errors by luck alone.
  const wholeLuck = isEstimated ? luck / 2 : luck * Math.sqrt(2 * Math.log(entrants.length));
  const gain = before - after;
  const isMaterial = gain > MATERIAL_GAIN.ofGain * (typical - after) || gain > MATERIAL_GAIN.ofValue * Math.abs(before);
  const isHidden = typical - after < wholeLuck || (gain <= luck && gain > LARGE_GAIN * (typical - after));
  const isUnclear = entrants.length < MIN_CONFIGURATIONS || records[0]!.trial >= since || isHidden;
  const trend = isUnclear ? "unclear" : isMaterial && gain > luck ? "improving" : "levelled off";

  // A capped trial has a place in the search, but is in no series.
  const counted = Math.max(
    series.reduce((total, one) => total + trialCount(one), 0),
    all.at(-1)!.trial,
  );
  const trials = pruning ? Math.round(pruning.work) : counted;
  const pointFor = ({ trial, cost, series }: Entrant): TrajectoryPoint => ({
    trial,
    value: sign * cost,
    configuration: series.configuration.id,
  });
  const pointsFor = (own: readonly Entrant[]): TrajectoryPoint[] =>
    [...own, { ...own.at(-1)!, trial: Math.max(trials, entrants.at(-1)!.trial) }].map(pointFor);
  const among = shared && { configurations: entrants.length, instances: shared.instances.length };
  return {
    progress: {
      measure: measure.label,
      trials,
      limitedBy: limitOf(results),
      since: Math.round(since),
      ...(results.unfinished && { unfinished: true }),
      ...(pruning && { countsWork: true }),
      before: sign * before,
      after: sign * after,
      trend,
      among,
    },
    tried: entrants.map(pointFor),
    observed: surface.isAdjusted && isEstimated ? [] : pointsFor(recordsOf(entrants)),
    estimated: isEstimated ? pointsFor(records) : [],
  };
}

export const limitOf = ({ isScenario, hasSpend }: Results): SearchProgress["limitedBy"] =>
  isScenario ? (hasSpend ? "maxTime" : "maxExperiments") : hasSpend ? "search.spend" : "search.trials";

/** In the order of the search, and without those whose cost is not finite. */
function entrantsOf(
  series: readonly Series[],
  placeOf: (one: Series) => number | undefined,
  costOf: (one: Series, index: number) => number,
): Entrant[] {
  return series
    .flatMap((one, index): Entrant[] => {
      const [trial, cost] = [placeOf(one), costOf(one, index)];
      return trial !== undefined && Number.isFinite(cost) ? [{ series: one, trial, cost }] : [];
    })
    .sort((a, b) => a.trial - b.trial);
}

function recordsOf(entrants: readonly Entrant[]): Entrant[] {
  const records: Entrant[] = [];
  for (const entrant of entrants) if (entrant.cost < (records.at(-1)?.cost ?? Infinity)) records.push(entrant);
  return records;
}

function shortlist(entrants: readonly Entrant[]): Entrant[] {
  const length = Math.ceil(entrants.length / SHORTLIST.stretches);
  return Array.from({ length: SHORTLIST.stretches }, (_, stretch) =>
    entrants
      .slice(stretch * length, (stretch + 1) * length)
      .sort((a, b) => a.cost - b.cost)
      .slice(0, SHORTLIST.best)
      .sort((a, b) => a.trial - b.trial),
  ).flat();
}

/** The variance that luck adds to one trial of a good configuration: by its seed, and in a race by its instance. */
function noiseOf(
  entrants: readonly Entrant[],
  surface: Surface,
  isAdjusted: boolean,
  { confirm }: Results,
  measure: Measure,
): number {
  const series = entrants.toSorted((a, b) => a.cost - b.cost).map((one) => one.series);
  const { solver, deterministic } = series[0]!.configuration;
  if (deterministic && !isAdjusted) return 0;
  const leaders = series.slice(0, NOISE_SAMPLE);
  const repeats = isAdjusted
    ? series
        .toSorted((a, b) => b.costs.size - a.costs.size)
        .slice(0, NOISE_SAMPLE)
        .map((one) => surface.adjustedTrials(one).flat())
    : [...leaders, ...confirm.filter(({ configuration }) => configuration.solver === solver)].flatMap(({ costs }) =>
        Array.from(costs, ([instance, cell]) =>
          cell.filter((cost) => !isFailure(cost)).map((cost) => measure.of(cost, instance)),
        ),
      );
  const spreads = repeats.filter(({ length }) => length > 1);
  if (spreads.length === 0) return surface.scatter * (surface.isAdjusted ? 1 : trialCount(series[0]!));
  const variances = spreads.map((values) =>
    values.every((value) => value === values[0]) ? 0 : (values.length - 1) * square(standardDeviation(values)),
  );
  return sum(variances) / sum(spreads.map(({ length }) => length - 1));
}

/** Draws each mean towards the model's prediction, the further the fewer its trials (Efron and Morris 1975). */
function withoutLuck(entrants: readonly Entrant[], surface: Surface, noise: number, sign: number): Entrant[] {
  const rated = entrants.map((entrant) => ({
    ...entrant,
    predicted: sign * surface.trend(surface.pointOf(entrant.series.configuration.params)),
    luck: noise / trialCount(entrant.series),
  }));
  // The model is judged where it matters, among those that it expects to be good.
  const good = rated
    .toSorted((a, b) => a.predicted - b.predicted)
    .slice(0, Math.max(MIN_CONFIGURATIONS, rated.length / 3));
  const bias = mean(good.map(({ cost, predicted }) => cost - predicted));
  const excess = mean(good.map(({ cost, predicted, luck }) => square(cost - predicted - bias) - luck));
  // Less twice its own error, so that chance does not leave lucky means in place.
  const missed = Math.max(0, excess - 2 * mean(good.map(({ luck }) => luck)) * Math.sqrt(2 / good.length));
  let bestObserved = Infinity;
  return rated.map(({ series, trial, cost, predicted, luck }) => {
    bestObserved = Math.min(bestObserved, cost);
    // The model alone must not promise more than any configuration has shown.
    const drawn = Math.max(bestObserved, cost + (luck / (luck + missed)) * (predicted + bias - cost));
    return { series, trial, cost: sign * surface.possible(sign * drawn) };
  });
}
