import { type Dimension, numberOf, type ParameterValue, type Params, spellNumerals, textOf } from "@sweeplab/core";
import type { ParameterAnalysis } from "../findings/parameters.ts";
import { PLACE } from "../findings/places.ts";
import {
  type Configuration,
  hasFailed,
  isSameBudget,
  type Results,
  signOf,
  sweptParameters,
} from "../results/results.ts";
import { whole } from "../wording/numbers.ts";
import { extentOf, wantsLog } from "./extent.ts";
import type { Figure, Parallel, ParallelAxis } from "./figure.ts";
import { linesToDraw } from "./parallel-lines.ts";
import { ADJUSTED_NOTE, PLACE_NOTE } from "./search-figures.ts";
import { OUTCOMES, type Outcome } from "./trial-set.ts";
import { searchOf } from "./trials-of.ts";

/** A heat map says all there is to say about a grid of two parameters. */
const MIN_GRID_PARAMETERS = 3;

/** A longer list of numbers becomes a range. */
const MAX_NUMBER_CHOICES = 12;

/** One solver's results for one objective. */
export interface Objective {
  parameters: ParameterAnalysis;
  results: Results;
}

export interface ParallelOptions {
  /** Keeps a line for every configuration, for a reader who can select among them. */
  everyLine?: boolean | undefined;
}

export const wantsParallel = ({ sampled }: Results, swept: readonly string[]): boolean =>
  sampled || swept.length >= MIN_GRID_PARAMETERS;

/** What stands out: the parameters that the report recommends, or with several objectives the front. */
type Leaders = { best: Params; front?: never } | { best?: never; front: ReadonlySet<Configuration> };

export function parallelFigure(
  objectives: readonly Objective[],
  { best, front }: Leaders,
  { everyLine }: ParallelOptions,
): Figure {
  const { parameters, results } = objectives[0]!;
  const { series, means, isAdjusted, measure } = parameters;
  const { solver, budget, space } = series[0]!.configuration;
  const pruned = new Set(results.pruned?.filter((one) => one.solver === solver && isSameBudget(one.budget, budget)));
  const ranked = bestFirst(objectives[0]!);
  const leading = front ? ranked.filter((one) => front.has(one)) : [];
  const all = front || pruned.size > 0 ? [...new Set([...leading, ...ranked, ...pruned])] : ranked;
  const lines = everyLine ? all : linesToDraw([...all.keys()]).map((line) => all[line]!);
  const failed = new Set(
    series
      .filter((_, index) => !Number.isFinite(means[index]) && hasFailed(series[index]!))
      .map(({ configuration }) => configuration),
  );
  const outcomes = lines.map((one): Outcome => (failed.has(one) ? "failed" : pruned.has(one) ? "pruned" : "finished"));

  const settings = lines.map(({ params }) => params);
  const dimensions = new Map(space?.dimensions.map((one) => [one.name, one]));
  const order = [...dimensions.keys()];
  const names = sweptParameters(settings).sort((a, b) => order.indexOf(a) - order.indexOf(b));
  const areTrials = objectives.every(isTrialEach);
  const chart: Parallel = {
    kind: "parallel",
    configurations: lines.map(({ id }) => id),
    best: best ? settings.indexOf(best) : null,
    front: lines.filter((one) => front?.has(one)).length,
    axes: [
      ...names.map((name) =>
        parameterAxis(
          name,
          settings.map((params) => params[name] ?? null),
          dimensions.get(name),
        ),
      ),
      ...objectives.map((objective) => ({
        ...resultAxis(objective, lines),
        column: areTrials ? objective.results.metric.column : undefined,
      })),
      // A trial at the cutoff has the status of a failed one, though it has a value.
      ...outcomeAxis(outcomes).map((axis) => ({
        ...axis,
        column: areTrials && !results.hasCutoff ? "status" : undefined,
      })),
    ],
  };
  const caption = [
    lines.length < all.length
      ? `A line each for ${whole(lines.length)} of ${whole(all.length)} configurations: the best, and an even sample of the rest.`
      : "A line per configuration.",
    front
      ? " Orange lines are on the front."
      : " The more orange, the better its result. The heavy line is the best, by its rerun where there is one.",
    pruned.size > 0 &&
      " Grey lines had a trial pruned; those with no result rank last, by an estimate where there is one.",
    failed.size > 0 && " Dashed lines had a failure.",
    isAdjusted && ADJUSTED_NOTE,
    measure === PLACE && PLACE_NOTE,
  ];
  return {
    ...chart,
    id: `${solver}-parallel`,
    title: `${solver}: parallel coordinates`,
    caption: caption.filter(Boolean).join(""),
    behind: searchOf(series[0]!),
  };
}

/** Those that have a result as they rank, and then those that were only pruned, by their estimates. */
function bestFirst({ parameters: { series, means, measure }, results }: Objective): Configuration[] {
  const configurations = series.map(({ configuration }) => configuration);
  if (!series.some(({ isEstimated }) => isEstimated)) return configurations;
  const ranked = new Set(results.search.map(({ configuration }) => configuration));
  const sign = signOf(measure);
  const costOf = (index: number): number => (Number.isFinite(means[index]) ? sign * means[index]! : Number.MAX_VALUE);
  const estimated = [...series.keys()].filter((index) => !ranked.has(configurations[index]!));
  return [
    ...configurations.filter((one) => ranked.has(one)),
    ...estimated.sort((a, b) => costOf(a) - costOf(b)).map((index) => configurations[index]!),
  ];
}

/** Whether the search has one instance and seed, and the figures show its results as they are. */
function isTrialEach({ parameters: { series, means }, results }: Objective): boolean {
  const searched = results.instances.filter(({ heldOut }) => !heldOut);
  const sign = signOf(results.metric);
  return (
    searched.length === 1 &&
    series.every(({ costs, isEstimated }, index) => {
      const cell = costs.get(searched[0]!)!;
      return cell.length === 1 && (isEstimated || sign * cell[0]! === means[index]);
    })
  );
}

/** A null setting is inactive. Axes span the whole space, so that they hold still while a search runs. */
function parameterAxis(
  name: string,
  settings: (ParameterValue | null)[],
  dimension: Dimension | undefined,
): ParallelAxis {
  const inactive = settings.includes(null) ? [null] : [];
  const listed = dimension?.type === "choice" ? dimension.choices : [];
  const isListed = dimension === undefined || dimension.type === "choice";
  const choices = isListed ? [...new Set([...listed, ...settings.filter((one) => one !== null)])] : [];
  // 1 beside 1.0 are names rather than places on a line.
  const areNumbers = new Set(choices.map(numberOf).filter(Number.isFinite)).size === choices.length;
  if (isListed && (!areNumbers || choices.length <= MAX_NUMBER_CHOICES)) {
    const places = [...inactive, ...(areNumbers ? choices.sort((a, b) => numberOf(a) - numberOf(b)) : choices)];
    const indexes = new Map(places.map((place, index) => [place, index]));
    const values = settings.map((one) => indexes.get(one)!);
    return { name, role: "parameter", range: null, labels: labelsOf(places), choices: places, values };
  }
  const values = settings.map((one) => (one === null ? null : numberOf(one)));
  const numbers = values.filter((value) => value !== null);
  const ends = dimension?.type === "range" ? [dimension.min, dimension.max] : listed.map(numberOf);
  const [min, max] = extentOf(numbers.concat(ends));
  const log = min > 0 && (dimension && dimension.type !== "choice" ? dimension.log : wantsLog([min, max]));
  const range = { min, max, log, whole: numbers.every(Number.isInteger) };
  return { name, role: "parameter", range, labels: labelsOf(inactive), choices: inactive, values };
}

/** Text is quoted only where it could be taken for another choice, as "1" for 1. */
function labelsOf(choices: readonly (ParameterValue | null)[]): string[] {
  const plain = choices.map((choice) => (choice === null ? "inactive" : textOf(choice)));
  if (new Set(plain).size === plain.length) return plain;
  return choices.map((choice) => (choice === null ? "inactive" : spellNumerals(JSON.stringify(choice))));
}

/** A pruned trial's estimate is no result. */
function resultAxis(
  { parameters: { series, means, measure }, results }: Objective,
  lines: readonly Configuration[],
): ParallelAxis {
  // Each objective is read on its own, so only ids are the same in all.
  const known = new Map<number, number>();
  for (const [index, { configuration, isEstimated }] of series.entries()) {
    if (!isEstimated && Number.isFinite(means[index])) known.set(configuration.id, means[index]!);
  }
  const [min, max] = known.size > 0 ? extentOf([...known.values()]) : [0, 0];
  return {
    name: measure.label,
    role: "result",
    range: { min, max, log: measure !== PLACE && wantsLog([min, max]), whole: false },
    labels: known.size < lines.length ? ["none"] : [],
    values: lines.map(({ id }) => known.get(id) ?? null),
    metric: { name: results.metric.name, direction: measure.direction },
  };
}

function outcomeAxis(outcomes: readonly Outcome[]): ParallelAxis[] {
  if (outcomes.every((outcome) => outcome === "finished")) return [];
  const labels = OUTCOMES.filter((outcome) => outcomes.includes(outcome)).reverse();
  return [
    { name: "outcome", role: "outcome", range: null, labels, values: outcomes.map((one) => labels.indexOf(one)) },
  ];
}
