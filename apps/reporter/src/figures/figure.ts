import type { Direction, NamedObjective, Timeline } from "@sweeplab/core";

/** A figure as plain data, which `renderFigure` draws. */
export type Figure = {
  /** Unique within a report, and safe as a file name. */
  id: string;
  title: string;
  caption: string;
} & Chart;

export type Chart =
  | HeatMap
  | HeatMaps
  | Effects
  | Shares
  | Slices
  | Bands
  | Curves
  | Boxes
  | Scatter
  | FrontPlot
  | RankDiagram
  | Loads
  | Gantt;

/** Something drawn in its own colour. A solver keeps its `colour`, a number from 0, in every figure. */
export interface Coloured {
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
    /** Makes the cell a link, in a page that has somewhere to lead. */
    href?: string;
  }[];
}

/** Small multiples, in rows of `columns`. */
export interface HeatMaps {
  kind: "heat-maps";
  columns: number;
  panels: (Omit<HeatMap, "kind"> & { heading: string[] })[];
}

export interface Effects {
  kind: "effects";
  measure: string;
  colour: number;
  panels: (Axis & {
    ordered: boolean;
    points: { level: number; mean: number; low: number; high: number; inactive?: boolean }[];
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
    points: { x: number; y: number | null; lateness: number; best: boolean; isPruned?: boolean | undefined }[];
  }[];
}

export interface Shares {
  kind: "shares";
  colour: number;
  bars: { label: string; share: number; muted: boolean }[];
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
  /** An end of the band is null where it reaches into failed trials. */
  lines: (Coloured & { points: { x: number; middle: number; low: number | null; high: number | null }[] })[];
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
  /** `solver` indexes `solvers`. */
  points: { name: string; solver: number; x: number; y: number; onFront: boolean }[];
}

/** A configuration's place by two objectives. `solver` indexes the plot's `solvers`. */
interface FrontDot {
  name: string;
  solver: number;
  x: number;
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
