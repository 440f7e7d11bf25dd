import { frontOf, groupBy } from "@sweeplab/core";
import { interquartileMean, quantiles } from "@sweeplab/stats";
import type { Analysis } from "../findings/analysis.ts";
import type { Measure } from "../findings/measure.ts";
import { testedStage } from "../findings/standing.ts";
import type { Instance, Series } from "../results/results.ts";
import { counted, listed, significant } from "../wording/numbers.ts";
import { budgetNote, type Featured, featuredOf, solverColours } from "./featured.ts";
import type { Bands, Figure, RankDiagram, Scatter } from "./figure.ts";
import { thinned } from "./thinned.ts";
import { trialsOf } from "./trials-of.ts";

const MAX_DOTS_PER_BOX = 120;
const MAX_SCATTER_POINTS = 1500;
const MAX_RANKED = 20;

/** The figures that compare solvers. */
export function resultFigures(analysis: Analysis): Figure[] {
  const featured = featuredOf(analysis);
  const compared =
    featured.instances.length === 0
      ? []
      : [...distributions(featured, analysis), ...scaling(featured, analysis.measure)];
  return [...rankDiagram(analysis), ...compared];
}

const measured = ({ costs }: Series, instances: readonly Instance[], measure: Measure): number[] =>
  instances.flatMap((instance) => costs.get(instance)!.map((cost) => measure.of(cost, instance)));

function distributions({ members, instances, note }: Featured, { measure, results }: Analysis): Figure[] {
  const values = members.map(({ series }) => measured(series, instances, measure));
  const boxes = members.map(({ name, colour, behind }, index) => {
    const sound = values[index]!.filter(Number.isFinite).sort((a, b) => a - b);
    const { length: trials } = values[index]!;
    const marks = sound.length === 0 ? [] : quantiles(sound, [0.05, 0.25, 0.5, 0.75, 0.95]);
    return {
      name,
      colour,
      behind,
      quantiles: marks,
      sample: thinned(sound, MAX_DOTS_PER_BOX),
      trials,
      failed: trials - sound.length,
    };
  });
  if (boxes.every(({ sample }) => sample.length === 0)) return [];
  const centres = values
    .map(interquartileMean)
    .map((centre) => (Number.isFinite(centre) ? significant(centre, 4) : "failed"));
  const trials = results.isOneTask ? "Trials" : `Trials on ${counted(instances.length, "instance")}`;
  const caption = `${trials}: median, quartiles, and whiskers from the 5th to the 95th percentile.${note} Interquartile means, from the top: ${listed(centres, 8)}.`;
  return [
    { kind: "boxes", id: "distributions", title: "Distribution of results", caption, measure: measure.label, boxes },
  ];
}

/** The median and quartiles at `x`, with failures counted at the worse end; nothing when most trials failed. */
export function bandPoint(x: number, values: readonly number[]): Bands["lines"][number]["points"] {
  const [low, middle, high] = quantiles(values, [0.25, 0.5, 0.75]).map((value) =>
    Number.isFinite(value) ? value : null,
  );
  return middle === null ? [] : [{ x, middle: middle!, low: low ?? null, high: high ?? null }];
}

function scaling({ members, instances, note }: Featured, measure: Measure): Figure[] {
  return Object.keys(instances[0]!.size).flatMap((size): Figure[] => {
    const groups = [...groupBy(instances, (instance) => instance.size[size]!)].sort(([a], [b]) => a - b);
    const lines = members.map(({ name, colour, behind, series }) => ({
      name,
      colour,
      behind,
      points: thinned(groups, 100).flatMap(([x, group]) =>
        bandPoint(x, measured(series, group, measure)).map((point) => ({ ...point, behind: { group: { [size]: x } } })),
      ),
    }));
    if (lines.every(({ points }) => points.length < 2)) return [];
    const caption = `Median and quartiles over the trials at each size.${note}`;
    return [
      {
        kind: "bands",
        id: `scaling-${size}`,
        title: `Scaling with ${size}`,
        caption,
        x: size,
        measure: measure.label,
        steps: false,
        lines,
      },
    ];
  });
}

function rankDiagram(analysis: Analysis): Figure[] {
  const { comparison, contenders, basis } = analysis.budgets.at(-1)!.standing;
  const { friedman, pairs, instances } = comparison;
  if (!friedman || comparison.controls || contenders.length < 3 || contenders.length > MAX_RANKED) return [];
  const colours = solverColours(analysis);
  const ranks = contenders
    .map(({ row }, index) => ({
      name: row.name,
      colour: colours.get(row.solver)!,
      behind: trialsOf(row, testedStage({ basis })),
      meanRank: friedman.meanRanks[index]!,
    }))
    .sort((a, b) => a.meanRank - b.meanRank);
  const place = new Map(ranks.map(({ name }, index) => [name, index]));
  const resolved = pairs
    .filter(({ better }) => better)
    .map(({ a, b }) => [place.get(a)!, place.get(b)!].sort((x, y) => x - y));
  const unresolved: RankDiagram["unresolved"] = [];
  for (const first of ranks.keys()) {
    const last = Math.min(ranks.length, ...resolved.filter(([a]) => a! >= first).map(([, b]) => b!)) - 1;
    if (last > Math.max(first, unresolved.at(-1)?.[1] ?? 0)) unresolved.push([first, last]);
  }
  const caption = `Mean rank over ${counted(instances, basis === "held-out" ? "held-out instance" : "instance")}; lower is better. A bar joins neighbours that the adjusted pairwise tests do not tell apart.${budgetNote(analysis)}`;
  return [{ kind: "ranks", id: "ranks", title: "Mean ranks", caption, ranks, unresolved }];
}

/** `signs` turn each coordinate into a cost. Points that lack one are left out, and crowds are thinned. */
export function scatterOf(
  analysis: Analysis,
  placed: readonly { series: Series; x: number; y: number }[],
  signs: readonly [number, number],
): Pick<Figure & Scatter, "kind" | "behind" | "isLeftBetter" | "solvers" | "points"> {
  const colours = solverColours(analysis);
  const sound = placed.filter(({ x, y }) => Number.isFinite(x) && Number.isFinite(y));
  const front = new Set(frontOf(sound, ({ x, y }) => [signs[0] * x, signs[1] * y]));
  const shown = new Set(sound.map(({ series }) => series.configuration.solver));
  const solvers = [...colours].filter(([name]) => shown.has(name)).map(([name, colour]) => ({ name, colour }));
  const points = sound.map((point) => ({
    name: point.series.configuration.name,
    configuration: point.series.configuration.id,
    solver: solvers.findIndex(({ name }) => name === point.series.configuration.solver),
    x: point.x,
    y: point.y,
    onFront: front.has(point),
  }));
  const crowds = [...groupBy(points, ({ solver, onFront }) => (onFront ? -1 : solver)).values()];
  return {
    kind: "scatter",
    behind: { stage: "search" },
    isLeftBetter: signs[0] > 0,
    solvers,
    points: crowds.flatMap((crowd) => thinned(crowd, Math.ceil(MAX_SCATTER_POINTS / crowds.length))),
  };
}
