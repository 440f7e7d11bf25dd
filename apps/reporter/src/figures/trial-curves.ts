// The curves of a few single trials, one over another. The dashboard builds these in the browser.
import type { TrialLog } from "@sweeplab/core";
import { listed, significant, whole } from "../wording/numbers.ts";
import type { Bands, Coloured } from "./figure.ts";
import { thinnedWithEnds } from "./thinned.ts";

type Stepped = Coloured & Pick<TrialLog, "steps">;
type Points = [x: number, value: number][];
type CurveFigure = Bands & { caption: string };

/** About one for each pixel of a figure's width. */
const MAX_POINTS = 1000;
/** More points than these are not marked one by one. */
const MAX_MARKED = 40;

function figureOf(
  curves: readonly (Coloured & { points: Points })[],
  axes: Pick<Bands, "x" | "measure" | "steps" | "linear">,
): CurveFigure | undefined {
  const drawn = curves.filter(({ points }) => points.length > 0);
  if (drawn.length === 0) return undefined;
  const lines = drawn.map(({ name, colour, behind, points }) => ({
    name,
    colour,
    behind,
    points: thinnedWithEnds(points, MAX_POINTS).map(([x, middle]) => ({ x, middle, low: null, high: null })),
  }));
  const [x, value] = drawn[0]!.points.at(-1)!;
  const lacking = curves.filter((curve) => !drawn.includes(curve)).map(({ name }) => name);
  const notes = [
    curves.length === 1 && `The last is ${significant(value, 6)}${axes.steps ? "" : `, at step ${whole(x)}`}.`,
    drawn.some(({ points }) => points.length > MAX_POINTS) && `A line has at most ${whole(MAX_POINTS)} of its points.`,
    lacking.length > 0 && `No curve: ${listed(lacking)}.`,
  ];
  const isDense = lines.some(({ points }) => points.length > MAX_MARKED);
  return { kind: "bands", ...axes, lines, isDense, caption: notes.filter(Boolean).join(" ") };
}

/** The names of the numbers that trials reported with their steps. */
export const metricsOfSteps = (trials: readonly Stepped[]): string[] => [
  ...new Set(
    trials.flatMap(({ steps }) =>
      steps.flatMap(({ metrics }) => Object.keys(metrics).filter((name) => typeof metrics[name] === "number")),
    ),
  ),
];

/** The objective at each step, or else `metric`. Undefined if no step has a value for it. */
export function stepsFigure(trials: readonly Stepped[], objective: string, metric?: string): CurveFigure | undefined {
  const curves = trials.map((trial) => ({
    ...trial,
    points: trial.steps.flatMap(({ step, value, metrics }): Points => {
      const number = metric === undefined ? value : metrics[metric];
      return Number.isFinite(number) ? [[step, number as number]] : [];
    }),
  }));
  return figureOf(curves, { x: "step", linear: true, measure: metric ?? objective, steps: false });
}

interface Traced extends Coloured {
  trace: { evaluations: number | null; seconds: number | null; value: number }[];
  /** All that the trial took, up to which its last value holds. */
  evaluations: number;
}

/** The best value so far, by evaluations where all count them. Undefined if no trial has more than its result. */
export function tracesFigure(trials: readonly Traced[], objective: string): CurveFigure | undefined {
  const isCounted = trials.every(({ trace }) => trace.every(({ evaluations }) => evaluations !== null));
  const x = isCounted ? "evaluations" : "seconds";
  const curves = trials.map((trial) => {
    const points = new Map(
      trial.trace.flatMap((point): Points => (point[x] === null ? [] : [[point[x], point.value]])),
    );
    const last = trial.trace.at(-1);
    if (isCounted && last && trial.evaluations > last.evaluations!) points.set(trial.evaluations, last.value);
    return { ...trial, points: [...points] };
  });
  return curves.some(({ points }) => points.length > 1)
    ? figureOf(curves, { x, measure: objective, steps: true })
    : undefined;
}
