// What the reader has selected on the axes of parallel coordinates, and how the address holds it.
import {
  type Bounds,
  type Outcome,
  oneOf,
  type Parallel,
  type ParallelAxis,
  type TrialSet,
} from "@sweeplab/reporter/charts";

/** A line passes if its number is in the range, or if it goes through one of the labelled places. */
export interface Brush {
  range?: Bounds | undefined;
  labels: string[];
}

/** An address has room for the ids of this many configurations. */
export const MAX_LISTED = 5000;

/** The axis's name in the address. A parameter may have the name of a metric. */
export const keyOf = (solver: string, { role, name, metric }: ParallelAxis): string =>
  role === "parameter" ? `${solver}.${name}` : `${solver}~${metric?.name ?? name}`;

/** An empty end is open. */
const endOf = (text: string | undefined): number | undefined => (text ? Number(text) : undefined);

/** From words such as "adam", "0.001..0.01" and "..5". Those that mean nothing on this axis are ignored. */
export function readBrush(axis: ParallelAxis, words: readonly string[]): Brush | undefined {
  const labels = axis.labels.filter((label) => words.includes(label));
  const ends = words
    .map((word) => word.split("..").map(endOf))
    .find((own) => own.length === 2 && own.some(Number.isFinite) && own.every((end) => Number.isFinite(end ?? 0)));
  const range = axis.range && ends ? { min: ends[0], max: ends[1] } : undefined;
  return range || labels.length > 0 ? { range, labels } : undefined;
}

export const wordsOf = ({ range, labels }: Brush): string[] => [
  ...(range ? [`${range.min ?? ""}..${range.max ?? ""}`] : []),
  ...labels,
];

/** "0.001 to 0.01, inactive" */
export function describeBrush({ range, labels }: Brush): string {
  const { min, max } = range ?? {};
  const span =
    min === undefined ? `≤ ${max}` : max === undefined ? `≥ ${min}` : min === max ? `${min}` : `${min} to ${max}`;
  return [...(range ? [span] : []), ...labels].join(", ");
}

export interface Brushed {
  axis: ParallelAxis;
  brush: Brush;
}

/** The indexes of the lines that pass every brush, from the best. */
export function linesIn({ configurations }: Parallel, brushed: readonly Brushed[]): number[] {
  let lines = configurations.map((_, line) => line);
  for (const { axis, brush } of brushed) {
    const { values } = axis;
    const isChosen = axis.labels.map((label) => brush.labels.includes(label));
    const { min = -Infinity, max = Infinity } = brush.range ?? { min: Infinity };
    lines = lines.filter((line) => {
      const value = values[line] as number | null;
      return value === null ? isChosen[0] : axis.range ? value >= min && value <= max : isChosen[value];
    });
  }
  return lines;
}

/**
 * The same selection as a filter on trials, which has no limit of size and takes in later trials. Undefined where no
 * filter can say it: a configuration's mean is in none of its trials.
 */
export function filterOf(brushed: readonly Brushed[]): TrialSet | undefined {
  const filter: TrialSet = {};
  for (const { axis, brush } of brushed) {
    const { range, labels } = brush;
    if (axis.role === "parameter") {
      const values = labels.map((label) => axis.choices![axis.labels.indexOf(label)] ?? null);
      filter.conditions = { ...filter.conditions, [axis.name]: { ...range, ...oneOf(values) } };
    } else if (axis.column && axis.role === "outcome") {
      filter.outcomes = labels as Outcome[];
    } else if (axis.column && range && labels.length === 0) {
      filter.results = { ...filter.results, [axis.column]: range };
    } else {
      return undefined;
    }
  }
  return filter;
}
