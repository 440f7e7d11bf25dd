import { type Direction, plainValue } from "@sweeplab/core";
import { quantiles } from "@sweeplab/stats";
import type { Factor } from "../findings/factors.ts";
import type { ParameterAnalysis } from "../findings/parameters.ts";
import { PLACE } from "../findings/places.ts";
import type { TrajectoryPoint } from "../findings/trajectory.ts";
import { counted, whole } from "../wording/numbers.ts";
import type { Figure, Slices } from "./figure.ts";
import { thinned } from "./thinned.ts";

const MAX_PANELS = 9;
const MAX_DOTS = 300;

export const ADJUSTED_NOTE =
  " Configurations ran on different instances, so each result is an estimate for all that the search used, with each instance's level and scale taken out.";

export const PLACE_NOTE =
  " Configurations ran on different instances, and no model relates these well enough, so each result is given by its place among all results on its instance: 0 is the best, and 100 the worst.";

/** The worst results would squash the line into a corner, so this share of them may be left out. */
const WORST_SHARE = 0.1;

/** Evenly spread, but with all of the first: they cover the space, and would drown among the many near the best. */
function withOpening<Item>(items: readonly Item[]): Item[] {
  const opening = items.slice(0, MAX_DOTS / 3);
  return [...opening, ...thinned(items.slice(opening.length), MAX_DOTS - opening.length)];
}

/** Best so far against trials. */
export function progressFigure(
  { trajectory, findings, isAdjusted }: ParameterAnalysis,
  colour: number,
  direction: Direction,
): Figure[] {
  if (!trajectory) return [];
  const { tried, observed, estimated, progress } = trajectory;
  const [low, high] = quantiles(
    tried.map(({ value }) => value),
    [WORST_SHARE, 1 - WORST_SHARE],
  );
  const first = (observed[0] ?? estimated[0])!.value;
  const isNear = ({ value }: TrajectoryPoint): boolean =>
    tried.length < 3 / WORST_SHARE ||
    (direction === "maximize" ? value >= Math.min(low!, first) : value <= Math.max(high!, first));
  const dots = thinned(tried.filter(isNear), MAX_DOTS).map(({ trial, value, configuration }) => ({
    x: trial,
    y: value,
    configuration,
  }));
  const lineOf = (name: string, steps: readonly TrajectoryPoint[], own: number) =>
    steps.length === 0
      ? []
      : [
          {
            name,
            colour: own,
            points: steps.map(({ trial, value, configuration }) => ({
              x: trial,
              middle: value,
              low: value,
              high: value,
              behind: { configurations: [configuration] },
            })),
          },
        ];
  const method = [
    "Each configuration counts from its first trial, with all the results that it got.",
    dots.length < tried.length
      ? ` Grey dots are ${whole(dots.length)} of the ${whole(tried.length)} that have a result${tried.every(isNear) ? "" : ", without the worst"}.`
      : " Grey dots are all that have a result.",
    estimated.length > 0 &&
      " The best of many noisy results is partly lucky, so the estimate draws each towards those of similar configurations.",
    isAdjusted && ADJUSTED_NOTE,
    progress.among &&
      ` These are observed means, partly lucky, of the ${whole(progress.among.configurations)} configurations that share ${counted(progress.among.instances, "instance")}.`,
  ];
  return [
    {
      kind: "bands",
      id: "progress",
      title: `${findings.solver}: best so far`,
      caption: method.filter(Boolean).join(""),
      x: progress.countsWork ? "work, in full trials" : "trial",
      linear: true,
      measure: progress.measure,
      steps: true,
      dots,
      lines: [
        ...lineOf("best observed", observed, estimated.length > 0 ? colour + 4 : colour),
        ...lineOf("best estimate", estimated, colour),
      ],
    },
  ];
}

/** Each parameter against the result. */
export function slicesFigure(parameters: ParameterAnalysis, colour: number): Figure[] {
  const { series, means, factors, findings, isAdjusted, measure } = parameters;
  const trials = Int32Array.from(series, ({ configuration }) => configuration.position ?? 0);
  const trialOf = (index: number): number => trials[index]!;
  const known = [...series.keys()]
    .filter((index) => !Number.isNaN(means[index]))
    .sort((a, b) => trialOf(a) - trialOf(b));
  const shown = [...new Set([...withOpening(known), ...known.filter((index) => index === 0)])];
  const last = trialOf(known.at(-1) ?? 0);
  const panelOf = ({ name, ordered, labels, levels, inactive }: Factor): Slices["panels"][number] => {
    const dimension = series[0]!.configuration.space?.dimensions.find((one) => one.name === name);
    const isRange = ordered && dimension?.type !== "choice";
    const points = shown
      .filter((index) => levels[index] !== inactive)
      .map((index) => ({
        configuration: series[index]!.configuration.id,
        x: isRange ? Number(plainValue(series[index]!.configuration.params[name])) : levels[index]!,
        y: Number.isFinite(means[index]) ? means[index]! : null,
        lateness: last > 0 ? trialOf(index) / last : 1,
        best: index === 0,
        isPruned: series[index]!.isEstimated,
      }));
    const range =
      dimension?.type === "range"
        ? { ends: [dimension.min, dimension.max], log: dimension.log }
        : { ends: [], log: false };
    return { name, labels: isRange ? null : labels.filter((_, level) => level !== inactive), ...range, points };
  };
  const panels = factors
    .slice(0, MAX_PANELS)
    .map(panelOf)
    .filter(({ points }) => points.length > 0);
  if (panels.length === 0) return [];
  const notes = [
    shown.length < series.length
      ? `A dot each for ${whole(shown.length)} of ${whole(series.length)} configurations`
      : "A dot per configuration",
    last > 0 && ", stronger the later it was tried",
    ". The other parameters vary too, so a parameter without effect may show where the search settled. The ring marks the best.",
    findings.estimated && " Small grey rings are configurations that were pruned.",
    shown.some((index) => !Number.isFinite(means[index])) && " Crosses above a panel are configurations with failures.",
    isAdjusted && ADJUSTED_NOTE,
    measure === PLACE && PLACE_NOTE,
  ];
  const title = `${findings.solver}: each parameter against the result`;
  return [
    {
      kind: "slices",
      id: "slices",
      title,
      caption: notes.filter(Boolean).join(""),
      measure: measure.label,
      isLinear: measure === PLACE,
      colour,
      panels,
    },
  ];
}
