import type { Direction, NamedObjective, ParameterValue, Timeline } from "@sweeplab/core";
import type { TrialSet } from "./trial-set.ts";

/** A figure as plain data, which `renderFigure` draws. */
export type Figure = {
  /** Unique within a report, and safe as a file name. */
  id: string;
  title: string;
  caption: string;
} & Chart &
  Sourced;

/** A figure says which trials it is drawn from, and each of its marks narrows that down to its own. */
export interface Sourced {
  behind?: TrialSet | undefined;
}

export type Chart =
  | HeatMap
  | HeatMaps
  | Effects
  | Shares
  | Slices
  | Parallel
  | Bands
  | Curves
  | Boxes
  | Scatter
  | FrontPlot
  | RankDiagram
  | Loads
  | Gantt;

/** Something drawn in its own colour. A solver keeps its `colour`, a number from 0, in every figure. */
export interface Coloured extends Sourced {
  name: string;
  colour: number;
}

export interface Axis {
  name: string;
  labels: string[];
}

export interface HeatMap {
  kind: "heat-map";
  measure: string;
  /** Rules out a log scale for the measure. */
  isLinear?: boolean;
  direction: Direction;
  x: Axis;
  y: Axis;
  /** `x` and `y` index the labels. `value` leaves out the `failed` ones of `configurations`, which are ids in the store. */
  cells: {
    x: number;
    y: number;
    value: number | null;
    best: boolean;
    /** Whether it holds a configuration that was tested against the best, and not told apart from it. */
    isRival?: boolean;
    /** Whether it holds no rival, but a configuration that the best beat in a test. */
    isBeaten?: boolean;
    failed: number;
    configurations: number[];
    behind: TrialSet;
  }[];
}

/** Small multiples, in rows of `columns`. */
export interface HeatMaps {
  kind: "heat-maps";
  columns: number;
  panels: (Omit<HeatMap, "kind"> & { heading: string[] } & Sourced)[];
}

export interface Effects {
  kind: "effects";
  measure: string;
  colour: number;
  panels: (Axis & {
    ordered: boolean;
    points: ({ level: number; mean: number; low: number; high: number; inactive?: boolean } & Sourced)[];
  })[];
}

/** Results against each parameter. */
export interface Slices {
  kind: "slices";
  measure: string;
  /** Rules out a log scale for the measure. */
  isLinear?: boolean;
  colour: number;
  panels: {
    name: string;
    /** For choices, which `x` then indexes. */
    labels: string[] | null;
    /** Of the range that was searched, where it is known. */
    ends: number[];
    log: boolean;
    /** `y` is null after a failure. `lateness` runs from 0 to 1 over the search. A pruned trial's `y` is an estimate. */
    points: (Dot & { y: number | null; lateness: number; best: boolean; isPruned?: boolean | undefined })[];
  }[];
}

/** A mark for one configuration, which is given by its id in the store. */
export interface Dot {
  configuration: number;
  x: number;
}

/** Parallel coordinates: a line for each configuration of one solver, from the best. */
export interface Parallel {
  kind: "parallel";
  /** Each line's id in the store. */
  configurations: number[];
  /** The line of the parameters that the report recommends. Null with several objectives. */
  best: number | null;
  /** With several objectives, how many of the first lines are on the front. */
  front: number;
  axes: ParallelAxis[];
}

/** It has a range of numbers, named places, or both. A line without a number passes through the first named place. */
export interface ParallelAxis {
  name: string;
  role: "parameter" | "result" | "outcome";
  range: { min: number; max: number; log: boolean; whole: boolean } | null;
  labels: string[];
  /** For each line: a number in the range, or null; without a range, the index of its label. */
  values: (number | null)[];
  /** Of a parameter: the value that each label stands for, and null for the place where it is inactive. */
  choices?: (ParameterValue | null)[];
  /** Of a result. */
  metric?: NamedObjective;
  /** Of a result or the outcome: the column of `results` that holds it, where each line is a single trial. */
  column?: string | undefined;
}

export interface Shares {
  kind: "shares";
  colour: number;
  bars: ({ label: string; share: number; muted: boolean } & Sourced)[];
}

export interface Bands {
  kind: "bands";
  x: string;
  /** Keeps x off a log scale. */
  linear?: boolean;
  measure: string;
  /** Fixes the ends of a linear axis of the measure. */
  range?: [low: number, high: number];
  /** Whether a value holds until the next point. */
  steps: boolean;
  /** Marks only the last point of each line. */
  isDense?: boolean;
  /** An end of the band is null where it reaches into failed trials. */
  lines: (Coloured & {
    points: ({ x: number; middle: number; low: number | null; high: number | null } & Sourced)[];
  })[];
  /** Single results, drawn behind the lines. */
  dots?: (Dot & { y: number })[];
}

/** Trials' values at their steps. */
export interface Curves {
  kind: "curves";
  measure: string;
  colour: number;
  /** Of the measure's axis. Values beyond it are drawn on its edge. */
  range: [low: number, high: number];
  curves: { trial?: number; kind: "best" | "full" | "pruned" | "failed"; points: { step: number; value: number }[] }[];
}

export interface Boxes {
  kind: "boxes";
  measure: string;
  /** `quantiles` are the 5th, 25th, 50th, 75th and 95th percentile of the trials that succeeded. */
  boxes: (Coloured & { quantiles: number[]; sample: number[]; trials: number; failed: number })[];
}

export interface Scatter {
  kind: "scatter";
  x: string;
  y: string;
  isLeftBetter: boolean;
  solvers: Coloured[];
  /** `solver` indexes `solvers`. A `number` is drawn beside its point, and the caption names it. */
  points: (Dot & { name: string; solver: number; y: number; onFront: boolean; number?: number })[];
}

/** A configuration's place by two objectives. `solver` indexes the plot's `solvers`. */
interface FrontDot extends Dot {
  name: string;
  solver: number;
  y: number;
}

export interface FrontPlot {
  kind: "front";
  x: NamedObjective;
  y: NamedObjective;
  solvers: Coloured[];
  /** From the best to the worst by the first objective. `rerun` is on fresh seeds, and `isLost` if it did not hold. */
  front: (FrontDot & { rerun: { x: number; y: number } | null; isLost: boolean })[];
  others: FrontDot[];
  /** Null when there are further objectives, so that no area here is the hypervolume. */
  reference: { x: number; y: number } | null;
}

export interface RankDiagram {
  kind: "ranks";
  /** Best first. */
  ranks: (Coloured & { meanRank: number })[];
  /** Ranges of `ranks`, ends included, in which no pair is resolved. */
  unresolved: [first: number, last: number][];
}

export interface Loads {
  kind: "loads";
  lanes: string[];
  solvers: (Coloured & { busy: number[] })[];
}

export interface Gantt {
  kind: "gantt";
  timeline: Timeline;
}
