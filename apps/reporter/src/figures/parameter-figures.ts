import { groupBy } from "@sweeplab/core";
import { mean, meanInterval } from "@sweeplab/stats";
import type { Analysis } from "../findings/analysis.ts";
import type { Factor } from "../findings/factors.ts";
import type { ModelledEffects } from "../findings/importance.ts";
import { unitScores } from "../findings/measure.ts";
import type { ParameterAnalysis } from "../findings/parameters.ts";
import { PLACE } from "../findings/places.ts";
import { sharedInstances } from "../results/results.ts";
import { describeParams, whole } from "../wording/numbers.ts";
import { ESTIMATED_NOTE } from "../wording/parameters.ts";
import { budgetNote, solverColours } from "./featured.ts";
import type { Effects, Figure, HeatMap } from "./figure.ts";
import { ADJUSTED_NOTE, PLACE_NOTE, progressFigure, slicesFigure } from "./search-figures.ts";
import type { TrialSet } from "./trial-set.ts";
import { searchOf } from "./trials-of.ts";

/** Heat maps cover the pairs among this many of the most important parameters. */
const MAPPED_FACTORS = 3;
const MAX_EFFECT_PANELS = 9;
const MAX_SHARES = 12;

/** The figures about one solver's parameters. */
export function parameterFigures(parameters: ParameterAnalysis, analysis: Analysis): Figure[] {
  const { findings, means } = parameters;
  if (!means.some(Number.isFinite)) return [];
  const colour = solverColours(analysis).get(findings.solver)!;
  const mapped = mappedFactors(parameters);
  const maps = mapped
    .flatMap((a, index) => mapped.slice(index + 1).map((b) => heatMapOf(parameters, longestFirst([a, b]))))
    .map(({ isSlice: _, meaning: __, ...figure }) => figure);
  const figures = [
    ...maps,
    ...mainEffects(parameters, colour, analysis),
    ...importanceFigure(parameters, colour),
    ...progressFigure(parameters, colour, analysis.measure.direction),
    ...(parameters.isSample ? slicesFigure(parameters, colour) : []),
  ];
  return figures.map((figure) => ({
    ...figure,
    id: `${findings.solver}-${figure.id}`,
    behind: searchOf(parameters.series[0]!),
    caption:
      figure.caption +
      (findings.estimated && figure.id !== "progress" ? ` ${ESTIMATED_NOTE}` : "") +
      budgetNote(analysis),
  }));
}

/** The most important parameters, in the order in which their solver declares them: its main ones come first. */
export function mappedFactors({ factors, series }: ParameterAnalysis): Factor[] {
  const declared = Object.keys(series[0]!.configuration.declared ?? {});
  return factors.slice(0, MAPPED_FACTORS).sort((a, b) => declared.indexOf(a.name) - declared.indexOf(b.name));
}

/** The one with more values goes across. */
export const longestFirst = (pair: Factor[]): Factor[] => pair.toSorted((a, b) => b.labels.length - a.labels.length);

/** `meaning` says what the cells hold, and `isSlice` whether the other parameters are at the best configuration's values. */
export function heatMapOf(
  parameters: ParameterAnalysis,
  pair: Factor[],
): Figure & HeatMap & { isSlice: boolean; meaning: string } {
  const { factors, series, means, findings, isSample, measure } = parameters;
  const [x, y] = pair as [Factor, Factor];
  const others = factors.filter((factor) => !pair.includes(factor));
  const known = [...series.keys()].filter((index) => !Number.isNaN(means[index]));
  // A grid has a result for every cell beside the best configuration; a sample has to average.
  const slice = known.filter((index) => others.every(({ levels }) => levels[index] === levels[0]));
  const isSlice = !isSample && slice.length > Math.max(x.labels.length, y.labels.length);
  const cells = groupBy(isSlice ? slice : known, (index) => x.levels[index]! * y.labels.length + y.levels[index]!);
  const isMixed = (members: number[]): boolean =>
    new Set(members.map((index) => Number.isFinite(means[index]))).size > 1;
  const starred = [...cells.values()].some(isMixed) ? " A starred value leaves out configurations with failures." : "";
  const isGrey = (members: number[]): boolean => !members.some((index) => Number.isFinite(means[index]));
  const grey = [...cells.values()].some(isGrey) ? " Grey cells hold only configurations with failures." : "";
  const fixed = describeParams(
    findings.best,
    others.map(({ name }) => name),
  );
  const { predicted, meaning } = cellValues(parameters, [x, y], isSlice ? fixed : null);
  return {
    kind: "heat-map",
    isSlice,
    meaning,
    id: `${x.name}-by-${y.name}`,
    title: `${findings.solver}: ${x.name} × ${y.name}`,
    caption: `${meaning} Brighter is better, and the outlined cell holds the best configuration of the search.${starred}${grey}`,
    measure: measure.label,
    isLinear: measure === PLACE,
    direction: measure.direction,
    x: { name: x.name, labels: x.labels },
    y: { name: y.name, labels: y.labels },
    cells: Array.from(cells.values(), (members) => {
      const place = { x: x.levels[members[0]!]!, y: y.levels[members[0]!]! };
      const sound = members.map((index) => means[index]!).filter(Number.isFinite);
      return {
        ...place,
        value: sound.length > 0 ? (predicted?.get([place.x, place.y].join()) ?? mean(sound)) : null,
        failed: members.length - sound.length,
        best: members[0] === 0,
        configurations: members.map((index) => series[index]!.configuration.id),
        behind: trialsLike(parameters, isSlice ? factors : pair, members[0]!),
      };
    }),
  };
}

/** The trials at the same levels of some factors as the series at `index`. */
function trialsLike({ conditionAt }: ParameterAnalysis, factors: readonly Factor[], index: number): TrialSet {
  return { conditions: Object.fromEntries(factors.map((one) => [one.name, conditionAt(one, one.levels[index]!)])) };
}

/** What a heat map's cells are. `fixed` gives the other parameters of a slice through a grid. */
function cellValues(
  { isSample, isAdjusted, isPredicted, modelled, factors, measure }: ParameterAnalysis,
  pair: Factor[],
  fixed: string | null,
): { predicted?: Map<string, number>; meaning: string } {
  const { label } = measure;
  const hasOthers = factors.length > 2;
  // A search tunes the other parameters in the cells that it favours, and a race has too few trials in the rest.
  if (isSample && modelled && isPredicted && (hasOthers || isAdjusted)) {
    const over = [
      hasOthers && "the other parameters' ranges",
      isAdjusted && "all instances that the search used",
    ].filter(Boolean);
    const meaning = `A model's estimate of ${label} in each cell that was tried, averaged over ${over.join(" and ")}.`;
    return { predicted: modelled.averages(pair.map(({ name }) => name)), meaning };
  }
  const basis = fixed === null ? ", over the configurations tried in each cell" : fixed && `, at ${fixed}`;
  const caution = isSample && hasOthers ? " These also differ in the other parameters, which may explain a cell." : "";
  return {
    meaning: `${isAdjusted ? "Estimated" : "Mean"} ${label}${basis}.${isAdjusted ? ADJUSTED_NOTE : ""}${measure === PLACE ? PLACE_NOTE : ""}${caution}`,
  };
}

type EffectPoints = { pointsOf(factor: Factor): Effects["panels"][number]["points"]; caption: string };

function mainEffects(parameters: ParameterAnalysis, colour: number, analysis: Analysis): Figure[] {
  const { factors, modelled, findings, isSample } = parameters;
  // Plain means of a sample would credit each parameter with what the search did to the others.
  if (isSample && !modelled) return [];
  const { pointsOf, caption } = isSample ? predictedEffects(modelled!) : observedEffects(parameters, analysis);
  const panels = factors
    .slice(0, MAX_EFFECT_PANELS)
    .map((factor) => {
      const { name, labels, ordered, inactive } = factor;
      return {
        name,
        labels,
        ordered,
        points: pointsOf(factor).map((point) => ({
          ...point,
          ...(point.level === inactive && { inactive: true }),
          behind: { conditions: { [name]: parameters.conditionAt(factor, point.level) } },
        })),
      };
    })
    .filter(({ points }) => points.length > 0);
  if (panels.length === 0) return [];
  const title = `${findings.solver}: main effects`;
  return [{ kind: "effects", id: "effects", title, caption, measure: analysis.measure.label, colour, panels }];
}

/** The standard errors on either side of a normal 95% interval. */
const Z_95 = 1.96;

function predictedEffects(modelled: ModelledEffects): EffectPoints {
  const pointsOf: EffectPoints["pointsOf"] = ({ name }) =>
    Array.from(modelled.averages([name]), ([key, value]) => {
      const reach = Z_95 * modelled.errorAt(name, Number(key));
      return {
        level: Number(key),
        mean: value,
        low: modelled.possible(value - reach),
        high: modelled.possible(value + reach),
      };
    }).sort((a, b) => a.level - b.level);
  return {
    pointsOf,
    caption:
      "A model's estimate, averaged evenly over the other parameters' ranges. Bars are its 95% intervals for the shape of each effect.",
  };
}

function observedEffects({ series, means }: ParameterAnalysis, { measure }: Analysis): EffectPoints {
  const kept = [...series.keys()].filter((index) => Number.isFinite(means[index]));
  const sound = kept.map((index) => series[index]!);
  const instances = sharedInstances(sound);
  if (instances.length === 0) return { pointsOf: () => [], caption: "" };
  const { unit, scores } = unitScores(sound, instances, measure);
  const unitMeans = (rows: readonly number[][]): number[] =>
    rows[0]!.map((_, column) => mean(rows.map((row) => row[column]!)));
  const isBlocked = unit === "instances";
  const difficulty = unitMeans(scores).map((level) => (isBlocked ? level : 0));

  const pointsOf = ({ levels }: Factor): Effects["panels"][number]["points"] => {
    const groups = [...groupBy(kept.keys(), (row) => levels[kept[row]!]!)].sort(([a], [b]) => a - b);
    // Taking out each instance's difficulty also takes out some noise, which this puts back (Morey 2008).
    const inflation = isBlocked && groups.length > 1 ? Math.sqrt(groups.length / (groups.length - 1)) : 1;
    return groups.map(([level, rows]) => {
      const values = unitMeans(rows.map((row) => scores[row]!));
      const interval = meanInterval(values.map((value, column) => value - difficulty[column]!));
      const reach = interval ? (inflation * (interval.high - interval.low)) / 2 : 0;
      return { level, mean: mean(values), low: mean(values) - reach, high: mean(values) + reach };
    });
  };
  const bars =
    difficulty.length > 1
      ? ` Bars are 95% intervals over ${unit}${isBlocked ? ", with the differences between them taken out" : ""}.`
      : "";
  const leftOut =
    kept.length < series.length
      ? ` ${whole(series.length - kept.length)} of ${whole(series.length)} configurations are left out for their failures.`
      : "";
  return { pointsOf, caption: `The mean at each value, over all other parameters.${bars}${leftOut}` };
}

export function importanceFigure(
  { findings: { solver, importance }, means }: ParameterAnalysis,
  colour: number,
): Figure[] {
  if (!importance || importance.shares.length < 2 || importance.shares.every(({ share }) => share === 0)) return [];
  const { shares, heldOutFit } = importance;
  const method =
    importance.method === "means"
      ? "Shares of the variance between the means of the configurations without failures."
      : heldOutFit === null
        ? "Exact shares of the variance within instances."
        : `Shares of the variance in a model of ${means.every(Number.isFinite) ? "the results" : "the successful trials"}, without noise, and with all allowed settings weighing the same. Its fit on held-out results is R² = ${heldOutFit.toFixed(2)}.`;
  const shown = shares.filter(
    ({ kind, share }, index) => kind === "other" || (index < MAX_SHARES && (kind === "parameter" || share >= 0.005)),
  );
  return [
    {
      kind: "shares",
      id: "importance",
      title: `${solver}: parameter importance`,
      caption: `${method} They depend on the ranges that were swept.`,
      colour,
      bars: shown.map(({ source, share, kind }) => ({
        label: source,
        share,
        muted: kind === "other",
        ...(kind === "parameter" && { behind: { sortBy: source } }),
      })),
    },
  ];
}
