import { type Params, Random } from "@sweeplab/core";
import * as stats from "@sweeplab/stats";
import { type Results, type Series, sharedInstances, signOf, sweptParameters } from "../results/results.ts";
import { type Edge, edgeOf } from "./edges.ts";
import { type Factor, factorOf } from "./factors.ts";
import { adjustedMeans, type Measure } from "./measure.ts";

export interface Importance {
  method: "exact" | "forest";
  /** The forest's R² on configurations that it was not fitted to. */
  heldOutFit: number | null;
  /** Largest first. A source is a parameter, two that interact, or what is left over. */
  shares: { source: string; kind: "parameter" | "interaction" | "other"; share: number }[];
}

/** What a sweep shows about one solver's parameters. */
export interface ParameterFindings {
  solver: string;
  configurations: number;
  best: Params;
  /** Most important first. */
  swept: string[];
  edges: Edge[];
  importance: Importance | null;
}

/** The findings with what their figures need. Lists follow `series`, whose first is the best. */
export interface ParameterAnalysis {
  findings: ParameterFindings;
  series: readonly Series[];
  /** Each configuration's mean measure; infinite after a failure. */
  means: number[];
  /** Most important first. */
  factors: Factor[];
  /** The forest's main effects, by parameter. */
  marginals?: Map<string, stats.ForestAnalysis["marginals"][number]>;
}

const MAX_GRID_LEVELS = 25;
const MAX_SAMPLED_LEVELS = 8;

/** A sample lands anywhere along a parameter that matters less than this. */
const MIN_EDGE_IMPORTANCE = 0.02;

/** A forest learns nothing from fewer configurations, and little more from a larger sample of them. */
const MIN_FOREST_POINTS = 12;
const MAX_FOREST_POINTS = 5000;

/** The edges alone, for a grid. In a sampled search they depend on which parameters matter. */
export function gridEdges(series: readonly Series[], measure: Measure): ParameterFindings {
  const means = adjustedMeans(series, series[0]!, measure);
  const swept = sweptParameters(series.map(({ configuration }) => configuration.params));
  const edges = swept.flatMap((name) => edgeOf(name, series, means, false));
  const { solver, params } = series[0]!.configuration;
  return { solver, configurations: series.length, best: params, swept, edges, importance: null };
}

/** `series` are one solver's configurations, best first. */
export function analyseParameters(series: readonly Series[], results: Results, measure: Measure): ParameterAnalysis {
  const settings = series.map(({ configuration }) => configuration.params);
  const means = adjustedMeans(series, series[0]!, measure);
  const costs = means.map((value) => signOf(results.metric) * value);
  const swept = sweptParameters(settings);
  const factorsWith = (maxLevels: number): Factor[] => swept.map((name) => factorOf(name, settings, costs, maxLevels));
  const factors = factorsWith(results.sampled ? MAX_SAMPLED_LEVELS : MAX_GRID_LEVELS);

  const exact = means.every(Number.isFinite) ? exactImportance(series, factorsWith(Infinity), measure) : null;
  const forest = exact ? null : fitForest(factors, costs, signOf(results.metric));
  const importance =
    exact ??
    (forest && { method: "forest" as const, heldOutFit: forest.heldOutFit, shares: named(forest.effects, factors) });
  const marginals = forest && new Map(factors.map(({ name }, index) => [name, forest.marginals[index]!]));
  const shareOf = ({ name }: Factor): number => importance?.shares.find(({ source }) => source === name)?.share ?? 0;
  factors.sort((a, b) => shareOf(b) - shareOf(a));

  const matters = (factor: Factor): boolean =>
    !results.sampled || !importance || shareOf(factor) >= MIN_EDGE_IMPORTANCE;
  const findings: ParameterFindings = {
    solver: series[0]!.configuration.solver,
    configurations: series.length,
    best: settings[0]!,
    swept: factors.map(({ name }) => name),
    edges: factors.filter(matters).flatMap(({ name }) => edgeOf(name, series, means, results.sampled)),
    importance,
  };
  return { findings, series, means, factors, ...(marginals && { marginals }) };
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
function exactImportance(series: readonly Series[], factors: readonly Factor[], measure: Measure): Importance | null {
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
  const rest = [
    factors.length > 2 && { source: "higher interactions", share: higher },
    instances.length > 1 && { source: "configuration × instance", share: byBlock },
    hasSeeds && { source: "seeds", share: noise },
  ].flatMap((part) => (part ? [{ ...part, kind: "other" as const }] : []));
  return { method: "exact", heldOutFit: null, shares: [...named(effects, factors), ...rest] };
}

function fitForest(factors: readonly Factor[], costs: readonly number[], sign: number): stats.ForestAnalysis | null {
  const worst = stats.sorted(costs.filter(Number.isFinite)).at(-1);
  if (worst === undefined || costs.length < MIN_FOREST_POINTS || factors.length === 0) return null;
  const observations = costs.map((cost, index) => ({
    levels: factors.map(({ levels }) => levels[index]!),
    value: sign * Math.min(cost, worst),
  }));
  const random = Random.of("forest");
  return stats.analyseForest(random.shuffle(observations).slice(0, MAX_FOREST_POINTS), () => random.float());
}
