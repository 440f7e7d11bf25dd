import { gridSize, type Params } from "@sweeplab/core";
import type { ParameterCondition } from "../figures/trial-set.ts";
import { hasFailed, hasSuccess, type Results, type Series, signOf, sweptParameters } from "../results/results.ts";
import { type Edge, gridEdge, sampledEdge } from "./edges.ts";
import { conditionsOf, type Factor, factorOf } from "./factors.ts";
import {
  exactImportance,
  gridImportance,
  type Importance,
  type ModelledEffects,
  modelledEffects,
} from "./importance.ts";
import { adjustedMeans, type Measure } from "./measure.ts";
import { meanPlaces, PLACE } from "./places.ts";
import { Surface } from "./surface.ts";
import { type SearchProgress, type Trajectory, trajectoryOf } from "./trajectory.ts";

/** What a sweep shows about one solver's parameters. */
export interface ParameterFindings {
  solver: string;
  configurations: number;
  best: Params;
  /** Most important first. */
  swept: string[];
  edges: Edge[];
  importance: Importance | null;
  /** Why there is no importance, where it was asked for. */
  withheld: "too few" | "unknown ranges" | "poor fit" | null;
  /** How many pruned trials entered the importance and the figures with an estimate; absent for none. */
  estimated?: number;
  /** Of a sampled search. */
  progress: SearchProgress | null;
}

/** The findings with what their figures need. Lists follow `series`, whose first is the best. */
export interface ParameterAnalysis {
  findings: ParameterFindings;
  series: readonly Series[];
  /** Each configuration's mean measure over all instances; infinite after a failure, and NaN where it is unknown. */
  means: number[];
  /** What `means` hold: the report's measure, or `PLACE`. */
  measure: Pick<Measure, "label" | "direction">;
  /** Whether some of those are estimates, since configurations ran on different instances. */
  isAdjusted: boolean;
  /** Whether a model predicts single configurations well enough for its estimates to be shown. */
  isPredicted: boolean;
  /** Whether a strategy left parts of the space untried, or tried them less. */
  isSample: boolean;
  /** Most important first. */
  factors: Factor[];
  /** What selects the configurations at one level of a factor. */
  conditionAt(factor: Factor, level: number): ParameterCondition;
  modelled: ModelledEffects | null;
  trajectory: Trajectory | null;
}

const MAX_GRID_LEVELS = 25;
const MAX_SAMPLED_LEVELS = 8;

/** With fewer working configurations, and two more for each parameter, a model can seem to fit by chance. */
const MIN_MODELLED = 10;
const MANY_PARAMETERS = 50;

/** Where too little is known for importance, a model's estimates are shown only if it fits this closely. */
const CLOSE_FIT = 0.9;

const sweptBy = (series: readonly Series[]): string[] =>
  sweptParameters(series.map(({ configuration }) => configuration.params));

const haveUnlikeInstances = (series: readonly Series[]): boolean =>
  series.some(
    ({ costs }) => costs.size !== series[0]!.costs.size || [...costs.keys()].some((one) => !series[0]!.costs.has(one)),
  );

/** A search that ran a whole space on all instances is as good as a grid. */
function isSampleOf(series: readonly Series[], { sampled }: Results): boolean {
  const { space } = series[0]!.configuration;
  return sampled && (!space || series.length < gridSize(space) || haveUnlikeInstances(series));
}

function fitSurface(
  series: readonly Series[],
  swept: string[],
  results: Results,
  measure: Measure,
  rough = false,
): Surface | undefined {
  if (!series.some(hasSuccess) || swept.length === 0) return undefined;
  // Such a model gives no importance, and a full fit would take most of the report's time.
  const isSparse = swept.length > MANY_PARAMETERS && !areEnough(series, swept);
  const fit = { sampled: results.sampled, rough: rough || isSparse, hasSmallPopulation: isSparse };
  return new Surface(series, swept.toSorted(), fit, measure);
}

const areEnough = (series: readonly Series[], swept: readonly string[]): boolean => {
  const needed = MIN_MODELLED + 2 * swept.length;
  let working = 0;
  return series.some((one) => hasSuccess(one) && ++working >= needed);
};

/** `surfaceOf` is called only when the best value lies near an end. */
function edgesOf(
  series: readonly Series[],
  swept: string[],
  results: Results,
  measure: Measure,
  surfaceOf: () => Surface | undefined,
): Edge[] {
  if (!isSampleOf(series, results)) return swept.flatMap((name) => gridEdge(name, series, measure));
  if (!areEnough(series, swept)) return [];
  return swept.flatMap((name) => sampledEdge(name, series[0]!, signOf(results.metric), surfaceOf));
}

/** The edges alone, which seldom need a model. */
export function briefFindings(series: readonly Series[], results: Results, measure: Measure): ParameterFindings {
  const swept = sweptBy(series);
  let surface: Surface | undefined;
  const edges = edgesOf(
    series,
    swept,
    results,
    measure,
    () => (surface ??= fitSurface(series, swept, results, measure)),
  );
  const { solver, params } = series[0]!.configuration;
  return {
    solver,
    configurations: series.length,
    best: params,
    swept,
    edges,
    importance: null,
    withheld: null,
    progress: null,
  };
}

/** "rough" is enough for a small heat map. "first look" fits a model only where the means need one. */
export type Depth = "full" | "rough" | "first look";

/** `series` are one solver's configurations, best first. */
export function analyseParameters(
  series: readonly Series[],
  results: Results,
  measure: Measure,
  depth: Depth = "full",
): ParameterAnalysis {
  const isRough = depth !== "full";
  const { solver, params: best, space } = series[0]!.configuration;
  const settings = series.map(({ configuration }) => configuration.params);
  const sign = signOf(results.metric);
  const swept = sweptParameters(settings);
  const isSample = isSampleOf(series, results);
  const hasFailure = series.map(hasFailed);
  const hasModelledMeans = isSample && (depth !== "first look" || haveUnlikeInstances(series));
  const gridMeans = hasModelledMeans ? [] : adjustedMeans(series, series[0]!, measure);
  const gridFactors = isSample || isRough ? null : swept.map((name) => factorOf(name, settings, [], Infinity));
  const exact = gridFactors && !hasFailure.includes(true) ? exactImportance(series, gridFactors, measure) : null;
  const observed = exact ?? (gridFactors && gridImportance(gridFactors, gridMeans));
  const isModelled = areEnough(series, swept);
  const needsModel = hasModelledMeans || (!isRough && (results.sampled || (!observed && isModelled)));
  const surface = needsModel ? fitSurface(series, swept, results, measure, isRough) : undefined;
  const obstacle = !isModelled ? "too few" : isSample && !space ? "unknown ranges" : null;
  const modelled = surface && !observed && !obstacle ? modelledEffects(surface, sign) : null;
  const importance = observed ?? modelled?.importance ?? null;
  const isPredicted =
    surface !== undefined &&
    !surface.isCoarse &&
    (modelled !== null || ((obstacle ?? observed) !== null && surface.heldOutFit >= CLOSE_FIT));
  const places = isSample && surface?.isAdjusted && !isPredicted ? meanPlaces(series) : null;
  const ownSign = places ? 1 : sign;
  const sampleMean = (one: Series, index: number): number =>
    hasFailure[index] ? ownSign * Infinity : (places?.[index] ?? surface?.adjustedMean(one) ?? Number.NaN);
  const means = hasModelledMeans ? series.map(sampleMean) : gridMeans;
  const costs = means.map((value) => ownSign * value);
  const factors =
    isSample && modelled
      ? modelled.factors.map((factor) => ({ ...factor, levels: settings.map(factor.levelOf) }))
      : swept.map((name) => factorOf(name, settings, costs, isSample ? MAX_SAMPLED_LEVELS : MAX_GRID_LEVELS));
  const shareOf = ({ name }: Factor): number => importance?.shares.find(({ source }) => source === name)?.share ?? 0;
  factors.sort((a, b) => shareOf(b) - shareOf(a));

  const trajectory =
    results.sampled && surface && !isRough
      ? trajectoryOf({ series, means, isPredicted }, surface, results, measure)
      : null;
  const names = factors.map(({ name }) => name);
  const findings: ParameterFindings = {
    solver,
    configurations: series.length,
    best,
    swept: names,
    edges: isRough ? [] : edgesOf(series, names, results, measure, () => surface),
    importance,
    withheld: importance ? null : (obstacle ?? "poor fit"),
    progress: trajectory?.progress ?? null,
  };
  const conditions = new Map<Factor, ParameterCondition[]>();
  return {
    findings,
    series,
    means,
    measure: places ? PLACE : measure,
    isPredicted,
    isAdjusted: !places && haveUnlikeInstances(series.filter((_, index) => Number.isFinite(means[index]))),
    isSample,
    factors,
    conditionAt: (factor, level) =>
      (conditions.get(factor) ?? conditions.set(factor, conditionsOf(factor, settings)).get(factor)!)[level]!,
    modelled,
    trajectory,
  };
}
